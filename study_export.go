package whosays

import (
	"context"
	"io"
	"strconv"

	"github.com/whosays-dev/whosays/internal/export"
	"github.com/whosays-dev/whosays/internal/fault"
)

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
