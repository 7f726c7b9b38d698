// Package writeup puts an analysis of ratings into words, tables and figures,
// once, for the terminal, the report and the web app to lay out.
package writeup

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/whosays-dev/whosays/study"
)

// A Section is one topic. Its strings are plain text, and may quote the input.
type Section struct {
	Title string
	// Verdict is set for a hypothesis.
	Verdict    string
	Paragraphs []string
	Tables     []Table
	Figures    []Figure
}

// A Table has a name for each row in its first column.
type Table struct {
	Caption string
	Header  []string
	Rows    [][]string
	// Prose marks a table of text, not of numbers.
	Prose bool
}

// Sections returns the write-up, in reading order.
func Sections(a *study.Analysis) []Section {
	sections := []Section{ratings(a), context(a), similarity(a), prediction(a)}
	if a.Shift != nil {
		sections = append(sections, shift(a.Shift))
	}
	return sections
}

func (s *Section) say(format string, args ...any) {
	s.Paragraphs = append(s.Paragraphs, fmt.Sprintf(format, args...))
}

func hypothesis(title string, test study.Test) Section {
	s := Section{Title: title, Verdict: test.Verdict}
	if test.Reason != "" {
		s.say("It cannot be tested here: %s.", test.Reason)
	}
	return s
}

func ratings(a *study.Analysis) Section {
	s, c := Section{Title: "The ratings", Figures: ratingFigures(a)}, a.Counts
	what := plural(c.Ratings, "rating") + " of " + plural(c.Sentences, "sentence")
	if c.Pages > 0 {
		what += " on " + plural(c.Pages, "page")
	}
	if c.Raters > 0 {
		what += ", by " + plural(c.Raters, "rater")
	}
	what += "."
	if c.Labels > 0 {
		what += " Class labels count as 5 (credible), 3 (neutral) and 1 (noncredible)."
	}
	if c.NotApplicable > 0 {
		what += fmt.Sprintf(` Left out as "not applicable": %s.`, plural(c.NotApplicable, "answer"))
	}
	if c.Repeated > 0 {
		what += fmt.Sprintf(" Averaged with the same rater's other rating of the sentence: %s.", plural(c.Repeated, "repeat"))
	}
	s.say("%s", what)

	switch g := a.Agreement; {
	case !g.Alpha.Value.Defined():
		s.say("Agreement (ordinal Krippendorff's alpha) is undefined: %s.", g.Undefined)
	case g.Undefined != "":
		s.say("Agreement (ordinal Krippendorff's alpha) is %s. Its interval is undefined: %s.", fine(g.Alpha.Value), g.Undefined)
	default:
		s.say("Agreement (ordinal Krippendorff's alpha) is %s, over %s with two ratings or more. Chance is 0 and full agreement 1.",
			within(g.Alpha, fine), plural(g.Sentences, "sentence"))
	}

	pairs := "The tests use " + plural(c.PairsCompared, "pair") + " of sentences"
	if c.PairsCompared < c.Pairs {
		pairs += " from different pages"
	}
	s.say("%s. Similarity runs from 0 to 5, by the %s measure. A pair's gap is the difference of its two mean ratings. Brackets hold 95%% intervals, resampled by %s.",
		pairs, a.Options.Measure, a.Options.Resample)
	if c.NotEnglish > 0 {
		s.say("Not in English: %s. Their similarities mean little unless --embedder names a multilingual model.", plural(c.NotEnglish, "sentence"))
	}
	return s
}

func context(a *study.Analysis) Section {
	c := a.Context
	s := hypothesis("Hypothesis 1: a sentence's credibility depends on its page", c.Test)
	if c.Pairs == 0 || a.Counts.Pages < 2 {
		return s
	}
	share := fmt.Sprintf("Of %s of equivalent sentences (similarity %v or more) on different pages, %s have a gap above 0.5.",
		plural(c.Pairs, "pair"), a.Options.Equivalent, within(c.Differ, percent))
	if c.Verdict != study.Untestable {
		share += fmt.Sprintf(" Disagreement among raters would give about %s alone.", percent(c.DifferByChance))
	}
	s.say("%s The paper found 35%% of 583 pairs.", share)
	if c.Verdict != study.Untestable {
		size := ""
		if c.Verdict == study.Supported {
			size = fmt.Sprintf(" That is a standard deviation of %.2f points.", math.Sqrt(float64(c.Variance.Value)))
		}
		if c.Variance.Value < 0 {
			size = " An estimate below zero means that they add none that shows."
		}
		s.say("Beyond that disagreement, the variance that pages add to a sentence's credibility is estimated at %s.%s", within(c.Variance, fine), size)
	}
	if m := c.MannWhitney; c.Verdict != study.Untestable {
		s.say("Mann-Whitney test of %s against the same with each pair's ratings dealt again between its pages: U = %.1f, p = %.3g. Tested one by one, the two pages' ratings differ at the 5%% level in %s of those pairs.",
			plural(m.Pairs, "gap"), m.U, m.P, percent(study.Number(m.Significant)/study.Number(m.Pairs)))
	}
	if len(c.Widest) > 0 {
		t := Table{Caption: "The equivalent sentences with the largest gaps", Header: []string{"Pair", "Mean", "Page", "Sentence"}, Prose: true}
		for i, p := range c.Widest {
			t.Rows = append(t.Rows,
				[]string{strconv.Itoa(i + 1), points(p.First.Credibility), p.First.Page, p.First.Text},
				[]string{"", points(p.Second.Credibility), p.Second.Page, p.Second.Text})
		}
		s.Tables = append(s.Tables, t)
	}
	return s
}

func similarity(a *study.Analysis) Section {
	m := a.Similarity
	s := hypothesis("Hypothesis 2: similar sentences have similar credibility", m.Test)
	if a.Counts.PairsCompared == 0 {
		return s
	}
	if m.Verdict != study.Untestable {
		direction, size := directed(m.Closer, "smaller", "larger")
		s.say("The mean gap of the %s (similarity %v or more) is %s than that of the others by %s points.",
			plural(m.Pairs, "similar pair"), a.Options.Similar, direction, within(size, points))
	}
	s.say("Over all pairs, the correlation of similarity with the gap is %s. The paper saw no dependence.", within(m.Pearson, fine))
	t := Table{Caption: "The gap by similarity band", Header: []string{"Similarity", "Pairs", "Mean gap", "Gap of 0.5 or less"}}
	for _, b := range m.Bands {
		row := []string{bandName(b.From), humanize.Comma(b.Pairs), "", ""}
		if b.Pairs > 0 {
			row[2], row[3] = within(b.Gap, points), percent(b.Same)
		}
		t.Rows = append(t.Rows, row)
	}
	s.Tables, s.Figures = []Table{t}, gapFigures(a)
	return s
}

func prediction(a *study.Analysis) Section {
	p := a.Prediction
	s := hypothesis("Hypothesis 3: a similar sentence predicts high or low credibility", p.Test)
	s.say("Highly credible (HC) is a mean of %s or more: %s. Highly non-credible (HNC) is a mean below %s: %s.",
		points(p.HCFrom), plural(p.HC, "sentence"), points(p.HNCBelow), plural(p.HNC, "sentence"))
	if p.HeldOut.Pairs == 0 {
		return s
	}
	held := "pages"
	if a.Counts.Pages < 2 {
		held = "sentences"
	}
	if p.Verdict != study.Untestable {
		direction, size := directed(p.Lift, "higher", "lower")
		s.say("On held-out %s, %s of the similar pairs lie in one class, and %s of the others do. The chance that a sentence is HC is %s by %s when a similar sentence is HC than when that one is HNC. The paper found 87%% of its similar pairs in one class.",
			held, percent(p.HeldOut.SameIfSimilar), percent(p.HeldOut.SameIfNot), direction, within(size, points))
	}
	if n := p.Nearest; n.Predicted > 0 {
		s.say("The nearest similar sentence gives a class to %s of the %s, and is right for %s. Always naming the commoner class is right for %s. Spearman's correlation of the two means is %s.",
			humanize.Comma(int64(n.Predicted)), plural(p.HC+p.HNC, "sentence"), within(n.Accuracy, percent), percent(n.Baseline), points(n.Spearman))
	}
	s.Tables = append(s.Tables, classTable("Fig. 7. Shares of", p.All))
	if p.HeldOut.Pairs < p.All.Pairs {
		s.Tables = append(s.Tables, classTable("The same on held-out pages:", p.HeldOut))
	}
	s.Figures = predictionFigures(a)
	return s
}

func classTable(lead string, t study.Table) Table {
	row := func(name string, r study.TableRow) []string {
		return []string{name, share(r.HCSimilar), share(r.HCNotSimilar), share(r.HNCSimilar), share(r.HNCNotSimilar)}
	}
	return Table{
		Caption: fmt.Sprintf("%s %s of HC and HNC sentences, %s of them similar", lead, plural(t.Pairs, "pair"), humanize.Comma(t.SimilarPairs)),
		Header:  []string{`First \ second`, "HC, similar", "HC, not similar", "HNC, similar", "HNC, not similar"},
		Rows:    [][]string{row("HC", t.FirstHC), row("HNC", t.FirstHNC)},
	}
}

func shift(m *study.Shift) Section {
	s := Section{Title: "From stage A to stage C", Figures: []Figure{shiftFigure(m)}}
	down, same := 0, m.Moves[len(m.Moves)/2]
	for _, n := range m.Moves[:len(m.Moves)/2] {
		down += n
	}
	s.say("Over %s to %s, a page's mean rating went from %s before its sentences were rated to %s after: a shift of %s. The rating fell in %d, stayed in %d and rose in %d; the mean size of a move is %s.",
		plural(m.Visits, "finished visit"), plural(m.Pages, "page"), points(m.Before), points(m.After), within(m.Change, points),
		down, same, m.Visits-down-same, within(m.Size, points))
	s.say("Spearman's correlation of a page's rating with the same rater's mean for its sentences is %s in stage A and %s in stage C. That of a sentence's credibility with its importance is %s.",
		points(m.SpearmanBefore), points(m.SpearmanAfter), points(m.SpearmanImportance))
	s.say("In %s of the visits the rater found something important missing from the sentences.", percent(m.Missing))
	return s
}

func bandName(from int) string { return fmt.Sprintf("%d to %d", from, from+1) }

func plural[N int | int64](n N, noun string) string {
	return english.Plural(int(n), noun, "")
}

// directed puts the sign of a difference into a word, and returns its size.
func directed(e study.Estimate, positive, negative string) (string, study.Estimate) {
	if e.Value < 0 {
		return negative, study.Estimate{Value: -e.Value, Low: -e.High, High: -e.Low}
	}
	return positive, e
}

func within(e study.Estimate, format func(study.Number) string) string {
	if !e.Low.Defined() {
		return format(e.Value)
	}
	return fmt.Sprintf("%s [%s, %s]", format(e.Value), format(e.Low), format(e.High))
}

func points(n study.Number) string  { return decimal(n, 2, "") }
func fine(n study.Number) string    { return decimal(n, 3, "") }
func percent(n study.Number) string { return decimal(100*n, 0, "%") }

// share has room for similar pairs, which can be one in a hundred thousand.
func share(n study.Number) string { return decimal(n, 6, "") }

func decimal(n study.Number, decimals int, unit string) string {
	if !n.Defined() {
		return "undefined"
	}
	s := strconv.FormatFloat(float64(n), 'f', decimals, 64)
	if strings.Trim(s, "-0.") == "" {
		s = strings.TrimPrefix(s, "-")
	}
	return s + unit
}
