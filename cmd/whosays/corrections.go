package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/ingest"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/view"
)

func correctionCommands() []*cobra.Command {
	var c whosays.Correction
	stance := correctionCommand(&c, "stance CLAIM SOURCE STANCE", "Set a source's stance on a claim: supports, refutes, neutral or unrelated",
		`stance c12 example.com refutes --note "it is a debunk"`,
		func(args []string) error {
			c.Kind, c.Claim, c.Source, c.Stance = store.CorrectStance, args[0], args[1], strings.ToLower(args[2])
			if s, ok := ingest.ParseStance(c.Stance); ok && c.Stance != store.Unrelated {
				c.Stance = s.String()
			}
			return nil
		})
	stance.Flags().StringVar(&c.Document, "document", "", "the document's `id`, if the source has several on the claim")

	pin := correctionCommand(&c, "pin CLAIM VALUE", "Pin a verdict to true, false or a value", "pin c12 false", func(args []string) error {
		c.Kind, c.Claim, c.Value = store.PinVerdict, args[0], args[1]
		return nil
	})

	prior := correctionCommand(&c, "prior SOURCE TRUST", "Say how far you trust a source beforehand, from 0 to 1", "prior example.com 0.9", func(args []string) error {
		trust, ok := ingest.ParseNumber(args[1])
		if !ok {
			return fmt.Errorf("the trust %q is not a number: give one from 0 to 1", args[1])
		}
		c.Kind, c.Source, c.Trust = store.SetPrior, args[0], trust
		return nil
	})
	prior.Flags().Float64Var(&c.Strength, "strength", 0, "the belief's weight, in `claims`' worth (default 10)")

	merge := correctionCommand(&c, "merge SOURCE INTO", "Count one source as another", "merge example.net example.com", func(args []string) error {
		c.Kind, c.Source, c.Into = store.MergeSources, args[0], args[1]
		return nil
	})
	return []*cobra.Command{stance, pin, prior, merge, importCommand()}
}

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "import LOG",
		Short:   "Make the corrections in an exported log again, and refit",
		Example: `  whosays workspace import backup/log.csv --db new.db`,
		Args:    cobra.ExactArgs(1),
	}
	return new(workspaceFlags).command(cmd, func(cmd *cobra.Command, ws *whosays.Workspace, args []string) (answer, error) {
		made, skipped, err := ws.ImportCorrections(cmd.Context(), whosays.File{Path: args[0]})
		return answer{map[string]any{"made": made, "skipped": skipped}, func(w io.Writer) {
			fmt.Fprintf(w, "Made %s.\n", plural(len(made), "correction"))
			for _, reason := range skipped {
				fmt.Fprintf(w, "Skipped %s.\n", safe(reason))
			}
		}}, err
	})
}

// correctionCommand returns a command that makes c, once read has filled it in.
func correctionCommand(c *whosays.Correction, use, short, example string, read func(args []string) error) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Example: "  whosays workspace " + example + " --db news.db",
		Args: cobra.ExactArgs(strings.Count(use, " ")),
	}
	cmd.Flags().StringVar(&c.Note, "note", "", "the `reason`, for the log")
	by := byFlag(cmd)
	return new(workspaceFlags).command(cmd, func(cmd *cobra.Command, ws *whosays.Workspace, args []string) (answer, error) {
		if err := read(args); err != nil {
			return answer{}, err
		}
		before, err := ws.View(cmd.Context())
		if err != nil {
			return answer{}, err
		}
		c.By = *by
		entry, err := ws.Correct(cmd.Context(), *c)
		if err != nil {
			return answer{}, err
		}
		after, err := ws.View(cmd.Context())
		return answer{entry, func(w io.Writer) {
			fmt.Fprintf(w, "%s This is correction %d.\n", safe(entry.Summary), entry.ID)
			printEffect(w, entry.Correction, before, after)
		}}, err
	})
}

// printEffect shows what a correction did to the claim or the source it names.
func printEffect(w io.Writer, c *whosays.Correction, before, after *view.View) {
	if c.Claim != "" {
		was, errBefore := before.Claim(c.Claim, view.Range{Limit: 1})
		is, errAfter := after.Claim(c.Claim, view.Range{Limit: 1})
		if errBefore == nil && errAfter == nil {
			fmt.Fprintf(w, "The verdict was %s, and is now %s.\n", verdictWords(was.Claim), verdictWords(is.Claim))
		}
		return
	}
	name := after.Canonical(c.Source)
	was, errBefore := before.Source(name, view.Range{Limit: 1})
	is, errAfter := after.Source(name, view.Range{Limit: 1})
	if errBefore == nil && errAfter == nil {
		fmt.Fprintf(w, "Trust in %s was %.2f, and is now %.2f.\n", safe(name), was.Trust, is.Trust)
	}
}
