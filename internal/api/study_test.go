package api

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/study"
)

func TestStudyThroughTheAPI(t *testing.T) {
	s := newSite(t, Access{})
	pages := decoded[[]study.AddedPage](t, s.json(http.MethodPost, "/api/study/pages", `{"pages": [
		{"url": "https://www.example.org/zinc", "text": "Zinc shortens a cold by *two* days. Sprays can harm the sense of smell."}]}`, http.StatusCreated))
	if p := pages[0]; !p.New || p.Open || p.Keys != 2 || p.Source != "example.org" {
		t.Fatalf("added %+v", p)
	}
	s.json(http.MethodPatch, "/api/study/pages/1", `{"key_sentences": []}`, http.StatusUnprocessableEntity)
	s.json(http.MethodPatch, "/api/study/pages/1", `{"key_sentences": [1], "open": true}`, http.StatusNoContent)
	s.json(http.MethodPut, "/api/study/settings", `{"title": "Colds", "instructions": "", "target": 1, "pages_each": 0}`, http.StatusNoContent)
	raters := decoded[[]study.Rater](t, s.json(http.MethodPost, "/api/study/raters", `{"names": ["p01"], "count": 1}`, http.StatusCreated))
	first, second := "/api"+raters[0].Path(), "/api"+raters[1].Path()

	task := decoded[study.Task](t, s.json(http.MethodPost, first+"/next", "", http.StatusOK))
	if task.Step != "A" || task.Study != "Colds" || task.Sentences[0].Text != "Zinc shortens a cold by *two* days." {
		t.Fatalf("got %+v", task)
	}
	if step := fetch[study.Task](s, second).Step; step != "done" {
		t.Errorf("the one place is held, but another rater is at %q", step)
	}
	s.json(http.MethodPost, first+"/answers", `{"page": 1, "step": "C", "credibility": 2}`, http.StatusConflict)
	for _, answer := range []string{
		`{"page": 1, "step": "A", "credibility": 3}`,
		`{"page": 1, "step": "B", "position": 1, "credibility": 5, "importance": 4}`,
		`{"page": 1, "step": "missing", "missing": false}`,
		`{"page": 1, "step": "C", "credibility": 4}`,
	} {
		s.json(http.MethodPost, second+"/answers", answer, http.StatusNotFound)
		s.json(http.MethodPost, first+"/answers", answer, http.StatusNoContent)
		s.json(http.MethodPost, first+"/answers", answer, http.StatusNoContent)
	}

	if status := fetch[study.Status](s, "/api/study"); status.Ratings != 1 || status.Finished != 1 {
		t.Errorf("got %+v", status)
	}
	if a := fetch[study.Analysis](s, "/api/study/analysis"); a.Shift.Change.Value != 1 || a.Agreement.Undefined != "there is only one rater" {
		t.Errorf("got %+v and %+v", a.Shift, a.Agreement)
	}
	if table := s.json(http.MethodGet, "/api/study/export", "", http.StatusOK); !strings.Contains(string(table), "days.,5,p01,") {
		t.Errorf("exported %s", table)
	}
	s.json(http.MethodDelete, "/api/study/raters/1/link", "", http.StatusOK)
	s.json(http.MethodGet, first, "", http.StatusNotFound)
	s.json(http.MethodDelete, "/api/study/pages/1", "", http.StatusConflict)
	s.json(http.MethodDelete, "/api/study/pages/1?force=true", "", http.StatusNoContent)
	s.json(http.MethodGet, "/api/study/pages/1", "", http.StatusNotFound)
}

func TestRatersLinkOpensNothingElse(t *testing.T) {
	s := newSite(t, Access{Token: strings.Repeat("k", MinToken)})
	raters, err := s.api.ws.Study().AddRaters(t.Context(), nil, 1)
	if err != nil {
		t.Fatal(err)
	}
	s.json(http.MethodGet, "/api"+raters[0].Path(), "", http.StatusOK)
	for _, path := range []string{"/api/study", "/api/study/export", "/api/claims", "/api/study?token=" + raters[0].Token, "/api" + raters[0].Path() + "/../../study"} {
		s.json(http.MethodGet, path, "", http.StatusUnauthorized)
	}
}

func TestRatersAreNotToldOfTheServersFiles(t *testing.T) {
	const path = "/srv/private.db"
	for _, err := range []error{errors.New(path), fault.Busy.Errorf(path), fault.DiskFull.Errorf(path)} {
		if told := ForRater(err); strings.Contains(told.Error(), path) || Status(told) != Status(err) {
			t.Errorf("status %d became %d: %v", Status(err), Status(told), told)
		}
	}
}
