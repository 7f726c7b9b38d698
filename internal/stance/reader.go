// Package stance reads what a passage says about a claim.
//
// An entailment model alone takes a debunk that quotes a rumour for support,
// "reportedly" for "yes", and another story on the same topic for a denial.
// The reader weighs the model's scores together with the passage's wording and
// with the names and numbers that it shares with the claim. Without the model,
// the same features make the lite reader.
package stance

import (
	"context"
	"strings"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/parallel"
	"github.com/whosays-dev/whosays/internal/score"
)

// The classes that a reader tells apart, in the order of its logits.
const (
	classSupports = iota
	classRefutes
	classReports
	classSilent
	numClasses
)

// A Passage is text to be read against a claim.
type Passage struct {
	Claim *Claim
	// Context is earlier text that says what Text refers to. Hedges and denials
	// are looked for in Text alone.
	Context string
	Text    string
}

// Premise returns the context and the text as one.
func (p Passage) Premise() string {
	if p.Context == "" {
		return p.Text
	}
	if strings.ContainsAny(p.Context[len(p.Context)-1:], ".?!\"") {
		return p.Context + " " + p.Text
	}
	return p.Context + ". " + p.Text
}

// Passages prepares pairs for reading.
func Passages(pairs []corpus.Pair) []Passage {
	claims := map[string]*Claim{}
	passages := make([]Passage, len(pairs))
	for i, pair := range pairs {
		if claims[pair.Claim] == nil {
			claims[pair.Claim] = NewClaim(pair.Claim)
		}
		passages[i] = Passage{Claim: claims[pair.Claim], Text: pair.Evidence}
	}
	return passages
}

// A Reading gives a probability to each thing that a passage can do with a claim.
type Reading struct {
	Supports float64
	Refutes  float64
	Reports  float64 // passes the claim on, or asks about it, and takes no side
	Silent   float64 // does not address the claim
}

// Entailment folds the two ways of taking no side into one.
func (r Reading) Entailment() corpus.Entailment {
	return corpus.Entailment{Supports: r.Supports, Refutes: r.Refutes, Neutral: r.Reports + r.Silent}
}

// A Reader is safe for concurrent use.
type Reader struct {
	weights Weights
	models  *score.Models // nil for the lite reader

	memo     *Memo // nil unless it came from Remembering
	identity string
}

// NewReader returns a reader with the given weights. Lite weights need no models.
func NewReader(weights Weights, models *score.Models) *Reader {
	if weights.Lite {
		models = nil
	}
	return &Reader{weights: weights, models: models}
}

// Lite reports whether the reader works without a neural model.
func (r *Reader) Lite() bool { return r.weights.Lite }

func (r *Reader) skim(p Passage, t *Texts) Reading { return r.weights.read(t.lexicalFeatures(p)) }

func (r *Reader) read(ctx context.Context, passages []Passage) ([]Reading, error) {
	// A block at a time bounds the memory that features and embeddings take.
	const block = 1 << 15
	readings := make([]Reading, len(passages))
	for first := 0; first < len(passages); first += block {
		x, err := r.describe(ctx, passages[first:min(first+block, len(passages))], r.weights.Pooled > 0)
		if err != nil {
			return nil, err
		}
		if err := r.weights.fits(x[0]); err != nil {
			return nil, err
		}
		if err := parallel.For(ctx, len(x), func(i int) { readings[first+i] = r.weights.read(x[i]) }); err != nil {
			return nil, err
		}
	}
	return readings, nil
}

// describe returns each passage's features: lexical, then neural, and last the
// entailment model's pooled vector if that is asked for.
func (r *Reader) describe(ctx context.Context, passages []Passage, pooled bool) ([]features, error) {
	x := make([]features, len(passages))
	err := parallel.For(ctx, len(x), func(i int) { x[i] = new(Texts).lexicalFeatures(passages[i]) })
	if err != nil || r.models == nil {
		return x, err
	}

	pairs := make([]corpus.Pair, len(passages))
	for i, p := range passages {
		pairs[i] = corpus.Pair{Claim: p.Claim.text, Evidence: p.Premise()}
	}
	scores, err := r.models.Entail(ctx, pairs, pooled)
	if err != nil {
		return nil, err
	}
	dense, err := r.Closeness(ctx, passages)
	if err != nil {
		return nil, err
	}
	for i, s := range scores {
		x[i].addNeural(s.Entailment, dense[i])
		for _, v := range s.Pooled {
			x[i].add(float64(v))
		}
	}
	return x, nil
}

func (r *Reader) closeness(ctx context.Context, passages []Passage) ([]float64, error) {
	if r.models == nil {
		return make([]float64, len(passages)), nil
	}
	pairs := make([]corpus.Pair, len(passages))
	err := parallel.For(ctx, len(pairs), func(i int) {
		p := passages[i]
		p.Text = new(Texts).telling(p.Claim, p.Text)
		pairs[i] = corpus.Pair{Claim: p.Claim.text, Evidence: p.Premise()}
	})
	if err != nil {
		return nil, err
	}
	return r.models.Cosines(ctx, pairs)
}
