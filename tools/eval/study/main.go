// Command study measures the analysis of ratings: how often it finds effects that
// were planted in simulated ratings, and ones that were not, and what it says of
// two public sets of ratings.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/study/analysis"
	"github.com/whosays-dev/whosays/internal/study/writeup"
	"github.com/whosays-dev/whosays/study"
)

func main() {
	data := flag.String("data", "data", "the folder that holds text/; empty for the simulations alone")
	runs := flag.Int("runs", 100, "simulated studies of each kind")
	flag.Parse()
	if err := simulate(context.Background(), *runs); err != nil {
		log.Fatal(err)
	}
	if *data != "" {
		if err := public(context.Background(), *data); err != nil {
			log.Fatal(err)
		}
	}
}

func simulate(ctx context.Context, runs int) error {
	if runs < 1 {
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Supported, of %d simulated studies\n", runs)
	fmt.Fprintln(table, "pages\tratings\tmeaning\tcontext\tH1\tH2\tH3\tMann-Whitney p<0.05\tgap>0.5\tby chance\talpha covered")
	for kind, m := range []analysis.Simulation{
		{Pages: 150, Ratings: 19},
		{Pages: 150, Ratings: 19, Meaning: 0.5},
		{Pages: 150, Ratings: 19, Context: 0.3},
		{Pages: 150, Ratings: 19, Meaning: 0.5, Context: 0.3},
		{Pages: 150, Ratings: 19, Meaning: 0.1, Context: 0.15},
		{Pages: 20, Ratings: 5},
		{Pages: 20, Ratings: 5, Meaning: 0.5},
		{Pages: 20, Ratings: 5, Context: 0.6},
	} {
		var (
			supported             [3]int
			significant, covered  int
			differ, chance, alpha float64
			alphas                []study.Estimate
		)
		for run := range runs {
			m.Seed = uint64(1 + kind*runs + run)
			sample, similarities, err := m.Sample()
			if err != nil {
				return err
			}
			a, err := analysis.Analyze(ctx, sample, similarities, study.Options{Classes: study.EqualClasses})
			if err != nil {
				return err
			}
			for h, verdict := range []string{a.Context.Verdict, a.Similarity.Verdict, a.Prediction.Verdict} {
				if verdict == study.Supported {
					supported[h]++
				}
			}
			if a.Context.MannWhitney.P < 0.05 {
				significant++
			}
			differ, chance = differ+float64(a.Context.Differ.Value), chance+float64(a.Context.DifferByChance)
			alphas, alpha = append(alphas, a.Agreement.Alpha), alpha+float64(a.Agreement.Alpha.Value)
		}
		// The mean over the runs stands for alpha's true value.
		n := float64(runs)
		for _, e := range alphas {
			if float64(e.Low) <= alpha/n && alpha/n <= float64(e.High) {
				covered++
			}
		}
		fmt.Fprintf(table, "%d\t%d\t%v\t%v\t%d\t%d\t%d\t%d\t%v%%\t%v%%\t%d\n", m.Pages, m.Ratings, m.Meaning, m.Context,
			supported[0], supported[1], supported[2], significant, math.Round(100*differ/n), math.Round(100*chance/n), covered)
	}
	return table.Flush()
}

func public(ctx context.Context, data string) error {
	models := whosays.NewModels(whosays.ModelOptions{})
	defer models.Close()
	for _, name := range []string{"medical-credibility/sentences.csv", "crowd-truthfulness/rated.csv"} {
		ratings, _, err := whosays.LoadRatings(ctx, whosays.File{Path: filepath.Join(data, "text", name)}, whosays.LoadOptions{})
		if err != nil {
			return err
		}
		for _, measure := range []string{"embedding", "wordnet"} {
			a, err := models.AnalyzeRatings(ctx, ratings, study.Options{Measure: measure})
			if err != nil {
				return err
			}
			fmt.Printf("\n%s, by %s\n", name, measure)
			for _, s := range writeup.Sections(a) {
				fmt.Printf("  %s [%s]\n", s.Title, s.Verdict)
				for _, p := range s.Paragraphs {
					fmt.Println("   ", p)
				}
			}
		}
	}
	return nil
}
