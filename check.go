package whosays

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/credibility"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/ingest"
	"github.com/whosays-dev/whosays/internal/text"
)

type (
	// A Page is text to be checked. Only its Text is needed.
	Page = ingest.Page
	// A Span is a range of bytes in a Page's Text.
	Span = ingest.Span
)

// LoadPage reads HTML, Markdown or plain text. Of HTML it keeps the article.
func LoadPage(ctx context.Context, f File, opt LoadOptions) (*Page, error) {
	return ingest.ReadPage(ctx, f, opt)
}

// Known is what pages are checked against.
type Known struct {
	Claims  []JudgedClaim
	Ratings []corpus.Rating
	// EqualClasses calls the top third of the rated sentences credible and the
	// bottom third not. Otherwise the bounds are mean ratings of 4.2 and 3.1.
	EqualClasses bool
}

// A Checker marks pages with what is known. It is built once, and is safe for
// concurrent use.
type Checker struct {
	models            *Models
	claims            []JudgedClaim
	rated             []credibility.Rated
	thresholds        credibility.Thresholds
	byClaim, byRating *credibility.Index
}

// NewChecker indexes what is known. The models must stay open while it is used.
func NewChecker(ctx context.Context, models *Models, known Known) (*Checker, error) {
	c := &Checker{models: models, claims: slices.Clone(known.Claims), thresholds: credibility.PaperThresholds()}
	slices.SortFunc(c.claims, func(a, b JudgedClaim) int { return cmp.Compare(a.ID, b.ID) })
	statements := make([]credibility.Statement, len(c.claims))
	for i, claim := range c.claims {
		if !(0 <= claim.Truth && claim.Truth <= 1) {
			return nil, fault.Invalid.Errorf("claim %q has the truth %v; give a probability from 0 to 1", claim.ID, claim.Truth)
		}
		statements[i].Text = claim.Text
	}
	var err error
	if c.rated, err = credibility.Gather(ctx, known.Ratings); err != nil {
		return nil, err
	}
	if known.EqualClasses {
		var means []float64
		for _, r := range c.rated {
			if !r.Labelled {
				means = append(means, r.Ratings.Mean())
			}
		}
		c.thresholds = credibility.EqualThresholds(means)
	}
	if c.byClaim, err = credibility.NewIndex(ctx, statements, models.embedder()); err != nil {
		return nil, err
	}
	if c.byRating, err = credibility.NewIndex(ctx, credibility.Statements(c.rated), models.embedder()); err != nil {
		return nil, err
	}
	return c, nil
}

// Check marks each sentence of a page. A sentence's mark does not depend on the
// rest of the page.
func (c *Checker) Check(ctx context.Context, page *Page) (*CheckedPage, error) {
	out := &CheckedPage{
		Title: page.Title, URL: page.URL, Source: page.Source, Text: page.Text,
		Sentences: c.split(page), Claims: len(c.claims), Rated: len(c.rated),
	}
	var (
		open  []*CheckedSentence
		texts []string
	)
	for i, s := range out.Sentences {
		if s.Mark != Skipped {
			open, texts = append(open, &out.Sentences[i]), append(texts, s.Text)
		}
	}
	judge, err := c.models.judge(ctx)
	if err != nil {
		return nil, err
	}
	vectors, err := c.models.embedder().Vectors(ctx, texts)
	if err != nil {
		return nil, err
	}
	claims, err := c.byClaim.Relate(ctx, judge, texts, vectors, credibility.RoughlyEquivalent)
	if err != nil {
		return nil, err
	}
	rated, err := c.byRating.Relate(ctx, judge, texts, vectors, credibility.RoughlyEquivalent)
	if err != nil {
		return nil, err
	}
	for i, s := range open {
		var found []finding
		for _, m := range claims[i] {
			found = append(found, claimFinding(m, c.claims[m.Entry]))
		}
		for _, m := range rated[i] {
			found = append(found, ratedFinding(m, c.rated[m.Entry], c.thresholds))
		}
		s.decide(found)
	}
	out.Summary = coverage(out.Sentences)
	return out, nil
}

func (m *Models) judge(ctx context.Context) (judge credibility.Judge, err error) {
	if judge.Reader, err = m.reader(ctx); err == nil && !m.Lite() {
		judge.Models, err = m.scorer(ctx)
	}
	return judge, err
}

func (c *Checker) holds(s string) bool { return c.byClaim.Holds(s) || c.byRating.Holds(s) }

// split returns a page's sentences, with those that state nothing marked Skipped.
func (c *Checker) split(page *Page) []CheckedSentence {
	// A known statement may be several sentences long.
	const longest = 6
	spans, headings := text.Sentences(page.Text), page.Headings
	sentences := make([]CheckedSentence, 0, len(spans))
	var last CheckedSentence
	for i := 0; i < len(spans); i++ {
		span := spans[i]
		for len(headings) > 0 && headings[0].End <= span.Start {
			headings = headings[1:]
		}
		heading := len(headings) > 0 && headings[0].Start <= span.Start
		for j := min(i+longest, len(spans)) - 1; j > i && !heading; j-- {
			if whole := page.Text[span.Start:spans[j].End]; !strings.Contains(whole, "\n\n") && c.holds(whole) {
				span.End, i = spans[j].End, j
			}
		}
		s := CheckedSentence{Start: span.Start, End: span.End, Text: span.In(page.Text)}
		s.CharStart = last.CharEnd + utf8.RuneCountInString(page.Text[last.End:s.Start])
		s.CharEnd = s.CharStart + utf8.RuneCountInString(s.Text)
		known := c.holds(s.Text)
		s.Heading = heading || len(page.Headings) == 0 && !known && text.IsHeading(page.Text, spans, i)
		switch {
		case s.Heading:
			s.Mark, s.Reason = Skipped, "A heading is not checked."
		case text.LastMark(strings.TrimRight(s.Text, "!")) == '?':
			s.Mark, s.Reason = Skipped, "A question is not checked."
		case len(text.Words(s.Text)) == 0:
			s.Mark, s.Reason = Skipped, "There are no words to check."
		case !known && !text.IsEnglish(s.Text):
			s.Mark, s.Reason = Skipped, "Only English is checked, and this is "+text.Language(s.Text)+"."
		}
		sentences, last = append(sentences, s), s
	}
	return sentences
}

func coverage(sentences []CheckedSentence) Coverage {
	counts := map[Mark]int{}
	for _, s := range sentences {
		counts[s.Mark]++
	}
	marked := counts[Credible] + counts[NotCredible] + counts[Disputed]
	return Coverage{
		Sentences: len(sentences), Credible: counts[Credible], NotCredible: counts[NotCredible], Disputed: counts[Disputed],
		NoMatch: counts[NoMatch], Skipped: counts[Skipped], Covered: float64(marked) / float64(max(marked+counts[NoMatch], 1)),
	}
}
