package whosays

import (
	"context"
	"io"
	"strconv"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/export"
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

// A studyTable is one of the tables that a study exports.
type studyTable struct {
	name, header string
	rows         int
	row          func(i int) []any
}

func (a *studyAnswers) tables() []studyTable {
	ratings := a.corpus()
	return []studyTable{
		{"ratings", "text rating rater page source position# importance#", len(ratings), func(i int) []any {
			// Text, so that "not applicable" is neither a number nor a blank.
			r, rating := ratings[i], "not applicable"
			if !r.NotApplicable {
				rating = strconv.Itoa(int(r.Score))
			}
			return []any{r.Text, rating, r.Rater, r.Page, r.Source, a.ratings[i].Position, a.ratings[i].Importance}
		}},
		{"visits", "page source url rater stage_a# stage_c# missing comment started finished", len(a.visits), func(i int) []any {
			v, page := a.visits[i], a.pages[a.visits[i].Page]
			var missing, finished any
			if v.Missing != nil {
				missing = strconv.FormatBool(*v.Missing)
			}
			if v.After != 0 {
				finished = v.Touched
			}
			return []any{page.Name(), page.Source, page.URL, a.raters[v.Rater], stated(v.Before), stated(v.After), missing, v.Comment, v.Started, finished}
		}},
	}
}

// WriteTable writes the table "ratings", a row for each answer on a sentence, or
// "visits", a row for each rater and page, as csv or jsonl. Neither holds a
// rater's link.
func (s Study) WriteTable(ctx context.Context, out io.Writer, name, format string) error {
	a, err := s.answers(ctx)
	if err != nil {
		return err
	}
	for _, t := range a.tables() {
		if t.name == name {
			w := export.NewWriter(out, export.Format(format), columns(t.header))
			writeRows(w, t.rows, t.row)
			return w.Close()
		}
	}
	return fault.Invalid.Errorf("the study has no table %q: choose ratings or visits", name)
}

// exportStudy adds the study's tables to an export, if it has any answers.
func (w *Workspace) exportStudy(ctx context.Context, folder *export.Folder, format export.Format) error {
	a, err := w.Study().answers(ctx)
	if err != nil || len(a.visits) == 0 {
		return err
	}
	for _, t := range a.tables() {
		if err := exportTable(folder, "study_"+t.name, format, columns(t.header), t.rows, t.row); err != nil {
			return err
		}
	}
	return nil
}
