package stance

import (
	"math"
	"slices"
	"strings"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/text"
)

// featureVersion changes whenever a feature's meaning or place does, because
// weights fitted to the old features would then be read wrongly.
const featureVersion = 1

// features is a vector whose entries are all of about unit size.
type features []float64

func (f *features) add(values ...float64) { *f = append(*f, values...) }

func (f *features) flags(values ...bool) {
	for _, v := range values {
		if v {
			f.add(1)
		} else {
			f.add(0)
		}
	}
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// lexicalFeatures describes a passage without any neural model.
func (t *Texts) lexicalFeatures(p Passage) features {
	own := t.telling(p.Claim, p.Text)
	whole := once(&t.contents, Passage{Context: p.Context, Text: own}.Premise(), newContent)
	w, poles := t.Sentence(own).resolve(p.Claim)

	f := append(make(features, 0, 64), 1)
	f.addOverlap(p.Claim, whole)
	f.addMismatches(p.Claim, whole, w, poles)
	f.addForm(p.Claim, own, w)
	f.addCues(p.Claim, w.without(p.Claim.wording))
	return f
}

// telling returns the sentences of s whose wording bears on the claim. In a
// long text, a "not" or a "reportedly" somewhere else means nothing.
func (t *Texts) telling(claim *Claim, s string) string {
	const most = 3
	spans := once(&t.sentences, s, text.Sentences)
	if len(spans) <= most {
		return s
	}
	scores := make([]float64, len(spans))
	for i, span := range spans {
		sentence := s[span.Start:span.End]
		scores[i] = ratio(shared(claim.terms, distinct(text.Terms(sentence))), len(claim.terms))
		if t.Sentence(sentence).Verdict(claim) == 1 {
			scores[i] += 0.5
		}
	}
	sorted := slices.Sorted(slices.Values(scores))
	least := max(sorted[len(sorted)-most], sorted[len(sorted)-1]/2)
	var kept []string
	for i, span := range spans {
		if scores[i] >= least && len(kept) < most {
			kept = append(kept, s[span.Start:span.End])
		}
	}
	return strings.Join(kept, " ")
}

func (f *features) addOverlap(claim *Claim, evidence content) {
	both := shared(claim.terms, evidence.terms)
	f.add(
		2*ratio(both, len(claim.terms)),
		2*ratio(both, len(evidence.terms)),
		ratio(shared(claim.pairs, evidence.pairs), len(claim.pairs)),
		math.Log1p(float64(both))/2,
		math.Log1p(float64(len(claim.terms)-both))/2,
		math.Log1p(float64(len(evidence.terms)))/2,
	)
	f.flags(both == 0, both == len(claim.terms))
}

// addMismatches tells the same story from the same topic with another person,
// number or direction.
func (f *features) addMismatches(claim *Claim, evidence content, w wording, poles []match) {
	for _, o := range []text.Overlap{
		text.CompareEntities(claim.entities, evidence.entities),
		text.CompareNumbers(claim.numbers, evidence.numbers),
	} {
		f.add(ratio(o.Shared, o.Total), ratio(o.Total-o.Shared, o.Total))
		f.flags(o.Replaced > 0)
	}
	// Another subject makes it another story; another object contradicts this one.
	subject := text.CompareEntities(claim.entities[:min(1, len(claim.entities))], evidence.entities)
	f.flags(subject.Total > subject.Shared, Sentence{w}.LeansBack())

	holds := func(poles []match, pole int) bool {
		return slices.ContainsFunc(poles, func(m match) bool { return m.value == pole })
	}
	var same, opposed bool
	for _, m := range claim.poles {
		same = same || holds(poles, m.value)
		opposed = opposed || holds(poles, m.value^1) && !holds(claim.poles, m.value^1)
	}
	f.flags(same, opposed)
}

func (f *features) addForm(claim *Claim, s string, w wording) {
	s = strings.TrimRight(s, " \t\r\n\"'”’)")
	opens := func(words ...string) bool { return len(w.words) > 0 && slices.Contains(words, w.words[0]) }
	colon := strings.Index(s, ": ")
	answered := len(w.words) > 1 && w.words[1] == pause
	f.flags(
		// A headline or a post leaves out details that it does not doubt.
		!strings.HasSuffix(s, ".") && len(w.words) <= 40,
		strings.Contains(s, "?"),
		strings.HasSuffix(s, "?"),
		opens("is", "are", "was", "were", "do", "does", "did", "has", "have", "can", "could", "will", "would", "should"),
		opens("why", "how", "what", "heres", "watch", "meet", "see", "this"),
		opens("no", "nope", "sorry") && answered,
		colon >= 0 && len(strings.Fields(s[:colon])) <= 3,
		colon >= 0 && len(strings.Fields(s[colon+1:])) <= 3,
		slices.Contains(claim.words, "will") || slices.Contains(claim.words, "to"),
		slices.Contains(claim.words, "only"),
	)
}

func (f *features) addCues(claim *Claim, w wording) {
	for kind := range cueNone {
		f.flags(w.has(kind))
	}
	nearness := func(words int, found bool) float64 {
		if !found {
			return 0
		}
		return 3 / float64(3+words)
	}
	negates := nearness(w.distance(claim.terms, false, cueNegation))
	negative := claim.has(cueNegation)
	if negative {
		// Leaving out the claim's own negation is what disagrees.
		f.add(0, 1-negates, negates)
	} else {
		f.add(negates, 0, 0)
	}
	// Calling a story false agrees with a claim that denies the story.
	verdict := Sentence{w}.Verdict(claim)
	if negative {
		f.add(0, 2*verdict)
	} else {
		f.add(2*verdict, 0)
	}
	f.flags(negative, negative && !w.has(cueNegation) && verdict == 0)
	f.add(
		nearness(w.distance(claim.terms, false, cueHoax, cueFalsity, cueDenial, cueDoubt)),
		nearness(w.distance(claim.terms, true, cueHoax, cueFalsity)),
		nearness(w.distance(claim.terms, false, cueHedge, cueHearsay, cueAttribution, cueModal)),
	)
	// A headline credits its source at either end: "Report: ...", "..., police say".
	atEdge := slices.ContainsFunc(w.cues, func(m match) bool {
		return (cue(m.value) == cueHearsay || cue(m.value) == cueAttribution) && (m.start == 0 || m.end == len(w.words))
	})
	f.flags(atEdge, w.has(cueHedge, cueHearsay, cueModal, cueInquiry), claim.has(cueHoax, cueFalsity, cueDenial))
}

// addNeural appends what the two models make of a passage.
func (f *features) addNeural(raw corpus.Entailment, dense float64) {
	// The floor keeps rounding in a tiny probability from moving the result.
	logOf := func(p float64) float64 { return math.Log(p+1e-3) / 3 }
	f.add(
		2*raw.Supports, 2*raw.Refutes,
		1+logOf(raw.Supports), 1+logOf(raw.Refutes), 1+logOf(raw.Neutral),
		4*(dense-0.5),
	)
}
