package whosays

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/evidence"
	"github.com/whosays-dev/whosays/internal/neural"
	"github.com/whosays-dev/whosays/internal/stance"
)

// ReadOptions are the settings of the search for evidence.
type ReadOptions struct {
	// MaxDocuments bounds the documents that the search gives to one claim.
	// Zero means 200.
	MaxDocuments int `json:"max_documents,omitempty"`
	// Vectors names a GloVe-format file of word vectors. It replaces the embedder
	// in the dense similarity that JELTA weighs evidence by.
	Vectors string `json:"vectors,omitempty"`
}

// ReadCounts says what became of the claims and documents.
type ReadCounts = evidence.Counts

// A Reading is what the documents say about the claims.
type Reading struct {
	// Evidence has one row for each document that bears on a claim.
	Evidence []corpus.Evidence `json:"-"`
	ReadCounts
	Models Usage `json:"models"`
}

// Read finds each claim's evidence in the documents. The order of either list
// does not matter, and nothing that the score cache holds is scored again.
func (m *Models) Read(ctx context.Context, claims []corpus.Claim, documents []corpus.Document, opt ReadOptions) (*Reading, error) {
	return m.read(ctx, claims, documents, opt, nil)
}

// read is Read with a memo, which may be nil.
func (m *Models) read(ctx context.Context, claims []corpus.Claim, documents []corpus.Document, opt ReadOptions, memo *stance.Memo) (*Reading, error) {
	// A model that cannot be had should stop the run before the search does its work.
	usage, err := m.Usage(ctx)
	if err != nil {
		return nil, err
	}
	finder, err := m.finder(opt)
	if err != nil {
		return nil, err
	}
	if finder.Reader, err = m.reader(ctx); err != nil {
		return nil, err
	}
	if memo != nil {
		if err := remember(&finder, memo, usage); err != nil {
			return nil, err
		}
	}
	plan, err := finder.Plan(ctx, claims, documents)
	if err != nil {
		return nil, err
	}
	r := &Reading{}
	if r.Evidence, err = plan.Read(ctx); err != nil {
		return nil, err
	}
	r.ReadCounts = plan.Counts
	if r.Models, err = m.Usage(ctx); memo != nil && r.Models.Entailer != nil {
		r.Models.Entailer.Cached += memo.Recalled()
	}
	return r, err
}

// remember makes both of a finder's readers use memo. Notes that another build,
// checkpoint or kind of CPU took are never found.
func remember(f *evidence.Finder, memo *stance.Memo, usage Usage) error {
	setting := Version
	if build, ok := debug.ReadBuildInfo(); ok {
		setting += build.String()
	}
	skimmer, err := f.Skimmer.Remembering(memo, setting)
	if err != nil {
		return err
	}
	for _, model := range []*ModelUsage{usage.Entailer, usage.Embedder} {
		if model != nil {
			setting += fmt.Sprintf("%q %q %q %q\n", model.Name, model.Revision, model.Precision, model.Kernels)
		}
	}
	if f.Reader == f.Skimmer {
		f.Reader = skimmer
	} else {
		f.Reader, err = f.Reader.Remembering(memo, setting)
	}
	f.Skimmer = skimmer
	return err
}

func (m *Models) finder(opt ReadOptions) (evidence.Finder, error) {
	skimmer, err := m.skimmer()
	return evidence.Finder{Skimmer: skimmer, Lite: m.Lite(), MaxDocuments: opt.MaxDocuments, Vectors: opt.Vectors}, err
}

// An Estimate says what [Models.Read] would do.
type Estimate struct {
	ReadCounts
	// Seconds is about how long it would take on this machine with nothing cached,
	// apart from downloads.
	Seconds float64 `json:"seconds"`
}

// Estimate searches the documents, and loads and downloads no model.
func (m *Models) Estimate(ctx context.Context, claims []corpus.Claim, documents []corpus.Document, opt ReadOptions) (Estimate, error) {
	start := time.Now()
	choice, err := m.choice()
	if err != nil {
		return Estimate{}, err
	}
	finder, err := m.finder(opt)
	if err != nil {
		return Estimate{}, err
	}
	plan, err := finder.Plan(ctx, claims, documents)
	if err != nil {
		return Estimate{}, err
	}
	e := Estimate{plan.Counts, time.Since(start).Seconds()}
	if !m.Lite() {
		e.Seconds += plan.ScoringTime().Seconds() * neural.Slowness(choice.Entailer, neural.Precision(m.opt.Precision))
	}
	return e, nil
}
