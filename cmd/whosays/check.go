package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/report"
)

// knownFlags name what a page is checked against.
type knownFlags struct {
	db, rated, results, classes string
}

func checkCommand() *cobra.Command {
	var (
		read   readFlags
		model  modelFlags
		from   knownFlags
		format string
	)
	cmd := &cobra.Command{
		Use:   "check PAGE",
		Short: "Mark each sentence of a page with what is already known",
		Long: `Read text, Markdown or HTML from a file, standard input (-) or a URL, and mark
each sentence credible, not credible, disputed or no close match. Headings and
questions are skipped.

A mark rests on the verdicts of a run, imported fact-checks included, or on
readers' ratings. It says which, and shows the match. Most sentences of most
pages have no close match, which says nothing for or against them.`,
		Example: `  whosays check article.md --results out
  whosays check https://news.example/story --rated rated.csv --format html > marked.html`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if err := oneStdin(args[0], from.rated); err != nil {
				return err
			}
			var known whosays.Known
			models := model.open()
			defer models.Close()
			if from.db != "" {
				ws, err := whosays.OpenWorkspace(ctx, from.db, whosays.WorkspaceOptions{Models: model.ModelOptions})
				if err != nil {
					return err
				}
				defer ws.Close()
				if known, err = ws.Known(ctx); err != nil {
					return err
				}
				if models, err = ws.Models(ctx); err != nil {
					return err
				}
			}
			known, err := from.load(cmd, &read, known)
			if err != nil {
				return err
			}
			if err := read.checkColumns(); err != nil {
				return err
			}
			opt, err := read.options()
			if err != nil {
				return err
			}
			page, err := openPage(ctx, args[0], opt)
			if err != nil {
				return err
			}
			if page.Text == "" {
				return errors.New("the page has no text: check the file, or if a script fills the page in, save it from a browser")
			}
			checker, err := whosays.NewChecker(ctx, models, known)
			if err != nil {
				return err
			}
			checked, err := checker.Check(ctx, page)
			if err != nil {
				return err
			}
			switch format {
			case "json":
				return printJSON(cmd.OutOrStdout(), checked)
			case "html":
				return report.Page(cmd.OutOrStdout(), checked)
			}
			return printChecked(cmd.OutOrStdout(), checked)
		},
	}
	read.registerRatings(cmd)
	model.register(cmd)
	cmd.Flags().StringVar(&from.rated, "rated", "", ratedUsage)
	cmd.Flags().StringVar(&from.results, "results", "", "`DIR` that run --out wrote")
	cmd.Flags().StringVar(&from.db, "db", "", "workspace `FILE`: its verdicts, and the ratings of its study")
	cmd.MarkFlagsOneRequired("db", "rated", "results")
	choiceFlag(cmd, &from.classes, "classes", "credible is a mean rating from 4.2 and not credible one below 3.1, or each is a third of the sentences", "paper", "equal")
	formatFlag(cmd, &format, "html")
	return cmd
}

// load adds what the files say to known.
func (f knownFlags) load(cmd *cobra.Command, read *readFlags, known whosays.Known) (whosays.Known, error) {
	known.EqualClasses = f.classes == "equal"
	if f.results != "" {
		claims, others, err := whosays.LoadJudgedClaims(cmd.Context(), f.results)
		if err != nil {
			return known, err
		}
		known.Claims = append(known.Claims, claims...)
		if others > 0 {
			cmd.PrintErrf("%s: left out %s with no text, or with a value other than true or false\n", safe(f.results), plural(others, "claim"))
		}
	}
	if f.rated != "" {
		ratings, err := readRatings(cmd, read, f.rated)
		if err != nil {
			return known, err
		}
		known.Ratings = append(known.Ratings, ratings...)
	}
	if len(known.Claims) == 0 && len(known.Ratings) == 0 {
		return known, errors.New("there is nothing to check against: give rated sentences, or the results of a run with --claims")
	}
	return known, nil
}

// printChecked lists every sentence under its mark. The marks are words, so
// colour only adds to them.
func printChecked(out io.Writer, p *whosays.CheckedPage) error {
	const indent = "                "
	w := bufio.NewWriter(out)
	paint := func(_, s string) string { return s }
	if isTerminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" {
		paint = func(colour, s string) string { return "\x1b[" + colour + "m" + s + "\x1b[0m" }
	}
	const dim = "2"
	colours := map[whosays.Mark]string{whosays.Credible: "32", whosays.NotCredible: "1;31", whosays.Disputed: "33", whosays.NoMatch: "0", whosays.Skipped: dim}
	for _, s := range p.Sentences {
		label := strings.ReplaceAll(string(s.Mark), "_", " ")
		fmt.Fprintln(w, paint(colours[s.Mark], fmt.Sprintf("%-*s%s", len(indent), label, safe(s.Text))))
		if len(s.Matches) > 0 || s.Mark == whosays.Skipped && strings.HasPrefix(s.Reason, "Only") {
			fmt.Fprintln(w, indent+paint(dim, s.Reason))
		}
		for i, m := range s.Matches {
			if i == 0 || m.Relation != whosays.Differs {
				fmt.Fprintln(w, indent+paint(dim, describeMatch(m)))
			}
		}
	}
	c := p.Summary
	fmt.Fprintf(w, "\nCovered %s of %s (%s): %s credible, %s not credible, %s disputed.\n",
		commas(c.Credible+c.NotCredible+c.Disputed), plural(c.Sentences-c.Skipped, "sentence"), report.Percent(c.Covered),
		commas(c.Credible), commas(c.NotCredible), commas(c.Disputed))
	fmt.Fprintf(w, "%s with no close match, %s skipped. Checked against %s and %s.\n",
		commas(c.NoMatch), commas(c.Skipped), plural(p.Claims, "claim"), plural(p.Rated, "rated sentence"))
	return w.Flush()
}

func describeMatch(m whosays.KnownMatch) string {
	var what string
	switch c := m.Claim; {
	case c == nil:
		what = fmt.Sprintf("rated %.1f of 5, %s", m.Rated.Mean, plural(m.Rated.Ratings, "rating"))
	case c.Status == "no_evidence":
		what = "claim " + shorten(safe(c.ID), 30)
	default:
		what = fmt.Sprintf("claim %s, %s likely true, %s", shorten(safe(c.ID), 30), report.Percent(c.Truth), plural(c.Sources, "source"))
	}
	return fmt.Sprintf("> %s [%s; similarity %.1f]", shorten(safe(m.Text), 300), what, m.Similarity)
}
