package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/report"
	"github.com/whosays-dev/whosays/internal/study/writeup"
	"github.com/whosays-dev/whosays/study"
)

func studyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "study",
		Short: "Run a study in which people rate sentences, and analyze any ratings",
		Long: `Run a rating study in a workspace: raters rate a page, then its key sentences,
then the page again, in the web app that "whosays serve" starts. Or analyze
ratings that were collected elsewhere.`,
		Example: `  whosays study analyze ratings.csv --report report.html

  whosays study add pages/ --db study.db
  whosays study invite --count 20 --db study.db
  whosays serve --db study.db
  whosays study analyze --db study.db`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		studyAnalyzeCommand(), studyAddCommand(), studyPageCommand(), studyInviteCommand(), studyLinksCommand(), studyRevokeCommand(),
		studyStatusCommand(), studySetCommand(), studyRemoveCommand(), studyExportCommand(),
	)
	return cmd
}

func studyAnalyzeCommand() *cobra.Command {
	var (
		read             readFlags
		model            modelFlags
		opt              study.Options
		db, html, format string
	)
	cmd := &cobra.Command{
		Use:   "analyze [RATINGS...]",
		Short: "Measure agreement, and test how credibility relates to context and similarity",
		Long: `Read ratings of sentences and say how far the raters agree (ordinal
Krippendorff's alpha), and whether

  1. a sentence's credibility depends on its page,
  2. similar sentences have similar credibility, and
  3. a similar sentence predicts high or low credibility.

RATINGS has the columns text and rating (1 to 5, one row a rater) or label
(credible, neutral, noncredible), and may have rater, page and source. "Not
applicable" is not a rating. With --db the ratings are those of the workspace's
study, and the shift from stage A to stage C is added.`,
		Example: `  whosays study analyze ratings.csv --report report.html
  whosays study analyze ratings.csv --measure wordnet --classes equal --format json
  whosays study analyze --db study.db`,
		Args: func(_ *cobra.Command, args []string) error {
			if (len(args) == 0) == (db == "") {
				return errors.New("name either files of ratings or, with --db, a workspace")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if html != "" && !strings.HasSuffix(strings.ToLower(html), ".html") {
				return fmt.Errorf("--report is %q: give a name that ends in .html, so that it cannot replace your ratings", html)
			}
			if opt.Similar == 0 || opt.Equivalent == 0 { // the library would take it for the default
				return errors.New("every pair has a similarity of 0 or more: give --similar and --equivalent a higher one")
			}
			var (
				a   *study.Analysis
				err error
			)
			if db == "" {
				a, err = analyzeFiles(cmd, args, &read, &model, opt)
			} else {
				err = inStudy(cmd, db, whosays.WorkspaceOptions{Models: model.ModelOptions}, func(s whosays.Study) (err error) {
					a, err = s.Analyze(cmd.Context(), opt)
					return err
				})
			}
			if err != nil {
				return err
			}
			switch out := cmd.OutOrStdout(); format {
			case "json":
				err = printJSON(out, a)
			case "html":
				err = report.Study(out, a)
			default:
				err = printAnalysis(out, a)
			}
			if err != nil || html == "" {
				return err
			}
			var page bytes.Buffer
			if err := report.Study(&page, a); err != nil {
				return err
			}
			if err := os.WriteFile(html, page.Bytes(), 0o666); err != nil {
				return err
			}
			cmd.PrintErrf("Wrote %s.\n", safe(html))
			return nil
		},
	}
	f := cmd.Flags()
	f.StringVar(&db, "db", "", "analyze the study in this workspace `FILE`")
	f.StringVar(&html, "report", "", "also write the results with their plots to this HTML `FILE`")
	formatFlag(cmd, &format, "html")
	optionalChoiceFlag(cmd, &opt.Measure, "measure", "how to compare sentences (default: embedding, or wordnet with --model lite)", whosays.ByEmbedding, whosays.ByWordNet)
	choiceFlag(cmd, &opt.Classes, "classes", "HC from 4.2 and HNC below 3.1, or a third of the sentences each", study.PaperClasses, study.EqualClasses)
	optionalChoiceFlag(cmd, &opt.Resample, "resample", "the unit of the intervals (default: page, given five pages)", study.ByPage, study.BySentence)
	f.Float64Var(&opt.Similar, "similar", study.DefaultSimilar, "the `SIMILARITY`, up to 5, from which two sentences are similar")
	f.Float64Var(&opt.Equivalent, "equivalent", study.DefaultEquivalent, "the `SIMILARITY` from which they say the same")
	read.registerRatings(cmd)
	model.register(cmd)
	return cmd
}

func analyzeFiles(cmd *cobra.Command, paths []string, read *readFlags, model *modelFlags, opt study.Options) (*study.Analysis, error) {
	loadOptions, err := read.options()
	if err != nil {
		return nil, err
	}
	var ratings []corpus.Rating
	for _, path := range paths {
		rows, file, err := whosays.LoadRatings(cmd.Context(), whosays.File{Path: path}, loadOptions)
		if err != nil {
			return nil, err
		}
		printFiles(cmd.ErrOrStderr(), []whosays.FileReport{file}, 1)
		ratings, read.reports = append(ratings, rows...), append(read.reports, file)
	}
	if err := read.checkColumns(); err != nil {
		return nil, err
	}
	models := model.open()
	defer models.Close()
	return models.AnalyzeRatings(cmd.Context(), ratings, opt)
}

func printAnalysis(w io.Writer, a *study.Analysis) error {
	const widestCell = 60
	width := math.MaxInt // a paragraph a line, which a search can match
	if isTerminal(w) {
		width = 80
	}
	table := newTable(w)
	for i, s := range writeup.Sections(a) {
		if i > 0 {
			fmt.Fprintln(table)
		}
		fmt.Fprintln(table, s.Title)
		if s.Verdict != "" {
			fmt.Fprintf(table, "  Verdict: %s\n", s.Verdict)
		}
		for _, p := range s.Paragraphs {
			fmt.Fprintln(table, indent(p, width))
		}
		for _, t := range s.Tables {
			fmt.Fprintf(table, "\n%s\n", indent(t.Caption, width))
			for _, row := range append([][]string{t.Header}, t.Rows...) {
				for _, cell := range row {
					fmt.Fprint(table, "\t", shorten(safe(cell), widestCell))
				}
				fmt.Fprintln(table)
			}
		}
	}
	return table.Flush()
}

// indent sets a paragraph in by two spaces, in lines of about width characters.
func indent(paragraph string, width int) string {
	var out strings.Builder
	column := 0
	for word := range strings.FieldsSeq(safe(paragraph)) {
		size := 1 + utf8.RuneCountInString(word)
		switch {
		case column == 0:
			out.WriteString(" ")
			column = 1
		case column+size > width:
			out.WriteString("\n ")
			column = 1
		}
		out.WriteString(" " + word)
		column += size
	}
	return out.String()
}
