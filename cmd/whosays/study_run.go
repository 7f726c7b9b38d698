package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/study/protocol"
	"github.com/whosays-dev/whosays/study"
)

// inStudy opens a workspace for the length of do.
func inStudy(cmd *cobra.Command, db string, opt whosays.WorkspaceOptions, do func(whosays.Study) error) error {
	ws, err := whosays.OpenWorkspace(cmd.Context(), db, opt)
	if err != nil {
		return err
	}
	return errors.Join(do(ws.Study()), ws.Close())
}

// onStudy makes cmd run on the study in --db, which is made if create is set.
func onStudy(cmd *cobra.Command, create bool, run func(s whosays.Study, args []string) error) *cobra.Command {
	db := cmd.Flags().String("db", "", "the workspace `FILE` that holds the study")
	_ = cmd.MarkFlagRequired("db")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return inStudy(cmd, *db, whosays.WorkspaceOptions{Create: create}, func(s whosays.Study) error { return run(s, args) })
	}
	return cmd
}

func studyAddCommand() *cobra.Command {
	var (
		read   readFlags
		opt    study.AddOptions
		draft  bool
		format string
	)
	cmd := &cobra.Command{
		Use:   "add PATH...",
		Short: "Add pages to be rated",
		Long: `Add pages to the study: files of HTML, Markdown or text, folders of them, or
tables of documents. Links are removed, and key sentences are suggested. Those
can be changed, with "study page" or in the web app, until one has been rated.`,
		Example: `  whosays study add pages/ --sentences 20 --draft --db study.db`,
		Args:    cobra.MinimumNArgs(1),
	}
	cmd.Flags().IntVar(&opt.Keys, "sentences", protocol.DefaultKeys, "how many key sentences to suggest on each page")
	cmd.Flags().BoolVar(&draft, "draft", false, "keep the pages from raters until you open them")
	formatFlag(cmd, &format)
	read.register(cmd)
	return onStudy(cmd, true, func(s whosays.Study, paths []string) error {
		if opt.Keys < 1 {
			return errors.New("a page needs a key sentence: give --sentences 1 or more")
		}
		loadOptions, err := read.options()
		if err != nil {
			return err
		}
		files := make([]whosays.File, len(paths))
		for i, path := range paths {
			files[i] = whosays.File{Path: path, Kind: whosays.Documents}
		}
		in, reports, err := whosays.Load(cmd.Context(), files, loadOptions)
		if err != nil {
			return err
		}
		printFiles(cmd.ErrOrStderr(), reports, len(reports))
		opt.Open = !draft
		added, err := s.AddPages(cmd.Context(), in.Documents, opt)
		if err != nil {
			return err
		}
		if format == "json" {
			return printJSON(cmd.OutOrStdout(), added)
		}
		var pages []study.Page
		for _, p := range added {
			if p.New {
				pages = append(pages, p.Page)
			}
		}
		cmd.PrintErrf("Added %s.\n", plural(len(pages), "page"))
		if known := len(added) - len(pages); known > 0 {
			cmd.PrintErrf("Passed over %s that the study already had.\n", plural(known, "page"))
		}
		return printStudyPages(cmd.OutOrStdout(), pages)
	})
}

func printStudyPages(w io.Writer, pages []study.Page) error {
	if len(pages) == 0 {
		return nil
	}
	table := newTable(w)
	fmt.Fprintln(table, "PAGE\tSTATE\tKEY SENTENCES\tFINISHED\tUNDERWAY\tSTAGE A\tSTAGE C\tTITLE")
	for _, p := range pages {
		fmt.Fprintf(table, "%d\t%s\t%d\t%d\t%d\t%s\t%s\t%s\n",
			p.ID, p.State(), p.Keys, p.Finished, p.Underway, meanRating(p.Before), meanRating(p.After), shorten(safe(p.Title), 50))
	}
	return table.Flush()
}

func meanRating(mean float64) string {
	if mean == 0 {
		return "-"
	}
	return strconv.FormatFloat(mean, 'f', 2, 64)
}

func studyPageCommand() *cobra.Command {
	var (
		change       study.PageChange
		open, closed bool
		format       string
	)
	cmd := &cobra.Command{
		Use:   "page PAGE",
		Short: "Show a page's sentences, pick its key sentences, or open or close it",
		Example: `  whosays study page 3 --db study.db
  whosays study page 3 --keys 2,5,6,11 --open --db study.db`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().IntSliceVar(&change.Keys, "keys", nil, "the `NUMBERS` of all the key sentences")
	cmd.Flags().StringVar(&change.Title, "title", "", "the `TITLE` that raters see")
	cmd.Flags().BoolVar(&open, "open", false, "hand the page out to raters")
	cmd.Flags().BoolVar(&closed, "close", false, "stop handing it out; those who have begun can finish")
	cmd.MarkFlagsMutuallyExclusive("open", "close")
	formatFlag(cmd, &format)
	return onStudy(cmd, false, func(s whosays.Study, args []string) error {
		id, err := strconv.ParseInt(args[0], 10, 64)
		if err != nil {
			return fmt.Errorf(`%q is not a page's number: "whosays study status" lists them`, args[0])
		}
		if open || closed {
			change.Open = &open
		}
		if change.Open != nil || change.Keys != nil || change.Title != "" {
			if err := s.ChangePage(cmd.Context(), id, change); err != nil {
				return err
			}
		}
		page, err := s.Page(cmd.Context(), id)
		if err != nil {
			return err
		}
		if format == "json" {
			return printJSON(cmd.OutOrStdout(), page)
		}
		if err := printStudyPages(cmd.OutOrStdout(), []study.Page{page.Page}); err != nil {
			return err
		}
		table := newTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "\nNUMBER\tKEY\tRATINGS\tCREDIBILITY\tIMPORTANCE\tSENTENCE")
		for _, x := range page.Sentences {
			key := "\t\t\t"
			if x.Key {
				key = fmt.Sprintf("key\t%d\t%s\t%s", x.Ratings, meanRating(x.Credibility), meanRating(x.Importance))
			}
			fmt.Fprintf(table, "%d\t%s\t%s\n", x.Position, key, safe(x.Text))
		}
		for _, c := range page.Missing {
			fmt.Fprintf(table, "\nMissing, says %s: %s\n", safe(c.Rater), safe(c.Text))
		}
		return table.Flush()
	})
}

func studyStatusCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show how far each page and rater has come",
		Example: `  whosays study status --db study.db`,
		Args:    cobra.NoArgs,
	}
	formatFlag(cmd, &format)
	return onStudy(cmd, false, func(s whosays.Study, _ []string) error { return printStudyStatus(cmd, s, format) })
}

func printStudyStatus(cmd *cobra.Command, s whosays.Study, format string) error {
	status, err := s.Status(cmd.Context())
	if err != nil {
		return err
	}
	w := cmd.OutOrStdout()
	if format == "json" {
		return printJSON(w, status)
	}
	fmt.Fprintf(w, "%s: %s, %s, %s of sentences.\nThe target is %s a page: %s finished, %s more wanted.\n\n",
		safe(status.Settings.Title), plural(len(status.Pages), "page"), plural(len(status.Raters), "rater"), plural(status.Ratings, "rating"),
		plural(status.Settings.Target, "rater"), plural(status.Finished, "visit"), commas(status.Wanted))
	if err := printStudyPages(w, status.Pages); err != nil || len(status.Raters) == 0 {
		return err
	}
	table := newTable(w)
	fmt.Fprintln(table, "\nRATER\tFINISHED\tRATINGS\tNOW")
	for _, r := range status.Raters {
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\n", safe(r.Name), r.Finished, r.Ratings, r.State())
	}
	return table.Flush()
}

func studySetCommand() *cobra.Command {
	var given study.Settings
	cmd := &cobra.Command{
		Use:     "set",
		Short:   "Set the study's title, instructions and targets",
		Example: `  whosays study set --title "Home remedies" --target 5 --db study.db`,
		Args:    cobra.NoArgs,
	}
	f := cmd.Flags()
	f.StringVar(&given.Title, "title", "", "the `TITLE` that raters see")
	f.StringVar(&given.Instructions, "instructions", "", "`TEXT` that raters read before they start")
	f.IntVar(&given.Target, "target", 0, "how many raters each page should have (19 in a new study)")
	f.IntVar(&given.PagesEach, "pages-each", 0, "the most pages that one rater gets; 0 for no limit")
	cmd.MarkFlagsOneRequired("title", "instructions", "target", "pages-each")
	return onStudy(cmd, true, func(s whosays.Study, _ []string) error {
		status, err := s.Status(cmd.Context())
		if err != nil {
			return err
		}
		settings := status.Settings
		for name, set := range map[string]func(){
			"title": func() { settings.Title = given.Title }, "instructions": func() { settings.Instructions = given.Instructions },
			"target": func() { settings.Target = given.Target }, "pages-each": func() { settings.PagesEach = given.PagesEach },
		} {
			if f.Changed(name) {
				set()
			}
		}
		return s.Configure(cmd.Context(), settings)
	})
}

func studyRemoveCommand() *cobra.Command {
	var (
		page  int64
		rater string
		force bool
	)
	cmd := &cobra.Command{
		Use:     "remove",
		Short:   "Remove a page or a rater",
		Example: `  whosays study remove --page 3 --db study.db`,
		Args:    cobra.NoArgs,
	}
	cmd.Flags().Int64Var(&page, "page", 0, "the page's `NUMBER`")
	cmd.Flags().StringVar(&rater, "rater", "", "the rater's `NAME`")
	cmd.Flags().BoolVar(&force, "force", false, "remove their answers too, for good")
	cmd.MarkFlagsOneRequired("page", "rater")
	cmd.MarkFlagsMutuallyExclusive("page", "rater")
	return onStudy(cmd, false, func(s whosays.Study, _ []string) error {
		if cmd.Flags().Changed("page") {
			return s.RemovePage(cmd.Context(), page, force)
		}
		r, err := findRater(cmd, s, rater)
		if err != nil {
			return err
		}
		return s.RemoveRater(cmd.Context(), r.ID, force)
	})
}

func studyExportCommand() *cobra.Command {
	var table, format string
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print the study's answers as a table",
		Long: `Print a row for each rating of a sentence, in the form that "study analyze" and
--rated read. With --table visits, print a row for each rater and page, with the
ratings of stages A and C.`,
		Example: `  whosays study export --db study.db > ratings.csv
  whosays study export --table visits --db study.db > visits.csv`,
		Args: cobra.NoArgs,
	}
	choiceFlag(cmd, &table, "table", "which table to print", "ratings", "visits")
	choiceFlag(cmd, &format, "format", "how to print it", "csv", "jsonl")
	return onStudy(cmd, false, func(s whosays.Study, _ []string) error {
		return s.WriteTable(cmd.Context(), cmd.OutOrStdout(), table, format)
	})
}
