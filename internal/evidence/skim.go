package evidence

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/whosays-dev/whosays/internal/parallel"
	"github.com/whosays-dev/whosays/internal/stance"
	"github.com/whosays-dev/whosays/internal/text"
)

// An excerpt is one sentence of a candidate, with the context that it needs.
type excerpt struct {
	stance.Passage
	// quote is Text, after its context where the two stand together.
	quote string
	// opening marks the title and the first sentences, which state what the
	// document as a whole says.
	opening bool
	// remote marks a sentence that was taken for its verdict alone.
	remote bool
	// denial says how plainly the sentence is worded against the claim.
	denial  float64
	reading stance.Reading
	// reread marks a reading as the reader's, and no longer the skimmer's.
	reread bool
}

// skim keeps the proposals that cover enough of their claim, and picks the
// sentences of each that are worth reading.
func (l *library) skim(ctx context.Context, skimmer *stance.Reader, g gate, proposed [][]int32) ([]candidate, error) {
	byDocument := make([][]candidate, len(l.documents))
	var done atomic.Int64
	err := parallel.For(ctx, len(l.documents), func(d int) {
		tick(ctx, "skimming documents", &done, len(l.documents))
		if len(proposed[d]) == 0 {
			return
		}
		p := newPage(&l.documents[d])
		hinted := p.claim != noClaim
		covers, places := make([]float64, len(proposed[d])), make([]int32, len(proposed[d]))
		for i, c := range proposed[d] {
			covers[i], places[i] = p.measure(&l.claims[c])
		}
		best := slices.Max(covers)
		for i, c := range proposed[d] {
			if !hinted && !g.admits(covers[i], p.best[places[i]], best) {
				continue
			}
			if excerpts := p.choose(skimmer, p.excerpts(&l.claims[c])); len(excerpts) > 0 {
				byDocument[d] = append(byDocument[d], candidate{c, int32(d), hinted, covers[i], covers[i], excerpts})
			}
		}
	})
	return slices.Concat(byDocument...), err
}

// A page is a document opened for comparing with claims.
type page struct {
	*document
	holders map[string][]int32 // the sentences that hold each term
	// For the claim last measured: each sentence's share of its terms, alone
	// and with the sentence before.
	own, paired map[int32]float64
	best        []float64 // each sentence's best cover of any claim so far
	texts       stance.Texts
}

func newPage(d *document) *page {
	p := &page{
		document: d, holders: map[string][]int32{}, own: map[int32]float64{}, paired: map[int32]float64{},
		best: make([]float64, d.sentences()),
	}
	var terms []string
	for at := range int32(d.sentences()) {
		terms = text.AppendTerms(terms[:0], d.sentence(int(at)))
		for _, term := range terms {
			if list := p.holders[term]; len(list) == 0 || list[len(list)-1] != at {
				p.holders[term] = append(list, at)
			}
		}
	}
	return p
}

// measure returns how much of the claim the page has in one place, and where.
func (p *page) measure(c *claim) (cover float64, place int32) {
	clear(p.own)
	clear(p.paired)
	for t, term := range c.Terms() {
		last := int32(-1)
		for _, at := range p.holders[term] {
			p.own[at] += c.weights[t]
			if at != last {
				p.paired[at] += c.weights[t]
			}
			last = at + 1
			p.paired[last] += c.weights[t]
		}
	}
	for at, own := range p.own {
		here := (own + p.paired[at]) / 2
		p.best[at] = max(p.best[at], here)
		if here > cover || here == cover && at < place {
			cover, place = here, at
		}
	}
	return cover, place
}

func (p *page) read(at int32) stance.Sentence { return p.texts.Sentence(p.sentence(int(at))) }

// openingSentences is how many sentences after the title make up the opening.
const openingSentences = 2

// excerpts returns the sentences that share most with the claim, and those near
// them that call something false.
func (p *page) excerpts(c *claim) []excerpt {
	const most = 4
	p.measure(c)
	rank := func(at int32) float64 {
		if at <= openingSentences {
			return p.own[at] + 0.15
		}
		return p.own[at]
	}
	topical := slices.SortedFunc(maps.Keys(p.own), func(a, b int32) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(a, b))
	})
	if len(topical) == 0 {
		// Only a hinted document shares no word, and its opening speaks for it.
		for at := range min(p.sentences(), 1+openingSentences) {
			if p.sentence(at) != "" {
				topical = append(topical, int32(at))
			}
		}
		if len(topical) == 0 {
			return nil
		}
	}
	best := topical[0]
	topical = slices.DeleteFunc(topical[:min(most, len(topical))], func(at int32) bool { return rank(at) < rank(best)/2 })

	var excerpts []excerpt
	for _, at := range topical {
		context := int32(-1)
		if at > 0 && p.read(at).LeansBack() {
			context = at - 1
		}
		excerpts = append(excerpts, p.excerpt(c, context, at))
	}
	for _, at := range p.verdicts(c, topical) {
		context := best
		if at > 0 && p.own[at-1] >= p.own[best]/2 {
			context = at - 1
		}
		e := p.excerpt(c, context, at)
		e.remote = true
		excerpts = append(excerpts, e)
	}
	return excerpts
}

// verdicts returns the plainest sentences that may pass judgement on the claim
// without repeating it. One counts where it follows a topical sentence, or
// anywhere in a document whose opening is about the claim.
func (p *page) verdicts(c *claim, topical []int32) []int32 {
	const most, near, far = 3, 2, 80
	plainness := map[int32]float64{}
	consider := func(from, to int32, discount float64) {
		for at := from; at <= min(to, int32(p.sentences()-1)); at++ {
			if v := discount * p.read(at).Verdict(c.Claim); v >= 0.45 && !slices.Contains(topical, at) {
				plainness[at] = max(plainness[at], v)
			}
		}
	}
	for _, at := range topical {
		consider(at+1, at+near, 1)
	}
	if slices.Min(topical) <= openingSentences {
		consider(0, openingSentences, 1)
		consider(0, far, 0.75)
	}
	found := slices.SortedFunc(maps.Keys(plainness), func(a, b int32) int {
		return cmp.Or(cmp.Compare(plainness[b], plainness[a]), cmp.Compare(a, b))
	})
	return found[:min(most, len(found))]
}

func (p *page) excerpt(c *claim, context, at int32) excerpt {
	e := excerpt{opening: at <= openingSentences}
	e.Claim, e.Text = c.Claim, p.sentence(int(at))
	e.quote = e.Text
	if e.denial = p.read(at).Denial(c.Claim); strings.HasSuffix(e.Text, "?") {
		e.denial /= 2
	}
	if context >= 0 {
		e.Context = p.sentence(int(context))
	}
	// "That is false." tells a person nothing without the sentence before it.
	const curt = 60 // bytes
	if context >= 0 && at > 1 && (context == at-1 || len(e.Text) < curt) {
		e.quote = p.Text[p.spans[at-2].Start:p.spans[at-1].End]
	}
	return e
}

// suspicion is the veto from which a skimmed sentence may be a denial.
const suspicion = 0.15

// choose keeps the excerpts that the reader needs: those that most plainly
// address the claim, and the likeliest denial.
func (p *page) choose(skimmer *stance.Reader, excerpts []excerpt) []excerpt {
	const addressing = 2
	if len(excerpts) == 0 {
		return nil
	}
	for i := range excerpts {
		excerpts[i].reading = skimmer.Skim(excerpts[i].Passage, &p.texts)
	}
	denial := slices.MaxFunc(excerpts, func(a, b excerpt) int { return cmp.Compare(a.veto(), b.veto()) })
	excerpts = slices.DeleteFunc(excerpts, func(e excerpt) bool { return e.remote })
	slices.SortStableFunc(excerpts, func(a, b excerpt) int { return cmp.Compare(b.voice(), a.voice()) })
	chosen := slices.Clone(excerpts[:min(addressing, len(excerpts))])
	if denial.veto() >= suspicion && !slices.Contains(chosen, denial) {
		chosen = append(chosen, denial)
	}
	return chosen
}
