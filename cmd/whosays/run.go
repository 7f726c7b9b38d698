package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/evidence"
	"github.com/whosays-dev/whosays/internal/export"
	"github.com/whosays-dev/whosays/internal/report"
	"github.com/whosays-dev/whosays/trust"
	"github.com/whosays-dev/whosays/view"
)

// runFlags are the settings of the main job.
type runFlags struct {
	inputs inputFlags
	read   readFlags
	model  modelFlags
	fit    fitFlags
	search whosays.ReadOptions
	output outputFlags
	db     string
	saved  string
	dry    bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Judge claims and sources from articles, assertions or both",
		Long: `Find what each document says about each claim, and then estimate the claims'
truth and the sources' trust together.

What a bare PATH holds follows from its extension and columns. Known answers enter
only through --gold.`,
		Example: `  whosays run --claims claims.csv --documents articles/ --out out
  whosays run labels.csv --gold known.csv --out out
  whosays run new-labels.csv --fit out/fit.json --out tonight
  whosays run claims.csv crawl.warc.gz --dry-run`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(f.inputs.files(args)) == 0 && f.db == "" {
				return errors.New("no input: name some files, or try whosays demo")
			}
			return nil
		},
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.inputs.register(cmd)
	f.output.register(cmd, "out")
	flags.StringVar(&f.db, "db", "", "workspace `file` to add the inputs to; the results then cover all that it holds")
	flags.BoolVar(&f.dry, "dry-run", false, "say what would be read and how long it would take, and stop")
	f.model.register(cmd)
	flags.StringVar(&f.model.Queue, "queue", "", "PostgreSQL `URL` through which workers do the neural scoring")
	flags.IntVar(&f.search.MaxDocuments, "max-documents", evidence.DefaultMaxDocuments, "most documents that the search gives to one claim")
	flags.StringVar(&f.search.Vectors, "vectors", "", "GloVe-format `file` for JELTA's dense similarity, in place of the embedder")
	flags.StringVar(&f.saved, "fit", "", "judge by this saved `fit.json`, without refitting")
	f.fit.register(cmd)
	f.read.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("fit", "method")
	cmd.MarkFlagsMutuallyExclusive("fit", "db")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	files := f.inputs.files(args)
	load, err := f.read.options()
	if err != nil {
		return err
	}
	opt, err := f.options(cmd)
	if err != nil {
		return err
	}
	opt.Models = f.model.open()
	defer opt.Models.Close()
	if err := f.output.check(); err != nil {
		return err
	}
	for _, file := range files {
		if export.Replaces(f.output.dir, file.Path) {
			return fmt.Errorf("%s is an input, and this run's results would replace it: move it, or choose another folder with --out", file.Path)
		}
	}

	// A dry run into a new workspace is one without a workspace.
	if _, err := os.Stat(f.db); f.db != "" && (!f.dry || len(files) == 0 || err == nil) {
		return withOfflineAdvice(f.runInWorkspace(cmd, files, load, opt))
	}
	in, reports, err := whosays.Load(cmd.Context(), files, load)
	if err != nil {
		return err
	}
	if err := load.CheckUsed(reports); err != nil {
		return err
	}
	if f.dry {
		return dryRun(cmd, in, reports, opt, f.output.format)
	}
	result, err := whosays.Run(cmd.Context(), in, opt)
	if err != nil {
		// What the files were taken for often explains a refusal.
		if cmd.Context().Err() == nil {
			printFiles(cmd.ErrOrStderr(), reports, shown)
		}
		return withOfflineAdvice(err)
	}
	result.Files = reports
	return f.output.deliver(cmd, result)
}

func withOfflineAdvice(err error) error {
	if _, ok := errors.AsType[*whosays.DownloadError](err); ok {
		return fmt.Errorf("%w\nWithout a network, use a folder that holds the model, or --model lite", err)
	}
	return err
}

func (f *runFlags) options(cmd *cobra.Command) (whosays.Options, error) {
	opt := whosays.Options{Read: f.search}
	var err error
	if opt.Fit, err = f.fit.options(cmd); err != nil {
		return opt, err
	}
	if f.search.Vectors != "" {
		if _, err := os.Stat(f.search.Vectors); err != nil {
			return opt, fmt.Errorf("--vectors: %w", err)
		}
	}
	if f.saved != "" {
		file, err := os.ReadFile(f.saved)
		if err != nil {
			return opt, fmt.Errorf("--fit: %w", err)
		}
		opt.Saved = &trust.Model{}
		if err := json.Unmarshal(file, opt.Saved); err != nil {
			return opt, fmt.Errorf("%s: %w; --fit takes the fit.json of an earlier run", f.saved, err)
		}
	}
	return opt, nil
}

// outputFlags say where a run's results go, and in what form.
type outputFlags struct {
	dir, format string
	title       string             // of the report
	log         []whosays.LogEntry // of the workspace, for the report
	save        whosays.SaveOptions
}

func (f *outputFlags) register(cmd *cobra.Command, dir string) {
	cmd.Flags().StringVar(&f.dir, "out", dir, "`folder` for the results")
	choiceFlag(cmd, &f.save.Format, "out-format", "format of the result tables", "csv", "jsonl", "parquet", "xlsx")
	formatFlag(cmd, &f.format)
}

func (f *outputFlags) check() error { return f.save.Check(f.dir) }

// deliver saves the result and prints its summary.
func (f *outputFlags) deliver(cmd *cobra.Command, result *whosays.Result) error {
	f.save.Report = func(w io.Writer, v *view.View) error {
		return report.Write(w, v, report.About{Title: f.title, Reading: result.Reading, Files: result.Files, Log: f.log})
	}
	if err := result.Save(cmd.Context(), f.dir, f.save); err != nil {
		return err
	}
	if f.format == "json" {
		return result.WriteJSON(cmd.OutOrStdout())
	}
	return printSummary(cmd.OutOrStdout(), result, f.dir)
}
