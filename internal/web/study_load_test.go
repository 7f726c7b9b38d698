package web

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/study"
)

// A crowd is clients that use an app as fast as it answers.
type crowd struct {
	*app
	client *http.Client
	hidden *regexp.Regexp

	mu           sync.Mutex
	milliseconds []float64
	failures     int
	acknowledged map[[3]string]float64 // by rater, page and sentence
}

// send returns the page that a form leads to, or that an address shows.
func (c *crowd) send(path string, form url.Values) (body string, ok bool) {
	method, start := http.MethodPost, time.Now()
	if form == nil {
		method = http.MethodGet
	}
	r, _ := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, strings.NewReader(form.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	var text []byte
	response, err := c.client.Do(r)
	if err == nil {
		defer response.Body.Close()
		text, err = io.ReadAll(response.Body)
	}
	ok = err == nil && response.StatusCode == http.StatusOK
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.milliseconds = append(c.milliseconds, time.Since(start).Seconds()*1000); !ok {
		c.failures++
		c.t.Errorf("%s %s: %v %.300s", method, path, err, text)
	}
	return string(text), ok
}

// rate fills in whatever form the rater is shown, until the deadline.
func (c *crowd) rate(r study.Rater, deadline time.Time) {
	for page, ok := c.send(r.Path(), nil); ok && time.Now().Before(deadline); {
		score := 1 + rand.IntN(5)
		form := url.Values{"credibility": {strconv.Itoa(score)}, "importance": {"3"}, "missing": {"false"}}
		for _, field := range c.hidden.FindAllStringSubmatch(page, -1) {
			form.Set(field[1], field[2])
		}
		if !form.Has("step") {
			page, ok = c.send(r.Path()+"/next", form)
		} else if page, ok = c.send(r.Path(), form); ok && form.Get("step") == "B" {
			c.mu.Lock()
			c.acknowledged[[3]string{r.Name, form.Get("page"), form.Get("position")}] = float64(score)
			c.mu.Unlock()
		}
	}
}

// runCrowd has 45 raters answer without pause on a study of the paper's size,
// while four readers browse and an editor's corrections refit the workspace. It
// fails on any reply but success, and on any acknowledged rating that is not kept.
func runCrowd(t testing.TB, d time.Duration) *crowd {
	c := &crowd{
		app: newApp(t), client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 50}},
		hidden: regexp.MustCompile(`type="hidden" name="(\w+)" value="(\w+)"`), acknowledged: map[[3]string]float64{},
	}
	defer c.client.CloseIdleConnections()
	c.addDemo()
	documents := make([]corpus.Document, 150)
	for p := range documents {
		for position := 1; position <= 60; position++ {
			documents[p].Text += fmt.Sprintf("Remedy %d helped %d patients with a stubborn winter cough, the makers say. ", p+1, position)
		}
	}
	s := c.ws.Study()
	if _, err := s.AddPages(t.Context(), documents, study.AddOptions{Open: true}); err != nil {
		t.Fatal(err)
	}
	raters, err := s.AddRaters(t.Context(), nil, 45)
	if err != nil {
		t.Fatal(err)
	}

	var clients sync.WaitGroup
	deadline := time.Now().Add(d)
	for _, r := range raters {
		clients.Go(func() { c.rate(r, deadline) })
	}
	for _, path := range []string{"/", "/sources", "/study", "/api/study/pages/1", "/correct?kind=pin&claim=water"} {
		clients.Go(func() {
			for i := 0; time.Now().Before(deadline); i++ {
				var form url.Values
				if strings.HasPrefix(path, "/correct") {
					form = url.Values{"value": {strconv.FormatBool(i%2 == 0)}}
				}
				c.send(path, form)
			}
		})
	}
	clients.Wait()

	kept, err := s.Ratings(t.Context())
	if err != nil || len(kept) != len(c.acknowledged) {
		t.Fatalf("%d ratings were acknowledged and %d kept: %v", len(c.acknowledged), len(kept), err)
	}
	for _, r := range kept {
		words := strings.Fields(r.Text)
		if want := c.acknowledged[[3]string{r.Rater, words[1], words[3]}]; r.Score != want {
			t.Errorf("kept %+v, but acknowledged %v", r, want)
		}
	}
	return c
}

func BenchmarkFiftyClientsForAMinute(b *testing.B) {
	for b.Loop() {
		c := runCrowd(b, time.Minute)
		slices.Sort(c.milliseconds)
		b.ReportMetric(float64(len(c.acknowledged)), "ratings")
		b.ReportMetric(float64(len(c.milliseconds)), "requests")
		b.ReportMetric(float64(c.failures), "failures")
		b.ReportMetric(c.milliseconds[len(c.milliseconds)/2], "p50-ms")
		b.ReportMetric(c.milliseconds[len(c.milliseconds)*95/100], "p95-ms")
	}
}
