package web

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/browsertest"
	"github.com/whosays-dev/whosays/study"
)

const honeyPage = `# Honey for a night cough

Honey soothes a night cough in children as well as syrup does. A [trial](https://example.org/trial) gave honey to 300 children before bed.

## Who should not have it

Is it safe for babies? Honey can cause botulism in a baby, so wait for the first birthday. Buy raw honey at www.example.org/shop to cure asthma for good.`

func TestStudyFromPagesToAnalysisInABrowser(t *testing.T) {
	app, b := newApp(t), browsertest.New(t)
	b.Open(app.URL + "/study")
	b.Review("study-empty")
	b.Paste("#paste [name=text]", honeyPage)
	b.Paste("#paste [name=source]", "hidden-source.example")
	b.Follow("#paste button")
	b.Review("study-pick")
	b.Click(`[name=key][value="3"]`)
	b.WaitText("output", "3")
	b.Follow("[value=open]")
	b.Paste("#invite [name=names]", "p01\n\np02")
	b.Follow("#invite button")
	link := b.Eval(`document.querySelector(".link input").value`)

	untouched := func(name string) {
		t.Helper()
		if b.Eval(`document.querySelectorAll(":checked, nav, article a").length`) != "0" {
			t.Errorf("%s has a slider with a value, or a link that a rater should not have", name)
		}
		if html := b.Eval("document.documentElement.outerHTML"); strings.Contains(html, "example") {
			t.Errorf("%s shows a link or the source:\n%s", name, html)
		}
		b.Review(name)
	}
	b.Open(link)
	untouched("rate-start")
	b.Follow(".task button")
	untouched("rate-a")
	b.Click(".task button")
	if b.Eval(`document.querySelector("[name=credibility]").validity.valueMissing`) != "true" {
		t.Fatal("stage A went on without a rating")
	}
	b.Click(`[name=credibility][value="4"]`)
	b.Follow(".task button")

	// The first sentence by keyboard alone: an arrow moves on from the first stop.
	b.WaitText(".asked", "Honey soothes")
	untouched("rate-b")
	b.Wait(`document.activeElement.matches(".asked")`)
	b.Do(chromedp.KeyEvent(kb.Tab + strings.Repeat(kb.ArrowRight, 4) + kb.Tab + " " + kb.Enter))
	b.WaitText(".asked", "botulism")

	// The rater leaves, comes back on a phone, and changes an answer.
	b.Open("about:blank")
	b.Do(chromedp.EmulateViewport(375, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.Open(link)
	b.WaitText(".place", "Sentence 2 of 3")
	b.Follow(".task a")
	if got := b.Eval(`[...document.querySelectorAll(":checked")].map(e => e.value)`); got != "5,1" {
		t.Errorf("the keys gave %s, want 5,1", got)
	}
	rate := func(credibility, importance, next string) {
		t.Helper()
		b.Click(fmt.Sprintf(`label:has([name=credibility][value=%q]) span`, credibility))
		b.Click(fmt.Sprintf(`[name=importance][value=%q]`, importance))
		if next == "botulism" {
			b.Review("rate-b-chosen")
		}
		b.Follow(".task button")
		b.WaitText("form", next)
	}
	rate("5", "4", "botulism")
	rate("na", "2", "cure asthma")
	rate("1", "5", "anything important")
	untouched("rate-missing")
	b.Click(`[name=missing][value=true]`)
	b.Type("[name=comment]", "the dose")
	b.Follow(".task button")
	untouched("rate-c")
	b.Click(`[name=credibility][value="2"]`)
	b.Follow(".task button")
	b.WaitText(".notice", "no more pages")
	b.Review("rate-done")

	app.get("/study/export/ratings.csv").expect(http.StatusOK,
		"syrup does.,5,p01,1. Honey for a night cough,hidden-source.example,2,4", `birthday.",not applicable,p01,`, "for good.,1,p01,")
	app.get("/study/export/visits.csv").expect(http.StatusOK, ",p01,4,2,true,the dose,")
	b.Open(app.URL + "/study")
	b.WaitText("#pages", "1 of 19")
	b.Review("study")
	b.Follow("#pages th a")
	b.WaitText("main", "the dose")
	b.Review("study-page")
	// A workspace that is read by the lite model must not fetch an embedder unasked.
	b.Open(app.URL + "/study")
	b.Follow(`form[action="/study/analysis"] button`)
	b.WaitText("main", "by the wordnet measure")
	b.WaitText("main", "a shift of -2.00")
	b.Review("study-analysis")
}

func TestStudyShowsMarkupAsText(t *testing.T) {
	const m = browsertest.Markup
	app, b, ctx := newApp(t), browsertest.New(t), t.Context()
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s := app.ws.Study()
	must(nil, s.Configure(ctx, study.Settings{Title: m, Instructions: m, Target: 1}))
	// One sentence on two pages, rated far apart, is quoted by the analysis.
	must(s.AddPages(ctx, []corpus.Document{
		{Title: m, Source: m, URL: "javascript:window.injected=1", Text: m}, {Title: m, Text: m},
	}, study.AddOptions{Open: true}))
	raters, err := s.AddRaters(ctx, []string{m}, 0)
	must(nil, err)
	shows := func(path string) {
		t.Helper()
		b.Open(app.URL + path)
		b.Review("study-markup")
		if !strings.Contains(b.Text("main"), m) {
			t.Errorf("%s does not show the text as typed:\n%s", path, b.Text("main"))
		}
	}
	shows("/study/page?id=1")
	shows(raters[0].Path())
	for _, rating := range []int{1, 5} {
		task, err := s.NextPage(ctx, raters[0].Token)
		must(nil, err)
		for _, step := range []study.Answer{{Step: "A"}, {Step: "B"}, {Step: "missing"}, {Step: "C"}} {
			if rating == 1 {
				shows(raters[0].Path())
			}
			must(nil, s.Answer(ctx, raters[0].Token, study.Answer{
				Page: task.Page, Step: step.Step, Position: 1, Credibility: rating, Importance: 1, Missing: new(true), Comment: m,
			}))
		}
	}
	for _, path := range []string{"/study", "/study/page?id=1", "/study/analysis?measure=wordnet"} {
		shows(path)
	}
	saved := filepath.Join(t.TempDir(), "analysis.html")
	must(nil, os.WriteFile(saved, []byte(app.get("/study/export/analysis.html?measure=wordnet").expect(http.StatusOK).body), 0o600))
	b.Open("file://" + saved)
	b.WaitText("main", m)
	b.Review("study-markup")
}

func TestStudyFormsRefuseBadInput(t *testing.T) {
	app := newApp(t)
	app.post("/study/paste", "text", " \n").expect(http.StatusUnprocessableEntity)
	app.post("/study/paste", "text", honeyPage).expect(http.StatusOK, "Save and open")
	app.post("/study/paste", "text", honeyPage).expect(http.StatusOK, "The study already had 1")
	app.post("/study/page?id=1", "picking", "", "do", "open").expect(http.StatusUnprocessableEntity, "at least one key sentence")
	app.post("/study/settings", "title", "T", "target", "many").expect(http.StatusUnprocessableEntity, "whole number for target")
	app.post("/study/raters", "count", "5000").expect(http.StatusUnprocessableEntity)
	app.get("/study/page?id=7").expect(http.StatusNotFound)
	app.get("/study/analysis").expect(http.StatusUnprocessableEntity, "no ratings yet")

	app.post("/study/raters", "count", "1")
	_, link, _ := strings.Cut(strings.TrimSpace(app.get("/study/export/links.csv").body), ","+app.URL)
	app.post(link+"/next").expect(http.StatusOK, "No page is waiting")
	app.post("/study/page?id=1", "do", "open")
	app.post(link+"/next").expect(http.StatusOK, "How credible is this page?")
	app.post(link, "page", "1", "step", "A").expect(http.StatusUnprocessableEntity, "from 1 to 5", "How credible is this page?")
	app.post(link, "page", "1", "step", "A", "credibility", "3").expect(http.StatusOK, "Sentence 1 of 4")
	app.post(link, "page", "1", "step", "A", "credibility", "5").expect(http.StatusConflict, "not saved", "Sentence 1 of 4")
	app.get(link+"?sentence=3").expect(http.StatusOK, "Sentence 1 of 4")

	app.post("/study/rater?id=1", "do", "remove").expect(http.StatusConflict)
	app.post("/study/rater?id=1", "do", "revoke").expect(http.StatusOK, "revoked")
	if refused := app.get(link).expect(http.StatusNotFound, "ask the researcher"); strings.Contains(refused.body, "<nav") {
		t.Error("a dead link shows the app's navigation")
	}
}

func TestStudyUploadTakesPagesAndTables(t *testing.T) {
	var body strings.Builder
	for name, content := range map[string]string{
		"honey.md":  honeyPage,
		"pages.csv": "source,title,text\na.example,Zinc,Zinc shortens a cold by two days.\na.example,Zinc,Zinc shortens a cold by two days.\n",
	} {
		fmt.Fprintf(&body, "--x\r\nContent-Disposition: form-data; name=files; filename=%s\r\n\r\n%s\r\n", name, content)
	}
	newApp(t).request(http.MethodPost, "/study/upload", "multipart/form-data; boundary=x", strings.NewReader(body.String()+"--x--\r\n")).
		expect(http.StatusOK, "Added 2 pages", "repeated: 1", "Zinc", "Honey for a night cough")
}
