package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/demo"
)

func demoCommand() *cobra.Command {
	var (
		model  modelFlags
		inputs string
		output = outputFlags{title: "Rumours of Tarnmouth, a work of fiction"}
	)
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run the main job on a small built-in corpus",
		Long: `Judge the rumours of an invented town from what its invented outlets wrote,
and then mark a new page with the verdicts.

The first run downloads the models. Where that fails, the demo says so and goes on
with the lite reader.`,
		Example: `  whosays demo
  whosays demo --model lite --out demo
  whosays demo --inputs sample`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			if inputs != "" {
				return copyDemo(cmd, inputs)
			}
			if err := output.check(); err != nil {
				return err
			}
			cmd.PrintErrln("This corpus is fiction: the town, its outlets and their stories are invented.")
			models := model.open()
			defer models.Close()
			if _, err := models.Usage(ctx); err != nil {
				if model.Model != "" || errors.Is(err, context.Canceled) {
					return err
				}
				cmd.PrintErrf("%s\nGoing on with --model lite, which is built in and less accurate.\n", safeLines(err.Error()))
				models = whosays.NewModels(whosays.ModelOptions{Model: whosays.Lite})
			}

			in, reports, err := whosays.Load(ctx, []whosays.File{
				{Path: "claims.csv", Kind: whosays.Claims, FS: demo.Files},
				{Path: "documents.jsonl", Kind: whosays.Documents, FS: demo.Files},
			}, whosays.LoadOptions{})
			if err != nil {
				return err
			}
			result, err := whosays.Run(ctx, in, whosays.Options{Models: models})
			if err != nil {
				return err
			}
			result.Files = reports
			if err := output.deliver(cmd, result); err != nil || output.format == "json" {
				return err
			}
			return checkDemoPage(cmd, models, result)
		},
	}
	output.register(cmd, "whosays-demo")
	cmd.Flags().StringVar(&inputs, "inputs", "", "only write the demo's input files to this `folder`")
	model.register(cmd)
	return cmd
}

// checkDemoPage marks a newsletter with the run's verdicts and readers' ratings.
func checkDemoPage(cmd *cobra.Command, models *whosays.Models, result *whosays.Result) error {
	ctx := cmd.Context()
	ratings, _, err := whosays.LoadRatings(ctx, whosays.File{Path: "rated.csv", FS: demo.Files}, whosays.LoadOptions{})
	if err != nil {
		return err
	}
	page, err := whosays.LoadPage(ctx, whosays.File{Path: "page.md", FS: demo.Files}, whosays.LoadOptions{})
	if err != nil {
		return err
	}
	checker, err := whosays.NewChecker(ctx, models, whosays.Known{Claims: result.JudgedClaims(), Ratings: ratings})
	if err != nil {
		return err
	}
	checked, err := checker.Check(ctx, page)
	if err != nil {
		return err
	}
	checked.Sentences = slices.DeleteFunc(checked.Sentences, func(s whosays.CheckedSentence) bool { return s.Basis == "" })
	for i := range checked.Sentences {
		checked.Sentences[i].Matches = nil
	}
	fmt.Fprint(cmd.OutOrStdout(), "\nA new page, marked by these verdicts and by readers' ratings. whosays check also shows why.\n\n")
	return printChecked(cmd.OutOrStdout(), checked)
}

// copyDemo writes all of the files or, if that would replace any, none.
func copyDemo(cmd *cobra.Command, dir string) error {
	names, err := fs.Glob(demo.Files, "*")
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s exists already; choose another folder", filepath.Join(dir, name))
		}
	}
	if err := os.CopyFS(dir, demo.Files); err != nil {
		return err
	}
	cmd.PrintErrf("Wrote %s to %s. They are fiction.\n", strings.Join(names, ", "), safe(dir))
	return nil
}
