package whosays

import (
	"context"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/internal/study/analysis"
	"github.com/whosays-dev/whosays/internal/study/protocol"
	"github.com/whosays-dev/whosays/study"
)

// studyAnswers is all that raters have said, at one moment.
type studyAnswers struct {
	pages   map[int64]study.Page
	raters  map[int64]string
	visits  []protocol.Visit
	ratings []store.StudyRating
}

// readAnswers reads the answers on pages, which are one page or all of them.
func readAnswers(ctx context.Context, tx *store.Tx, pages []study.Page) (*studyAnswers, error) {
	a := &studyAnswers{pages: map[int64]study.Page{}, raters: map[int64]string{}}
	var page int64
	if len(pages) == 1 {
		page = pages[0].ID
	}
	for _, p := range pages {
		a.pages[p.ID] = p
	}
	raters, err := tx.Raters(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range raters {
		a.raters[r.ID] = r.Name
	}
	if a.visits, err = tx.Visits(ctx, page); err != nil {
		return nil, err
	}
	a.ratings, err = tx.StudyRatings(ctx, page)
	return a, err
}

func (s Study) answers(ctx context.Context) (a *studyAnswers, err error) {
	err = s.w.store.Read(ctx, func(tx *store.Tx) error {
		pages, err := tx.StudyPages(ctx)
		if err == nil {
			a, err = readAnswers(ctx, tx, pages)
		}
		return err
	})
	return a, err
}

// Ratings returns every answer on a sentence, those of unfinished pages too.
func (s Study) Ratings(ctx context.Context) ([]corpus.Rating, error) {
	a, err := s.answers(ctx)
	if err != nil {
		return nil, err
	}
	return a.corpus(), nil
}

func (a *studyAnswers) corpus() []corpus.Rating {
	ratings := make([]corpus.Rating, len(a.ratings))
	for i, r := range a.ratings {
		page := a.pages[r.Page]
		ratings[i] = corpus.Rating{
			Text: r.Text, Source: page.Source, Rater: a.raters[r.Rater], Page: page.Name(),
			Score: float64(r.Credibility), NotApplicable: r.NotApplicable,
		}
	}
	return ratings
}

// Analyze is [Models.AnalyzeRatings] on the study's ratings, with the shift from
// stage A to stage C added.
func (s Study) Analyze(ctx context.Context, opt study.Options) (*study.Analysis, error) {
	a, err := s.answers(ctx)
	if err != nil {
		return nil, err
	}
	if len(a.ratings) == 0 {
		return nil, fault.Invalid.Errorf("the study has no ratings yet: add pages, and give raters their links")
	}
	models, err := s.w.Models(ctx)
	if err != nil {
		return nil, err
	}
	leave, err := s.w.admit(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	result, err := models.AnalyzeRatings(ctx, a.corpus(), opt)
	if err != nil {
		return nil, err
	}
	result.Shift = analysis.AnalyzeShift(a.finished())
	return result, nil
}

// finished returns the visits that went through all three stages.
func (a *studyAnswers) finished() []analysis.Visit {
	var visits []analysis.Visit
	place := map[[2]int64]int{}
	for _, v := range a.visits {
		if v.After != 0 {
			place[[2]int64{v.Page, v.Rater}] = len(visits)
			visits = append(visits, analysis.Visit{Page: a.pages[v.Page].Name(), Before: v.Before, After: v.After, Missing: *v.Missing})
		}
	}
	for _, r := range a.ratings {
		if i, ok := place[[2]int64{r.Page, r.Rater}]; ok && !r.NotApplicable {
			visits[i].Credibility = append(visits[i].Credibility, float64(r.Credibility))
			visits[i].Importance = append(visits[i].Importance, float64(r.Importance))
		}
	}
	return visits
}
