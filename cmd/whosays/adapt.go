package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/ingest"
)

func adaptCommand() *cobra.Command {
	var (
		read        readFlags
		model       modelFlags
		out, format string
	)
	cmd := &cobra.Command{
		Use:   "adapt PAIRS --out DIR",
		Short: "Fit the stance reader to your own labelled pairs",
		Long: `Read a table with the columns claim, evidence and label (supports, refutes or
neutral), and write a folder that --model can name. A hundred pairs can help, and
a few thousand take minutes.

The accuracies come from five folds: every pair is judged by a reader that saw no
pair of its claim. The reader that is saved has then learned from all of them.`,
		Example: `  whosays adapt labelled.csv --out my-reader
  whosays run --claims claims.csv --documents articles/ --model my-reader`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var pairs []corpus.LabelledPair
			_, err := read.eachRow(cmd, args[0], []string{"claim", "evidence", "label|stance"}, func(t *ingest.Table) error {
				pairs = append(pairs, corpus.LabelledPair{Pair: pairOf(t), Stance: t.Stance("label")})
				return nil
			})
			if err != nil {
				return err
			}
			if err := read.checkColumns(); err != nil {
				return err
			}
			models := model.open()
			defer models.Close()
			report, err := models.Adapt(cmd.Context(), pairs, out)
			if err != nil {
				return err
			}
			w := cmd.OutOrStdout()
			if format == "json" {
				return printJSON(w, report)
			}
			fmt.Fprintf(w, "Learned from %s on %s.\n", plural(report.Pairs, "pair"), plural(report.Claims, "claim"))
			if report.Skipped > 0 {
				fmt.Fprintf(w, "Skipped %s that were blank or not in English.\n", plural(report.Skipped, "pair"))
			}
			fmt.Fprintf(w, "Accuracy on held-out claims: %.3f before, %.3f after.\n", report.Before, report.After)
			if !report.Changed {
				fmt.Fprintln(w, "No correction did better than the reader as it was, so it is saved unchanged.")
			}
			_, err = fmt.Fprintf(w, "Use it with --model %s\n", safe(out))
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "`folder` for the adapted reader")
	_ = cmd.MarkFlagRequired("out")
	read.registerTexts(cmd)
	model.register(cmd)
	formatFlag(cmd, &format)
	return cmd
}
