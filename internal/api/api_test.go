package api

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/demo"
	"github.com/whosays-dev/whosays/view"
)

// A site is a guarded API on loopback.
type site struct {
	*httptest.Server
	t   *testing.T
	api *Server
}

func newSite(t *testing.T, access Access) site {
	t.Helper()
	ws, err := whosays.OpenWorkspace(t.Context(), filepath.Join(t.TempDir(), "w.db"),
		whosays.WorkspaceOptions{Create: true, Models: whosays.ModelOptions{Model: whosays.Lite}})
	if err != nil {
		t.Fatal(err)
	}
	s := site{httptest.NewUnstartedServer(nil), t, New(ws)}
	access.Addr = s.Listener.Addr()
	if s.Config.Handler, err = Guard(s.api, access); err != nil {
		t.Fatal(err)
	}
	s.Start()
	t.Cleanup(func() {
		s.Close()
		s.api.Close()
		ws.Close()
	})
	return s
}

func demoSite(t *testing.T) site {
	s := newSite(t, Access{})
	claims, _ := demo.Files.ReadFile("claims.csv")
	documents, _ := demo.Files.ReadFile("documents.jsonl")
	s.upload("?wait=true", http.StatusOK, "claims", "claims.csv", string(claims), "files", "documents.jsonl", string(documents))
	return s
}

// send fails the test unless the answer has the wanted status, and returns its body.
func (s site) send(method, path, contentType string, body io.Reader, want int) []byte {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, body)
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Content-Type", contentType)
	response, err := s.Client().Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != want {
		s.t.Fatalf("%s %s gave %d, want %d: %.500s %v", method, path, response.StatusCode, want, text, err)
	}
	if want == http.StatusTooManyRequests && response.Header.Get("Retry-After") == "" {
		s.t.Error("a 429 has no Retry-After")
	}
	return text
}

func (s site) json(method, path, body string, want int) []byte {
	s.t.Helper()
	return s.send(method, path, "application/json", strings.NewReader(body), want)
}

func decoded[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func fetch[T any](s site, path string) T {
	s.t.Helper()
	return decoded[T](s.t, s.json(http.MethodGet, path, "", http.StatusOK))
}

// form encodes parts that are each a field, a file name and the content.
func form(parts ...string) (contentType string, body *bytes.Buffer) {
	body = &bytes.Buffer{}
	w := multipart.NewWriter(body)
	for ; len(parts) > 0; parts = parts[3:] {
		part, _ := w.CreateFormFile(parts[0], parts[1])
		_, _ = io.WriteString(part, parts[2])
	}
	w.Close()
	return w.FormDataContentType(), body
}

func (s site) upload(query string, want int, parts ...string) []byte {
	s.t.Helper()
	contentType, body := form(parts...)
	return s.send(http.MethodPost, "/api/inputs"+query, contentType, body, want)
}

func TestAWorkingDay(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	if got := fetch[view.Summary](s, "/api/summary"); got.Claims != 11 || got.Evidence == 0 {
		t.Fatalf("the summary is %+v", got)
	}
	if got := fetch[view.Page[view.Claim]](s, "/api/claims?search=tap+water"); got.Total != 1 || got.Items[0].ID != "water" {
		t.Errorf("the search gave %+v", got)
	}
	before := fetch[view.ClaimDetail](s, "/api/claims/shark")
	said := before.Said.Items[len(before.Said.Items)-1].Statements[0]
	correction := fmt.Sprintf(`{"kind":"stance","claim":"shark","source":%q,"document":%q,"stance":"unrelated","by":"ed"}`, said.Source, said.Document)
	entry := decoded[whosays.LogEntry](t, s.json(http.MethodPost, "/api/corrections", correction, http.StatusCreated))
	if after := fetch[view.ClaimDetail](s, "/api/claims/shark"); after.Sources != before.Sources-1 {
		t.Errorf("the correction left %d of %d sources", after.Sources, before.Sources)
	}
	undo := fmt.Sprintf("/api/corrections/%d?by=chief", entry.ID)
	s.json(http.MethodDelete, undo, "", http.StatusNoContent)
	s.json(http.MethodDelete, undo, "", http.StatusConflict)
	if log := fetch[view.Page[whosays.LogEntry]](s, "/api/log?claim=shark"); log.Total != 2 || log.Items[0].By != "chief" || log.Items[1].By != "ed" {
		t.Errorf("the log is %+v", log)
	}

	s.json(http.MethodPost, "/api/corrections", fmt.Sprintf(`{"kind":"prior","source":%q,"trust":0}`, said.Source), http.StatusCreated)
	if got := fetch[view.SourceDetail](s, "/api/sources/"+said.Source); got.Prior == nil || got.Trust >= said.Trust {
		t.Errorf("a prior of zero gave %+v", got.Source)
	}
	passages := fmt.Sprintf(`{"claim":"The tunnel has flooded.","passages":[{"source":%q,"text":"The tunnel has flooded."}]}`, said.Source)
	if got := decoded[whosays.Weighing](t, s.json(http.MethodPost, "/api/weigh", passages, http.StatusOK)); !got.Passages[0].Known || got.Passages[0].Supports < 0.5 {
		t.Errorf("weighing gave %+v", got)
	}

	for _, page := range []string{`{"text":"# News\n\nSeals have returned to breed on Gull Island."}`, `{"html":"<p>Seals have returned to breed on <b>Gull Island</b>.</p>"}`} {
		if got := decoded[whosays.CheckedPage](t, s.json(http.MethodPost, "/api/check", page, http.StatusOK)); got.Summary.Covered != 1 {
			t.Errorf("checking %s gave %+v", page, got)
		}
	}

	archive := s.json(http.MethodGet, "/api/export?format=jsonl", "", http.StatusOK)
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err == nil {
		_, err = files.Open("results/claims.jsonl")
	}
	if err != nil {
		t.Errorf("the export: %v", err)
	}
	inputs := fetch[view.Page[whosays.Input]](s, "/api/inputs")
	s.json(http.MethodDelete, fmt.Sprint("/api/inputs/", inputs.Items[1].ID), "", http.StatusNoContent)
	if got := fetch[view.Summary](s, "/api/summary"); got.Documents != 0 || got.NoEvidence != 11 {
		t.Errorf("without documents the summary is %+v", got)
	}
}

func TestAnEmptyWorkspaceHasEmptyLists(t *testing.T) {
	t.Parallel()
	s := newSite(t, Access{})
	for path := range strings.FieldsSeq("claims claims?sort=review sources copies inputs log") {
		if got := s.json(http.MethodGet, "/api/"+path, "", http.StatusOK); !bytes.Contains(got, []byte(`"items":[]`)) {
			t.Errorf("%s gave %s", path, got)
		}
	}
	s.json(http.MethodGet, "/api/export", "", http.StatusOK)
}

func TestAnyNameCanBeAskedFor(t *testing.T) {
	t.Parallel()
	s := newSite(t, Access{})
	const name = "a/b ?#%2F é<b>"
	s.upload("?wait=true", http.StatusOK, "files", "v.csv", "source,claim,value\n"+name+","+name+",x\n")
	if c, src := fetch[view.Claim](s, "/api/claims/"+url.PathEscape(name)), fetch[map[string]any](s, "/api/sources/"+url.PathEscape(name)); c.ID != name || src["name"] != name {
		t.Errorf("got %+v and %v", c, src)
	}
}

func TestBadRequestsAreTheClientsFault(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	many := strings.Repeat(`{"source":"s","text":"x"},`, 200) + `{"source":"s","text":"x"}`
	for _, c := range []struct {
		method, path, body string
		want               int
		words              string
	}{
		{"GET", "/api/claims/nothing", "", 404, "no claim has the id"},
		{"GET", "/api/sources/nobody", "", 404, "no source"},
		{"GET", "/api/jobs/none", "", 404, "no job"},
		{"GET", "/api/claims?limit=100000", "", 422, "limit"},
		{"GET", "/api/claims?stauts=tie", "", 422, "stauts"},
		{"DELETE", "/api/inputs/99", "", 404, "no input 99"},
		{"POST", "/api/corrections", `{"kind":"prior","source":"coastwire.example"}`, 422, "needs a trust"},
		{"POST", "/api/corrections", `{"kind":"pin","claim":"water","value":"maybe"}`, 422, "true or false"},
		{"POST", "/api/corrections", `{"kind":`, 400, ""},
		{"POST", "/api/weigh", `{"claim":"x","passages":[{"text":"x"}]}`, 422, "no source"},
		{"POST", "/api/weigh", `{"claim":"x","passages":[` + many + `]}`, 413, "201 passages"},
		{"POST", "/api/check", `{}`, 422, "as text or as html"},
		{"POST", "/api/inputs", `{}`, 422, "multipart"},
	} {
		if got := s.json(c.method, c.path, c.body, c.want); !bytes.Contains(got, []byte(c.words)) {
			t.Errorf("%s %s gave %.300s, want %q", c.method, c.path, got, c.words)
		}
	}
}

func TestTheDescriptionIsWholeAndLocal(t *testing.T) {
	t.Parallel()
	s := newSite(t, Access{})
	text := s.json(http.MethodGet, "/api/openapi.json", "", http.StatusOK)
	spec := decoded[struct{ Paths map[string]map[string]any }](t, text)
	for path := range strings.FieldsSeq("claims claims/{id} sources/{name} inputs jobs/{id} corrections log weigh check export") {
		if len(spec.Paths["/api/"+path]) == 0 {
			t.Errorf("/api/%s is not described", path)
		}
	}
	if !bytes.Contains(text, []byte("multipart/form-data")) {
		t.Error("the description lacks the upload's form")
	}
	// huma's own page would load scripts from another site.
	s.json(http.MethodGet, "/docs", "", http.StatusNotFound)
}

func TestAProblemNamesItsCauseAndStaysSmall(t *testing.T) {
	s := demoSite(t)
	body := `{"claim": "It rains.", "passages": [{"source": "a", "text": "` + strings.Repeat("word ", 2000) + `"`
	for i := range 100 {
		body += fmt.Sprintf(`, "extra%d": 1`, i)
	}
	answer := s.json(http.MethodPost, "/api/weigh", body+"}]}", http.StatusUnprocessableEntity)
	if problem := decoded[struct{ Detail string }](t, answer); !strings.Contains(problem.Detail, "passages[0].extra") || len(answer) > len(body) {
		t.Errorf("got %d bytes: %.300s", len(answer), answer)
	}
	s.json(http.MethodPost, "/api/weigh", `{"claim": "`+strings.Repeat("word ", 1000)+`", "passages": []}`, http.StatusUnprocessableEntity)
}
