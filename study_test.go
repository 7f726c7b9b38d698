package whosays_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/study"
)

func openStudy(t *testing.T, path string) (*whosays.Workspace, whosays.Study) {
	t.Helper()
	ws, err := whosays.OpenWorkspace(t.Context(), path, whosays.WorkspaceOptions{Create: true, Models: whosays.ModelOptions{Model: whosays.Lite}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ws.Close() })
	return ws, ws.Study()
}

// stock gives a study open pages of two key sentences, one of them on every page,
// and raters.
func stock(t *testing.T, s whosays.Study, pages, raters, target int) []study.Rater {
	t.Helper()
	var documents []corpus.Document
	for i := range pages {
		documents = append(documents, corpus.Document{
			Title: fmt.Sprint("Remedy ", i), Source: fmt.Sprintf("site%d.example", i),
			Text: fmt.Sprintf("Honey soothes a night cough in children. Is that all? =Remedy %d cures baldness within weeks.", i),
		})
	}
	_, addErr := s.AddPages(t.Context(), documents, study.AddOptions{Open: true})
	added, err := s.AddRaters(t.Context(), nil, raters)
	if err := errors.Join(addErr, err, s.Configure(t.Context(), study.Settings{Title: "Remedies", Target: target})); err != nil {
		t.Fatal(err)
	}
	return added
}

// ratePage takes a rater through a page, and reports whether there was one. The
// page falls from 4 to 2, and the second sentence gets second, with 0 for "not
// applicable".
func ratePage(t *testing.T, s whosays.Study, token string, second int) bool {
	task, err := s.NextPage(t.Context(), token)
	if err != nil || task.Page == 0 {
		if err != nil {
			t.Error(err)
		}
		return false
	}
	for _, a := range []study.Answer{
		{Step: "A", Credibility: 4},
		{Step: "B", Position: 1, Credibility: 5, Importance: 4},
		{Step: "B", Position: 3, Credibility: second, NotApplicable: second == 0, Importance: 2},
		{Step: "missing", Missing: new(true), Comment: "the dose"},
		{Step: "C", Credibility: 2},
	} {
		a.Page = task.Page
		if err := s.Answer(t.Context(), token, a); err != nil {
			t.Error(err)
			return false
		}
	}
	return true
}

func TestRatersAtOnceFillEveryPageToItsTarget(t *testing.T) {
	path := filepath.Join(t.TempDir(), "w.db")
	_, s := openStudy(t, path)
	_, other := openStudy(t, path) // as a second process would
	var raters sync.WaitGroup
	for i, r := range stock(t, s, 5, 8, 3) {
		raters.Go(func() {
			for more := true; more; {
				more = ratePage(t, []whosays.Study{s, other}[i%2], r.Token, 1)
			}
		})
	}
	raters.Wait()
	status, err := s.Status(t.Context())
	if err != nil || status.Ratings != 5*3*2 || status.Wanted != 0 {
		t.Fatalf("got %+v, %v", status, err)
	}
	for _, p := range status.Pages {
		if p.Finished != 3 || p.Underway != 0 || p.Before != 4 || p.After != 2 {
			t.Errorf("got %+v", p)
		}
	}
}

func TestRaterResumesAndSeesOnlyTheirOwnTask(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "w.db")
	ws, s := openStudy(t, path)
	raters := stock(t, s, 2, 2, 1)
	first, second := raters[0], raters[1]
	if task, err := s.Task(ctx, first.Token); err != nil || task.Step != "ready" || task.Page != 0 {
		t.Fatalf("opening the link gave %+v, %v", task, err)
	}
	task, _ := s.NextPage(ctx, first.Token)
	err := errors.Join(
		s.Answer(ctx, first.Token, study.Answer{Page: task.Page, Step: "A", Credibility: 4}),
		s.Answer(ctx, first.Token, study.Answer{Page: task.Page, Step: "B", Position: 1, Credibility: 2, Importance: 3}),
		ws.Close())
	if err != nil {
		t.Fatal(err)
	}

	_, s = openStudy(t, path)
	renewed, err := s.RevokeLink(ctx, first.ID, true)
	if err != nil {
		t.Fatal(err)
	}
	resumed, err := s.NextPage(ctx, renewed.Token)
	if err != nil || resumed.Page != task.Page || resumed.Step != "B" || resumed.Ratings[0].Credibility != 2 || resumed.Ratings[1].Given() {
		t.Fatalf("resumed at %+v, %v", resumed, err)
	}
	shown, _ := json.Marshal(resumed)
	for _, secret := range []string{".example", second.Name, second.Token} {
		if strings.Contains(string(shown), secret) {
			t.Errorf("the task shows %q: %s", secret, shown)
		}
	}

	if _, err := s.RevokeLink(ctx, first.ID, false); err != nil {
		t.Fatal(err)
	}
	for _, token := range []string{second.Token, first.Token, renewed.Token, "", "%"} {
		err := s.Answer(ctx, token, study.Answer{Page: task.Page, Step: "B", Position: 1, Credibility: 5, Importance: 5})
		if !errors.Is(err, whosays.ErrNotFound) {
			t.Errorf("answering on another's page with %q gave %v", token, err)
		}
	}
	if page, err := s.Page(ctx, task.Page); err != nil || page.Sentences[0].Credibility != 2 {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestAnswersAreNotLostByAccident(t *testing.T) {
	ctx := t.Context()
	_, s := openStudy(t, filepath.Join(t.TempDir(), "w.db"))
	raters := stock(t, s, 1, 2, 2)
	ratePage(t, s, raters[0].Token, 1)
	ratePage(t, s, raters[1].Token, 3)
	_, taken := s.AddRaters(ctx, []string{"new", raters[0].Name}, 0)
	for name, err := range map[string]error{
		"other key sentences": s.ChangePage(ctx, 1, study.PageChange{Keys: []int{2}}),
		"removing the page":   s.RemovePage(ctx, 1, false),
		"removing a rater":    s.RemoveRater(ctx, raters[0].ID, false),
		"a name twice":        taken,
	} {
		if !errors.Is(err, whosays.ErrConflict) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := s.RemoveRater(ctx, raters[0].ID, true); err != nil {
		t.Fatal(err)
	}
	status, _ := s.Status(ctx)
	if page, _ := s.Page(ctx, 1); len(status.Raters) != 1 || status.Wanted != 1 || page.Sentences[2].Credibility != 3 || len(page.Missing) != 1 {
		t.Errorf("one rater's answers should be left: %+v, %+v", status, page)
	}
}

func TestStudyIsAnalyzedAndExported(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	ws, s := openStudy(t, filepath.Join(dir, "w.db"))
	raters := stock(t, s, 5, 3, 3)
	for i, r := range raters {
		for more := true; more; {
			more = ratePage(t, s, r.Token, i)
		}
	}
	opt := study.Options{Measure: "wordnet", Equivalent: 5}
	stored, err := s.Analyze(ctx, opt)
	if err != nil {
		t.Fatal(err)
	}
	if c, shift := stored.Counts, stored.Shift; c.Ratings != 25 || c.NotApplicable != 5 || stored.Context.Pairs != 10 || shift.Visits != 15 || shift.Change.Value != -2 {
		t.Errorf("got %+v, %d equivalent pairs and %+v", c, stored.Context.Pairs, shift)
	}

	if err := ws.Export(ctx, filepath.Join(dir, "out"), whosays.SaveOptions{}); err != nil {
		t.Fatal(err)
	}
	ratings, _, err := whosays.LoadRatings(ctx, whosays.File{Path: filepath.Join(dir, "out", "study_ratings.csv")}, whosays.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if kept, _ := s.Ratings(ctx); !slices.Equal(ratings, kept) {
		t.Errorf("exported\n%v\nbut kept\n%v", ratings, kept)
	}
	visits, err := os.ReadFile(filepath.Join(dir, "out", "study_visits.csv"))
	if err != nil || bytes.Count(visits, []byte(",4,2,true,the dose,")) != 15 || bytes.Contains(visits, []byte(raters[0].Token)) {
		t.Errorf("got %s, %v", visits, err)
	}
}

func TestNewRatingsReachCheck(t *testing.T) {
	ws, s := openStudy(t, filepath.Join(t.TempDir(), "w.db"))
	raters := stock(t, s, 1, 2, 2)
	page := &whosays.Page{Text: "Honey soothes a night cough in children."}
	for i, r := range raters {
		ratePage(t, s, r.Token, 1)
		checked, err := ws.Check(t.Context(), page)
		if err != nil {
			t.Fatal(err)
		}
		if got := checked.Sentences[0]; got.Mark != whosays.Credible || got.Matches[0].Rated.Ratings != i+1 {
			t.Errorf("after %d raters: %+v", i+1, got)
		}
	}
}
