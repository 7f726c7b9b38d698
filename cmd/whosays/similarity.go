package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/credibility"
	"github.com/whosays-dev/whosays/internal/export"
	"github.com/whosays-dev/whosays/internal/ingest"
	"github.com/whosays-dev/whosays/internal/parallel"
	"github.com/whosays-dev/whosays/internal/text"
)

func similarityCommand() *cobra.Command {
	var (
		read    readFlags
		model   modelFlags
		measure string
		explain bool
	)
	cmd := &cobra.Command{
		Use:   "similarity PAIRS",
		Short: "Rate how alike two sentences are, from 0 to 5",
		Long: `Read a table with the columns sentence1 and sentence2, and print it as CSV with
the column similarity added, on SemEval's scale:

  5 the same meaning      3 roughly the same      1 the same topic
  4 minor details differ  2 some details shared   0 different topics

Similar is not the same as agreeing: a sentence and its denial score about 4.
Use entail to tell them apart.`,
		Example: `  whosays similarity pairs.csv
  whosays similarity pairs.csv --measure wordnet --explain`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			added := []export.Column{{Name: "similarity", Type: export.Number, Decimals: 4}}
			if explain {
				if measure != whosays.ByWordNet {
					return errors.New("--explain shows the words behind --measure wordnet: give both")
				}
				added = append(added, export.Column{Name: "shared"})
			}
			var pairs [][2]string
			columns := []string{"sentence1|text1|sentence_a|s1", "sentence2|text2|sentence_b|s2"}
			out, err := readEcho(cmd, &read, args[0], columns, added, func(t *ingest.Table) {
				pairs = append(pairs, [2]string{t.Text("sentence1"), t.Text("sentence2")})
			})
			if err != nil {
				return err
			}
			if err := read.checkColumns(); err != nil {
				return err
			}
			models := model.open()
			defer models.Close()
			values, err := models.Similarity(cmd.Context(), pairs, measure)
			if err != nil {
				return err
			}
			err = out.print(func(row int) {
				if out.Number(values[row]); explain {
					out.Text(out.shown(linkList(credibility.Explain(pairs[row][0], pairs[row][1]))))
				}
			})
			if err != nil {
				return err
			}
			return warnForeign(cmd, model, len(pairs), func(row int) []string { return pairs[row][:] })
		},
	}
	read.registerTexts(cmd)
	model.register(cmd)
	optionalChoiceFlag(cmd, &measure, "measure", "how to compare (default embedding, or wordnet with --model lite)", whosays.ByEmbedding, whosays.ByWordNet)
	cmd.Flags().BoolVar(&explain, "explain", false, "add the column shared: the words and hypernyms that --measure wordnet matched")
	return cmd
}

// linkList writes "ran=runs; dog~wolf (canine)".
func linkList(links []credibility.Link) string {
	parts := make([]string, len(links))
	for i, l := range links {
		switch {
		case l.Meaning != "":
			parts[i] = l.First + "~" + l.Second + " (" + l.Meaning + ")"
		case strings.EqualFold(l.First, l.Second):
			parts[i] = l.First
		default:
			parts[i] = l.First + "=" + l.Second
		}
	}
	return strings.Join(parts, "; ")
}

// warnForeign names the rows that are not in English. An embedder of the user's
// choice may well read them.
func warnForeign(cmd *cobra.Command, model modelFlags, rows int, texts func(row int) []string) error {
	if model.Embedder != "" {
		return nil
	}
	foreign := make([]bool, rows)
	err := parallel.For(cmd.Context(), rows, func(row int) {
		for _, s := range texts(row) {
			foreign[row] = foreign[row] || !text.IsEnglish(s)
		}
	})
	var names []string
	for row, is := range foreign {
		if is {
			names = append(names, strconv.Itoa(row+1))
		}
	}
	if len(names) > 0 {
		cmd.PrintErrf("Not reliable: %s that the model may not read, as it knows only English: %s.\n", plural(len(names), "row"), some(names))
	}
	return err
}
