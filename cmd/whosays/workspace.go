package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/report"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/view"
)

// workspaceFlags are the flags of every command that works on a workspace alone.
type workspaceFlags struct{ path, format string }

// An answer is what a command prints: value as JSON, or what text writes.
type answer struct {
	value any
	text  func(io.Writer)
}

// command makes cmd open the workspace, call run, and print the answer.
func (f *workspaceFlags) command(cmd *cobra.Command, run func(*cobra.Command, *whosays.Workspace, []string) (answer, error)) *cobra.Command {
	cmd.Flags().StringVar(&f.path, "db", "", "the workspace `file`")
	_ = cmd.MarkFlagRequired("db")
	formatFlag(cmd, &f.format)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ws, err := whosays.OpenWorkspace(cmd.Context(), f.path, whosays.WorkspaceOptions{})
		if err != nil {
			return err
		}
		a, err := run(cmd, ws, args)
		if err = errors.Join(err, ws.Close()); err != nil {
			return err
		}
		if f.format == "json" {
			return printJSON(cmd.OutOrStdout(), a.value)
		}
		w := bufio.NewWriter(cmd.OutOrStdout())
		a.text(w)
		return w.Flush()
	}
	return cmd
}

func workspaceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "workspace",
		Short: "List and remove a workspace's inputs, correct it, and export it",
		Long: `A workspace is the file that run --db keeps its inputs and its fit in.

Each correction refits at once, is logged, outlives later runs, and can be undone.`,
		Example: `  whosays workspace inputs --db news.db
  whosays workspace stance c12 example.com refutes --db news.db --note "it is a debunk"
  whosays workspace pin c12 false --db news.db
  whosays workspace undo 7 --db news.db
  whosays workspace export backup --db news.db`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(inputsCommand(), removeCommand(), logCommand(), undoCommand(), exportCommand())
	cmd.AddCommand(correctionCommands()...)
	return cmd
}

// byFlag adds the flag that names who made a change.
func byFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("by", userName(), "`name` for the log")
}

func userName() string { return cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME")) }

func inputsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inputs",
		Short:   "List the files that were added",
		Example: `  whosays workspace inputs --db news.db`,
		Args:    cobra.NoArgs,
	}
	return new(workspaceFlags).command(cmd, func(cmd *cobra.Command, ws *whosays.Workspace, _ []string) (answer, error) {
		inputs, err := ws.Inputs(cmd.Context())
		return answer{inputs, func(w io.Writer) {
			if len(inputs) == 0 {
				fmt.Fprintln(w, "The workspace is empty. Add files with whosays run --db.")
				return
			}
			t := newTable(w)
			fmt.Fprintln(t, "Input\tAdded (UTC)\tName\tHolds")
			for _, in := range inputs {
				fmt.Fprintf(t, "%d\t%s\t%s\t%v\n", in.ID, minute(in.Added), safe(in.Name), in.Rows)
			}
			t.Flush()
		}}, err
	})
}

func minute(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") }

func removeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remove INPUT...",
		Short: "Remove inputs, and refit",
		Long: `Remove inputs, with the rows that no other input holds, and refit. INPUT is a
number from whosays workspace inputs, or a name, which removes every version.`,
		Example: `  whosays workspace remove 3 --db news.db
  whosays workspace remove monday.jsonl --db news.db`,
		Args: cobra.MinimumNArgs(1),
	}
	by := byFlag(cmd)
	return new(workspaceFlags).command(cmd, func(cmd *cobra.Command, ws *whosays.Workspace, args []string) (answer, error) {
		inputs, err := ws.Inputs(cmd.Context())
		if err != nil {
			return answer{}, err
		}
		var ids []int64
		for _, arg := range args {
			named := inputsNamed(inputs, arg)
			if len(named) == 0 {
				return answer{}, fmt.Errorf("the workspace has no input %q: whosays workspace inputs lists them", arg)
			}
			ids = append(ids, named...)
		}
		removed := slices.DeleteFunc(inputs, func(in whosays.Input) bool { return !slices.Contains(ids, in.ID) })
		return answer{removed, func(w io.Writer) {
			for _, in := range removed {
				fmt.Fprintf(w, "Removed input %d, %s, with %v.\n", in.ID, safe(in.Name), in.Rows)
			}
		}}, ws.Remove(cmd.Context(), ids, *by)
	})
}

func inputsNamed(inputs []whosays.Input, arg string) (ids []int64) {
	for _, in := range inputs {
		if strconv.FormatInt(in.ID, 10) == arg {
			return []int64{in.ID}
		}
		if in.Name == filepath.Clean(arg) {
			ids = append(ids, in.ID)
		}
	}
	return ids
}

func logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "log",
		Short:   "List every change, the newest first",
		Example: `  whosays workspace log --claim c12 --db news.db`,
		Args:    cobra.NoArgs,
	}
	var q whosays.LogQuery
	cmd.Flags().StringVar(&q.Claim, "claim", "", "only the corrections of the claim with this `id`")
	cmd.Flags().StringVar(&q.Source, "source", "", "only the corrections that name this `source`")
	return new(workspaceFlags).command(cmd, func(cmd *cobra.Command, ws *whosays.Workspace, _ []string) (answer, error) {
		log, err := ws.Log(cmd.Context(), q)
		return answer{log.Items, func(w io.Writer) { printLog(w, log) }}, err
	})
}

func printLog(w io.Writer, log view.Page[whosays.LogEntry]) {
	if log.Total == 0 {
		fmt.Fprintln(w, "Nothing is logged.")
		return
	}
	t := newTable(w)
	fmt.Fprintln(t, "Entry\tTime (UTC)\tBy\tChange")
	for _, e := range log.Items {
		change := e.Summary
		if c := e.Correction; c != nil && c.Note != "" && e.Action == store.ActionCorrect {
			change += " Note: " + c.Note
		}
		if e.UndoneBy != 0 {
			change += fmt.Sprintf(" (undone by entry %d)", e.UndoneBy)
		}
		fmt.Fprintf(t, "%d\t%s\t%s\t%s\n", e.ID, minute(e.Time), safe(e.By), safe(change))
	}
	t.Flush()
}

func undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "undo ENTRY",
		Short:   "Undo the correction with this number in the log, and refit",
		Example: `  whosays workspace undo 7 --db news.db`,
		Args:    cobra.ExactArgs(1),
	}
	by := byFlag(cmd)
	return new(workspaceFlags).command(cmd, func(cmd *cobra.Command, ws *whosays.Workspace, args []string) (answer, error) {
		id, err := strconv.ParseInt(args[0], 10, 64)
		if err != nil {
			return answer{}, fmt.Errorf("%q is not the number of an entry: whosays workspace log lists them", args[0])
		}
		return answer{map[string]int64{"undone": id}, func(w io.Writer) {
			fmt.Fprintf(w, "Undid correction %d.\n", id)
		}}, ws.Undo(cmd.Context(), id, *by)
	})
}

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export DIR",
		Short:   "Write the results, the inputs, the log and the study to a folder",
		Example: `  whosays workspace export backup --out-format xlsx --db news.db`,
		Args:    cobra.ExactArgs(1),
	}
	var opt whosays.SaveOptions
	choiceFlag(cmd, &opt.Format, "out-format", "format of the tables", "csv", "jsonl", "parquet", "xlsx")
	return new(workspaceFlags).command(cmd, func(cmd *cobra.Command, ws *whosays.Workspace, args []string) (answer, error) {
		opt.Report = report.Workspace(cmd.Context(), ws)
		return answer{map[string]string{"folder": args[0]}, func(w io.Writer) {
			fmt.Fprintf(w, "Exported the workspace to %s.\n", safe(args[0]))
		}}, ws.Export(cmd.Context(), args[0], opt)
	})
}
