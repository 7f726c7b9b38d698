package web

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/api"
)

func TestAnEmptyWorkspaceSaysWhatToDo(t *testing.T) {
	app := newApp(t)
	for path, advice := range map[string]string{
		"/": "Load the demo", "/next": "no claims yet", "/sources": "no sources yet", "/history": "Nothing has happened yet",
		"/files": "Upload and run", "/report.html": "0 claims",
	} {
		r := app.get(path).expect(http.StatusOK, advice)
		if got := r.header.Get("Content-Security-Policy"); !strings.HasPrefix(got, "default-src 'none'") || strings.Contains(got, "unsafe") {
			t.Errorf("%s has the policy %q", path, got)
		}
	}

	app.post("/check", "text", "The mayor has resigned.").expect(http.StatusConflict, "nothing to check", "The mayor has resigned.</textarea>")

	app.add("answers", &corpus.Inputs{Gold: []corpus.Answer{{Claim: "shark", Value: corpus.False}}})
	app.get("/").expect(http.StatusOK, "1 input</a>, and no claims yet")

	job := app.await(app.post("/files/demo"))
	job.expect(http.StatusOK, "The run is done", "demo (fiction) claims.csv")
	app.get("/").expect(http.StatusOK, "11 claims weighed")
}

func TestTypedInputsAreSigned(t *testing.T) {
	app := newApp(t)
	app.Client().Jar, _ = cookiejar.New(nil)
	app.post("/name", "name", "Sam")
	app.await(app.post("/files/claims", "text", "The mayor has resigned."))
	app.await(app.post("/files/document", "from", "post.example", "text", "The mayor has resigned."))
	log, err := app.ws.Log(t.Context(), whosays.LogQuery{})
	if err != nil || log.Total != 2 || log.Items[0].By != "Sam" || log.Items[1].By != "Sam" {
		t.Errorf("got %+v, %v", log, err)
	}
}

// await follows a job's page until its run has ended.
func (a *app) await(job reply) reply {
	for job.expect(http.StatusOK); strings.Contains(job.body, `http-equiv="refresh"`); job = a.get(job.url.RequestURI()) {
		time.Sleep(20 * time.Millisecond)
	}
	return job
}

func TestCorrectionsWorkWithoutScripts(t *testing.T) {
	app := newApp(t)
	app.addDemo()
	app.post("/correct?kind=pin&claim=library&value=true", "note", "Seen it.").expect(http.StatusOK, "Saved. The verdict is now “True”.", "Seen it.")
	app.post("/undo?id=2").expect(http.StatusOK, "Undone.", "<h1>History</h1>")
	app.get("/claim?id=library").expect(http.StatusOK, "No evidence")
	app.post("/undo?id=2").expect(http.StatusConflict, "already undone")
	if r := app.get("/claim?id=shark&done=2"); strings.Contains(r.body, `id="done"`) {
		t.Error("a claim confirms a correction to another")
	}
}

func TestBadRequestsSayWhyAndChangeNothing(t *testing.T) {
	app := newApp(t)
	app.addDemo()
	const invalid = http.StatusUnprocessableEntity
	app.get("/nowhere").expect(http.StatusNotFound, "no page at this address")
	app.get("/claim?id=none").expect(http.StatusNotFound, "No claim has the id")
	app.get("/source").expect(http.StatusNotFound, "No source is called")
	app.get("/job?id=x").expect(http.StatusNotFound, "no job")
	app.get("/files/remove?id=9").expect(http.StatusNotFound, "no such input")
	app.get("/static/none.css").expect(http.StatusNotFound)
	app.get("/correct?kind=pin&claim=shark&value=true").expect(http.StatusNotFound)
	app.get("/?status=odd").expect(invalid, "Unknown status")
	app.get("/?offset=-5").expect(http.StatusOK, "great white shark")
	app.get("/?offset=999").expect(http.StatusOK, "Past the end of 11")
	app.get("/claim?id=shark&limit=0&offset=99999999999999999999").expect(http.StatusOK, "harbour-facts")
	for _, trust := range []string{"", "NaN", "101", "high"} {
		app.post("/correct?kind=prior&source=coastwire.example", "trust", trust).expect(invalid, "from 0 to 100")
	}
	app.post("/correct?kind=prior&source=coastwire.example", "trust", "50", "strength", "-1").expect(invalid)
	app.post("/correct?kind=pin&claim=shark", "value", "maybe").expect(invalid)
	app.post("/files/claims", "text", " \n ").expect(invalid, "at least one claim")
	app.post("/files/document", "text", "Words.").expect(invalid, "name of its source")
	app.post("/check", "text", " ").expect(invalid, "Paste the text")
	app.post("/check", "text", "https://a.example/story").expect(invalid, "fetches no links", "https://a.example/story</textarea>")
	app.post("/check", "text", strings.Repeat("Too long. ", (1<<20)/9)).expect(http.StatusRequestEntityTooLarge, "check it in parts")
	app.post("/files").expect(invalid, "multipart")
	// Sent in chunks, its size is not known until it is read.
	long := struct{ *strings.Reader }{strings.NewReader("text=" + strings.Repeat("a", api.MaxBody))}
	app.request(http.MethodPost, "/files/claims", "application/x-www-form-urlencoded", long).expect(http.StatusRequestEntityTooLarge)

	if log, err := app.ws.Log(t.Context(), whosays.LogQuery{}); err != nil || log.Total != 1 {
		t.Errorf("the log is %+v, %v", log, err)
	}
	if r := app.get("/rate/no/such/page").expect(http.StatusNotFound); strings.Contains(r.body, `href="/sources"`) {
		t.Error("a rater's error page leads into the app")
	}
}

// Following Next must reach every row once, and keep the search.
func TestPagingReachesEverything(t *testing.T) {
	app, in := newApp(t), &corpus.Inputs{}
	for i := range 120 {
		in.Assertions.Add(corpus.Assertion{Source: "busy", Claim: fmt.Sprintf("row%03d", i), Value: "a"})
		in.Assertions.Add(corpus.Assertion{Source: fmt.Sprintf("row%03d", i), Claim: "busy", Value: fmt.Sprint(i)})
	}
	app.add("table", in)
	rows, next := regexp.MustCompile(`href="/(?:claim\?id|source\?name)=(row\d+)"><bdi>|href="/claim\?id=(row\d+)"`), regexp.MustCompile(`rel="next" href="([^"]+)"`)
	for _, start := range []string{"/?q=row&sort=id", "/sources?q=row", "/claim?id=busy", "/source?name=busy"} {
		var seen []string
		for link := []string{"", start}; link != nil; {
			body := app.get(strings.ReplaceAll(link[1], "&amp;", "&")).expect(http.StatusOK).body
			body, _, _ = strings.Cut(body, "<aside")
			for _, row := range rows.FindAllStringSubmatch(body, -1) {
				seen = append(seen, row[1]+row[2])
			}
			link = next.FindStringSubmatch(body)
		}
		slices.Sort(seen)
		if len(seen) != 120 || len(slices.Compact(seen)) != 120 {
			t.Errorf("%s leads to %d rows, want each of 120 once", start, len(seen))
		}
	}
}

func TestExports(t *testing.T) {
	app := newApp(t)
	app.addDemo()
	app.post("/correct?kind=stance&claim=stadium&source=estuary-post.example&document=d49", "stance", "refutes").expect(http.StatusOK)
	app.post("/correct?kind=pin&claim=stadium&value=true", "note", "A mistake.").expect(http.StatusOK)
	app.post("/undo?id=3").expect(http.StatusOK)
	app.post("/correct?kind=pin&claim=stadium&value=false", "note", "The club <told> us.").expect(http.StatusOK)
	const note = "The club &lt;told&gt; us."
	trail := app.get("/trail.html?id=stadium").expect(http.StatusOK, note, "Rovers staying put").body
	if strings.Contains(trail, "A mistake") || strings.Contains(trail, "shark") {
		t.Error("the trail holds an undone correction, or another claim")
	}
	app.get("/trail.html").expect(http.StatusNotFound)
	app.post("/correct?kind=prior&source=coastwire.example", "trust", "90").expect(http.StatusOK, "Its trust is now")
	r := app.get("/report.html").expect(http.StatusOK, "great white shark", ">Corrected<", note, "prior trust of coastwire.example")
	if !strings.HasPrefix(r.header.Get("Content-Disposition"), "attachment") {
		t.Error("the report is not a download, so the app's policy would strip its style")
	}
	app.post("/check", "text", "The mayor of Tarnmouth has resigned.", "download", "1").expect(http.StatusOK, `class="sentence no" href`, "<style>")
	body := app.get("/api/export").expect(http.StatusOK).body
	archive, err := zip.NewReader(strings.NewReader(body), int64(len(body)))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.HasSuffix(f.Name, "report.html") }) {
		t.Error("the archive has no report")
	}
}
