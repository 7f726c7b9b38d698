package whosays

import (
	"cmp"
	"context"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/study/analysis"
	"github.com/whosays-dev/whosays/study"
)

// AnalyzeRatings compares every two rated sentences. Its time grows with the
// square of their number, and its memory with their number.
func (m *Models) AnalyzeRatings(ctx context.Context, ratings []corpus.Rating, opt study.Options) (*study.Analysis, error) {
	sample, err := analysis.Gather(ratings)
	if err != nil {
		return nil, err
	}
	// Before the sentences are embedded, which can take minutes.
	if opt, err = analysis.Settle(opt, sample); err != nil {
		return nil, err
	}
	if opt.Measure == "" && m.embedder() == nil {
		opt.Measure = ByWordNet
	}
	opt.Measure = cmp.Or(opt.Measure, ByEmbedding)
	measure, err := m.measure(ctx, sample.Texts(), opt.Measure)
	if err != nil {
		return nil, err
	}
	return analysis.Analyze(ctx, sample, measure.Rows, opt)
}
