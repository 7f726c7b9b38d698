package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/export"
	"github.com/whosays-dev/whosays/internal/ingest"
	"github.com/whosays-dev/whosays/internal/report"
)

func entailCommand() *cobra.Command {
	var (
		read  readFlags
		model modelFlags
		raw   bool
	)
	cmd := &cobra.Command{
		Use:   "entail PAIRS",
		Short: "Say whether each piece of evidence supports or refutes its claim",
		Long: `Read a table with the columns claim and evidence, and print it as CSV with the
columns supports, refutes, neutral and stance added.

A hedge or a question takes no side, and a debunk refutes the rumour that it
quotes. A pair that is not in English is reported and left neutral.`,
		Example: `  whosays entail pairs.csv > stances.csv
  whosays entail pairs.csv --model lite
  whosays entail pairs.csv --raw --precision fp32`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var pairs []corpus.Pair
			added := []export.Column{
				{Name: "supports", Type: export.Number}, {Name: "refutes", Type: export.Number},
				{Name: "neutral", Type: export.Number}, {Name: "stance"},
			}
			out, err := readEcho(cmd, &read, args[0], []string{"claim", "evidence"}, added, func(t *ingest.Table) {
				pairs = append(pairs, pairOf(t))
			})
			if err != nil {
				return err
			}
			if err := read.checkColumns(); err != nil {
				return err
			}
			models := model.open()
			defer models.Close()
			entail := models.Entail
			if raw {
				entail = models.EntailRaw
			}
			scores, err := entail(cmd.Context(), pairs)
			if err != nil {
				return err
			}

			unread := map[string][]string{}
			err = out.print(func(row int) {
				s := scores[row]
				out.Number(s.Supports)
				out.Number(s.Refutes)
				out.Number(s.Neutral)
				out.Text(s.Stance().String())
				if s.NotChecked != "" {
					unread[s.NotChecked] = append(unread[s.NotChecked], "row "+strconv.Itoa(row+1))
				}
			})
			printLines(cmd.ErrOrStderr(), report.NotChecked("pair", unread))
			return err
		},
	}
	read.registerTexts(cmd)
	model.register(cmd)
	cmd.Flags().BoolVar(&raw, "raw", false, "print the checkpoint's own probabilities, without the stance reader")
	return cmd
}

func pairOf(t *ingest.Table) corpus.Pair {
	return corpus.Pair{Claim: t.Text("claim"), Evidence: t.Text("evidence")}
}
