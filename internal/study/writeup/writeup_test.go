package writeup

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/study/analysis"
	"github.com/whosays-dev/whosays/study"
)

// flatten returns all that a reader would be shown.
func flatten(a *study.Analysis) string {
	var all strings.Builder
	for _, s := range Sections(a) {
		fmt.Fprintln(&all, s.Title, s.Verdict, s.Paragraphs, s.Tables)
		for _, f := range s.Figures {
			fmt.Fprintln(&all, f.SVG())
		}
	}
	return all.String()
}

func simulated(t *testing.T) *study.Analysis {
	t.Helper()
	sample, similarities, err := analysis.Simulation{Pages: 20, Meaning: 0.8}.Sample()
	if err != nil {
		t.Fatal(err)
	}
	a, err := analysis.Analyze(t.Context(), sample, similarities, study.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestHasEachOfThePapersFigures(t *testing.T) {
	a := simulated(t)
	a.Shift = analysis.AnalyzeShift([]analysis.Visit{{Page: "p", Before: 4, After: 2}, {Page: "p", Before: 3, After: 3}})
	shown := flatten(a)
	for _, want := range []string{
		"Fig. 2.", "Fig. 3.", "Fig. 4.", "Fig. 5.", "Fig. 6.", "Fig. 7.", "Fig. 8a.", "Fig. 8b.",
		"11,400 ratings of 600 sentences on 20 pages", "a shift of -1.00. The rating fell in 1, stayed in 1 and rose in 0",
	} {
		if !strings.Contains(shown, want) {
			t.Errorf("%q is not shown", want)
		}
	}
}

func TestADifferenceIsWordedByItsSign(t *testing.T) {
	a := simulated(t)
	a.Similarity.Closer = study.Estimate{Value: -0.13, Low: -0.3, High: 0.05}
	a.Prediction.Lift = study.Estimate{Value: -0.2, Low: -0.4, High: -0.1}
	shown := flatten(a)
	for _, want := range []string{"larger than that of the others by 0.13 [-0.05, 0.30] points", "is lower by 0.20 [0.10, 0.40] when"} {
		if !strings.Contains(shown, want) {
			t.Errorf("%q is not shown", want)
		}
	}
}

func TestScantRatingsShowNoNaN(t *testing.T) {
	rating := rapid.Custom(func(t *rapid.T) corpus.Rating {
		return corpus.Rating{
			Text: rapid.StringMatching(`[a-d]`).Draw(t, "text"), Page: rapid.StringMatching(`[p-u]?`).Draw(t, "page"),
			Score: float64(rapid.IntRange(1, 5).Draw(t, "score")),
		}
	})
	rapid.Check(t, func(rt *rapid.T) {
		sample, err := analysis.Gather(rapid.SliceOfN(rating, 1, 40).Draw(rt, "ratings"))
		if err != nil {
			rt.Fatal(err)
		}
		a, err := analysis.Analyze(t.Context(), sample, func(int, [][]float32) {}, study.Options{})
		if err != nil {
			rt.Fatal(err)
		}
		if shown := flatten(a); strings.Contains(shown, "NaN") || strings.Contains(shown, "Inf") || strings.Contains(shown, "%!") {
			rt.Fatal(shown)
		}
	})
}
