package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays/internal/ingest"
)

// eachRow calls do for each row of the table at path, says what it passed over,
// and returns the table's header.
func (r *readFlags) eachRow(cmd *cobra.Command, path string, columns []string, do func(*ingest.Table) error) ([]string, error) {
	opt, err := r.options()
	if err != nil {
		return nil, err
	}
	t, err := ingest.OpenTable(cmd.Context(), ingest.File{Path: path}, opt, columns...)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	for t.Next() {
		if err := do(t); err != nil {
			return nil, err
		}
	}
	if err := t.Err(); err != nil {
		return nil, err
	}
	r.note(cmd, t.Report())
	return t.Header(), nil
}

// note keeps a file's report, and says on standard error what was odd in it.
func (r *readFlags) note(cmd *cobra.Command, report ingest.Report) {
	r.reports = append(r.reports, report)
	for _, line := range report.Details() {
		cmd.PrintErrln(safe(report.Path + ": " + line))
	}
}

func oneStdin(first, second string) error {
	if first == "-" && second == "-" {
		return errors.New("only one file can come from standard input")
	}
	return nil
}
