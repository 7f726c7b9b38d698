package stance

import (
	"slices"
	"strings"

	"github.com/whosays-dev/whosays/internal/text"
)

// pause stands among a text's words wherever punctuation ends a clause, so that
// no phrase or negation reaches across.
const pause = ","

// wording is how a text is phrased.
type wording struct {
	words []string // folded, without apostrophes
	cues  []match
}

func newWording(s string) wording {
	s = text.Mend(s)
	var words []string
	end := 0
	for _, span := range text.Words(s) {
		gap := s[end:span.Start]
		if end > 0 && (strings.ContainsAny(gap, ",;.!?—–|\n") || strings.Contains(gap, " - ")) {
			words = append(words, pause)
		}
		words = append(words, strings.ReplaceAll(text.Fold(s[span.Start:span.End]), "'", ""))
		end = span.End
	}
	return wording{words, findCues(words)}
}

func (w wording) has(kinds ...cue) bool {
	return slices.ContainsFunc(w.cues, func(m match) bool { return slices.Contains(kinds, cue(m.value)) })
}

// without drops the cues that only repeat the claim's own wording: when the
// claim is that a minister denied something, "denies" is no denial of the claim.
func (w wording) without(claim wording) wording {
	echoes := func(m match) bool {
		kind := cue(m.value)
		for _, c := range claim.cues {
			switch own := cue(c.value); {
			case kind == cueNegation:
			case own == kind, (own == cueHoax || own == cueDenial) && kind.disputes():
				return true
			case own.disputes() && slices.Contains(w.words[m.start:m.end], claim.words[c.end-1]):
				return true
			}
		}
		return false
	}
	return wording{w.words, slices.DeleteFunc(slices.Clone(w.cues), echoes)}
}

// resolve finds the words that have an opposite. Where the claim has the other
// one, it folds a negation into the word: "not safe" only says "unsafe".
func (w wording) resolve(claim *Claim) (wording, []match) {
	poles := oppositePhrases().find(w.words)
	for i, pole := range poles {
		if !slices.ContainsFunc(claim.poles, func(m match) bool { return m.value == pole.value^1 }) || claim.has(cueNegation) {
			continue
		}
		if at := slices.IndexFunc(w.cues, func(m match) bool { return cue(m.value) == cueNegation && m.end == pole.start }); at >= 0 {
			poles[i].value ^= 1
			w.cues = slices.Delete(slices.Clone(w.cues), at, at+1)
		}
	}
	return w, poles
}

// distance returns how few words part a cue of the given kinds from one of the
// terms after it (or, with behind set, before it). It gives up after reach words.
func (w wording) distance(terms []string, behind bool, kinds ...cue) (words int, found bool) {
	const reach = 8
	words = reach
	for _, m := range w.cues {
		if !slices.Contains(kinds, cue(m.value)) {
			continue
		}
		at, step := m.end, 1
		if behind {
			at, step = m.start-1, -1
		}
		for d := 0; d < words && at >= 0 && at < len(w.words) && w.words[at] != pause; d, at = d+1, at+step {
			if shared(text.Terms(w.words[at]), terms) > 0 {
				words, found = d, true
			}
		}
	}
	return words, found
}

// content is what a text is about.
type content struct {
	terms    []string // sorted and distinct
	pairs    []string // of adjacent terms, likewise
	entities []string
	numbers  []text.Number
}

func newContent(s string) content {
	s = text.Mend(s)
	sequence := text.Terms(s)
	var pairs []string
	for i := 1; i < len(sequence); i++ {
		pairs = append(pairs, sequence[i-1]+" "+sequence[i])
	}
	return content{distinct(sequence), distinct(pairs), text.Entities(s), text.Numbers(s)}
}

func distinct(terms []string) []string {
	terms = slices.Clone(terms)
	slices.Sort(terms)
	return slices.Compact(terms)
}

// shared counts the terms that are in sorted.
func shared(terms, sorted []string) int {
	n := 0
	for _, term := range terms {
		if _, ok := slices.BinarySearch(sorted, term); ok {
			n++
		}
	}
	return n
}

// A Claim is a claim prepared for reading against many passages.
type Claim struct {
	text string
	wording
	content
	poles []match
}

// NewClaim prepares the text of a claim.
func NewClaim(s string) *Claim {
	c := &Claim{text: s, wording: newWording(s), content: newContent(s)}
	c.poles = oppositePhrases().find(c.words)
	return c
}

// Text returns the claim as it was given.
func (c *Claim) Text() string { return c.text }

// Terms returns the claim's distinct search terms, sorted.
func (c *Claim) Terms() []string { return c.terms }

// Entities returns the names in the claim.
func (c *Claim) Entities() []string { return c.entities }

// A Sentence is a sentence prepared for comparing with many claims.
type Sentence struct{ wording }

// NewSentence prepares the text of a sentence.
func NewSentence(s string) Sentence { return Sentence{newWording(s)} }

// LeansBack reports whether the sentence opens with a word that only the text
// before it can explain, such as "He" or "This".
func (s Sentence) LeansBack() bool {
	opening := s.words[:min(3, len(s.words))]
	return slices.ContainsFunc(opening, func(word string) bool {
		switch word {
		case "he", "she", "it", "its", "they", "his", "her", "their", "this", "these", "those", "thats", "hes", "shes", "theyre":
			return true
		}
		return false
	})
}

// Denial says how plainly the sentence is worded against the claim, from 0 to 1:
// as a Verdict, or by negating the claim's own words.
func (s Sentence) Denial(claim *Claim) float64 {
	plainness := s.Verdict(claim)
	w, _ := s.resolve(claim)
	if words, found := w.distance(claim.terms, false, cueNegation); found && words <= 2 && !claim.has(cueNegation) {
		plainness = max(plainness, 0.75)
	}
	return plainness
}

// Verdict says how plainly the sentence calls a story false, from 0 to 1. A
// verdict need not share a word with its claim: "It turned out to be a hoax."
func (s Sentence) Verdict(claim *Claim) float64 {
	// A longer sentence that names no story may well be about another one.
	const brief = 14
	w := s.without(claim.wording)
	ofStory := w.has(cueStory, cueHearsay)
	switch {
	case w.has(cueHoax) && (ofStory || len(w.words) <= brief || s.LeansBack()):
		return 1
	case w.has(cueHoax), w.has(cueDenial) && ofStory, w.has(cueFalsity) && ofStory:
		return 0.75
	case w.has(cueDenial), w.has(cueDoubt) && ofStory:
		return 0.5
	case w.has(cueFalsity, cueDoubt):
		return 0.25
	}
	return 0
}
