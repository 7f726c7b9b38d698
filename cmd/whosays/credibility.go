package main

import (
	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/export"
	"github.com/whosays-dev/whosays/internal/ingest"
)

const ratedUsage = "`FILE` of rated sentences: text with rating or label, and optionally source, rater and page"

func credibilityCommand() *cobra.Command {
	var (
		read    readFlags
		model   modelFlags
		rated   string
		explain bool
	)
	cmd := &cobra.Command{
		Use:   "credibility SENTENCES --rated FILE",
		Short: "Predict how credible readers would find each sentence",
		Long: `Read a table with the column text, and print it as CSV with the column
credibility added: the rating to expect, from 0 (the lowest) to 1 (the highest).

It learns from the rated sentences. Give the columns source and page if you have
them: the source's record and the rest of the page then count too.

This is what readers believe, which is not always what is true. Without a close
match it is a weak guess, fit for choosing what to read first.`,
		Example: `  whosays credibility sentences.csv --rated rated.csv
  whosays credibility sentences.csv --rated rated.csv --scale 0-10 --explain`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := oneStdin(args[0], rated); err != nil {
				return err
			}
			added := []export.Column{{Name: "credibility", Type: export.Number, Decimals: 4}}
			if explain {
				added = append(added, export.Column{Name: "match"}, export.Column{Name: "relation"},
					export.Column{Name: "similarity", Type: export.Number, Decimals: 2},
					export.Column{Name: "match_rating", Type: export.Number, Decimals: 2})
			}
			var sentences []whosays.Sentence
			columns := []string{"text|sentence", "source|domain|outlet?", "page|page_id|url|article_id?"}
			out, err := readEcho(cmd, &read, args[0], columns, added, func(t *ingest.Table) {
				sentences = append(sentences, whosays.Sentence{Text: t.Text("text"), Source: t.Text("source"), Page: t.Text("page")})
			})
			if err != nil {
				return err
			}
			ratings, err := readRatings(cmd, &read, rated)
			if err != nil {
				return err
			}
			if err := read.checkColumns(); err != nil {
				return err
			}
			models := model.open()
			defer models.Close()
			predictor, err := whosays.NewPredictor(cmd.Context(), models, ratings)
			if err != nil {
				return err
			}
			predictions, err := predictor.Predict(cmd.Context(), sentences)
			if err != nil {
				return err
			}

			unmatched := 0
			err = out.print(func(row int) {
				p := predictions[row]
				if out.Number(p.Credibility); explain {
					printMatch(out, p.Match)
				}
				if p.Match == nil || p.Match.Relation == whosays.Differs {
					unmatched++
				}
			})
			if err != nil {
				return err
			}
			if unmatched > 0 {
				cmd.PrintErrf("No rated sentence repeats or contradicts %s of the %s, so those are weak guesses.\n", commas(unmatched), plural(len(sentences), "sentence"))
			}
			return warnForeign(cmd, model, len(sentences), func(row int) []string { return []string{sentences[row].Text} })
		},
	}
	read.registerRatings(cmd)
	model.register(cmd)
	cmd.Flags().StringVar(&rated, "rated", "", ratedUsage)
	cmd.Flags().BoolVar(&explain, "explain", false, "add the closest rated sentence, how it relates, its similarity and its mean rating")
	_ = cmd.MarkFlagRequired("rated")
	return cmd
}

func printMatch(out *echo, m *whosays.KnownMatch) {
	if m == nil {
		for range 4 {
			out.Empty()
		}
		return
	}
	out.Text(out.shown(m.Text))
	out.Text(string(m.Relation))
	out.Number(m.Similarity)
	out.Number(m.Rated.Mean)
}

// readRatings loads a table of ratings, and says what in it is no rating.
func readRatings(cmd *cobra.Command, read *readFlags, path string) ([]corpus.Rating, error) {
	opt, err := read.options()
	if err != nil {
		return nil, err
	}
	ratings, report, err := whosays.LoadRatings(cmd.Context(), whosays.File{Path: path}, opt)
	if err != nil {
		return nil, err
	}
	read.note(cmd, report)
	declined := 0
	for _, r := range ratings {
		if r.NotApplicable {
			declined++
		}
	}
	if declined > 0 {
		cmd.PrintErrf("%s: left out %s of \"not applicable\"\n", safe(report.Path), plural(declined, "answer"))
	}
	return ratings, nil
}
