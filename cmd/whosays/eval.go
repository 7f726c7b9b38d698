package main

import (
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays/internal/eval"
	"github.com/whosays-dev/whosays/internal/ingest"
)

func evalCommand() *cobra.Command {
	var (
		read                   readFlags
		truth, stances, format string
		least                  int
	)
	cmd := &cobra.Command{
		Use:   "eval RESULTS --truth FILE",
		Short: "Score a run's results against known answers",
		Long: `Score the verdicts in a results folder: accuracy, the plain majority's accuracy,
and how well the probabilities are calibrated. A tie that includes the answer
counts half, and so does a yes/no claim without evidence. Claims that the run was
given as gold are left out.

With --stances, also score source trust against the share of each source's
stances in that table that is right. Give stances that were recorded by others,
never ones that whosays read.`,
		Example: `  whosays eval out --truth truth.csv
  whosays eval out --truth truth.csv --stances assertions.csv --format json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opt, err := read.options()
			if err != nil {
				return err
			}
			verdicts, err := eval.ReadVerdicts(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			files := []ingest.File{{Path: truth, Kind: ingest.Gold}}
			if stances != "" {
				files = append(files, ingest.File{Path: stances, Kind: ingest.Assertions})
			}
			in, reports, err := ingest.Load(cmd.Context(), files, opt)
			if err != nil {
				return err
			}
			for _, report := range reports {
				read.note(cmd, report)
			}
			if err := read.checkColumns(); err != nil {
				return err
			}
			e := evaluation{claims: eval.Claims(verdicts, in.Gold), least: max(least, 1)}
			switch c := e.claims; {
			case c.Missing == len(in.Gold):
				return fmt.Errorf("no claim of %s is in %s: the two must use the same claim ids", truth, args[0])
			case c.Missing == c.Claims:
				return fmt.Errorf("every claim of %s was given to the run as gold: score on answers that it did not see", truth)
			}
			if stances != "" {
				sources, err := eval.ReadSources(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				e.sources = new(eval.Sources(sources, eval.Accuracies(&in.Assertions, in.Gold, least)))
			}
			if format == "json" {
				return printJSON(cmd.OutOrStdout(), e.record())
			}
			return e.print(cmd.OutOrStdout())
		},
	}
	read.register(cmd)
	formatFlag(cmd, &format)
	cmd.Flags().StringVar(&truth, "truth", "", "`FILE` of known answers: claim,value or claim_id,truth")
	cmd.Flags().StringVar(&stances, "stances", "", "`FILE` of assertions from which to take each source's true accuracy")
	cmd.Flags().IntVar(&least, "min-stances", 3, "score only sources with this many stances on claims with an answer")
	_ = cmd.MarkFlagRequired("truth")
	return cmd
}

// An evaluation is what eval prints.
type evaluation struct {
	claims  eval.ClaimScores
	sources *eval.SourceScores // nil without --stances
	least   int
}

// record returns the JSON form, in which an undefined score is null.
func (e evaluation) record() map[string]any {
	c := e.claims
	bins := []map[string]any{}
	for i, b := range c.Bins {
		if b.Claims > 0 {
			bins = append(bins, map[string]any{"from": float64(i) / 10, "claims": b.Claims, "probability": b.Probability, "accuracy": b.Accuracy})
		}
	}
	record := map[string]any{
		"claims": c.Claims, "pinned": c.Pinned, "missing": c.Missing, "ties": c.Ties, "no_evidence": c.NoEvidence,
		"accuracy": c.Accuracy, "majority_accuracy": c.Majority, "macro_f1": c.MacroF1, "brier": c.Brier, "ece": c.ECE,
		"sure": c.SureAnswers, "sure_wrong": c.SureWrong, "bins": bins,
	}
	if s := e.sources; s != nil {
		record["sources"], record["sources_missing"], record["pearson"], record["spearman"] = s.Sources, s.Missing, s.Pearson, s.Spearman
	}
	for name, value := range record {
		if x, ok := value.(float64); ok && math.IsNaN(x) {
			record[name] = nil
		}
	}
	return record
}

func (e evaluation) print(out io.Writer) error {
	c, w := e.claims, newTable(out)
	fmt.Fprintf(w, "Scored %s: %s, %s without evidence, %s not in the results. Left out as gold: %s.\n\n",
		plural(c.Claims, "claim"), plural(c.Ties, "tie"), commas(c.NoEvidence-c.Missing), commas(c.Missing), commas(c.Pinned))
	fmt.Fprintf(w, "Accuracy\t%.3f\nMajority's accuracy\t%.3f\n", c.Accuracy, c.Majority)
	if !math.IsNaN(c.MacroF1) {
		fmt.Fprintf(w, "Macro F1\t%.3f\n", c.MacroF1)
	}
	fmt.Fprintf(w, "Brier score\t%.3f\nCalibration error (ECE)\t%.3f\n", c.Brier, c.ECE)
	fmt.Fprintf(w, "Wrong at 99%% or more\t%s of %s\n", commas(c.SureWrong), commas(c.SureAnswers))
	fmt.Fprint(w, "\nProbability\tClaims\tMean\tRight\n")
	for i, b := range c.Bins {
		if b.Claims > 0 {
			fmt.Fprintf(w, "%d to %d%%\t%s\t%.3f\t%.3f\n", 10*i, 10*i+10, commas(b.Claims), b.Probability, b.Accuracy)
		}
	}
	if s := e.sources; s != nil {
		fmt.Fprintf(w, "\nScored %s with %d or more stances on those claims; %s more are not in the results.\n\n", plural(s.Sources, "source"), e.least, commas(s.Missing))
		if math.IsNaN(s.Pearson) {
			fmt.Fprintln(w, "The trust correlations are undefined: they need sources that differ in trust and in accuracy.")
		} else {
			fmt.Fprintf(w, "Trust Pearson\t%.3f\nTrust Spearman\t%.3f\n", s.Pearson, s.Spearman)
		}
	}
	return w.Flush()
}
