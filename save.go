package whosays

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/whosays-dev/whosays/internal/export"
	"github.com/whosays-dev/whosays/trust"
	"github.com/whosays-dev/whosays/view"
)

// SaveOptions are the settings of [Result.Save] and [Workspace.Export]. The zero
// value writes CSV.
type SaveOptions struct {
	// Format is that of the tables: csv, jsonl, parquet or xlsx.
	Format string
	// Report, when set, writes report.html.
	Report func(io.Writer, *view.View) error
}

// Check returns the error that Save would give for these options and this
// folder, so that a long run can fail before it starts.
func (o SaveOptions) Check(dir string) error {
	format, err := o.format()
	if err != nil {
		return err
	}
	names := []string{"run.json", "fit.json", "report.html"}
	for _, t := range resultTables() {
		names = append(names, t.name+"."+string(format))
	}
	return export.CheckFree(dir, names...)
}

func (o SaveOptions) format() (export.Format, error) {
	if o.Format == "" {
		return export.CSV, nil
	}
	return export.ParseFormat(o.Format)
}

// Save writes the result files to dir. Earlier results there are replaced all at
// once or not at all, and no other file is ever overwritten.
func (r *Result) Save(ctx context.Context, dir string, opt SaveOptions) error {
	format, err := opt.format()
	if err != nil {
		return err
	}
	folder, err := export.Stage(dir)
	if err != nil {
		return err
	}
	defer folder.Abort()

	var files errgroup.Group
	for _, t := range resultTables() {
		if t.onlyAuto && r.Fit.Options.Method != trust.Auto {
			continue
		}
		files.Go(func() error {
			return folder.WriteTable(t.name, format, t.columns, func(w *export.Writer) error {
				t.write(ctx, r, w)
				return ctx.Err()
			})
		})
	}
	files.Go(func() error { return folder.WriteFile("run.json", r.WriteJSON) })
	if r.Fit.Model != nil {
		files.Go(func() error {
			return folder.WriteFile("fit.json", func(w io.Writer) error { return json.NewEncoder(w).Encode(r.Fit.Model) })
		})
	}
	if opt.Report != nil {
		files.Go(func() error {
			return folder.WriteFile("report.html", func(w io.Writer) error { return opt.Report(w, r.View()) })
		})
	}
	if err := files.Wait(); err != nil {
		return err
	}
	return folder.Commit()
}

// listed is the most claims that run.json names in one list.
const listed = 1000

// A departure is a verdict that goes against the plain majority.
type departure struct {
	Claim      string `json:"claim"`
	Value      string `json:"value"`
	Majority   string `json:"majority"`
	AgainstAll bool   `json:"against_all,omitempty"`
}

// WriteJSON writes the record of the run that run.json holds.
func (r *Result) WriteJSON(w io.Writer) error {
	type settings struct {
		trust.Options
		ReadOptions
	}
	record := struct {
		Version     string            `json:"version"`
		Settings    settings          `json:"settings"`
		Files       []FileReport      `json:"files,omitempty"`
		Reading     *Reading          `json:"reading,omitempty"`
		Unread      int               `json:"documents_unused_by_method,omitempty"`
		Claims      int               `json:"claims"`
		Sources     int               `json:"sources"`
		Statuses    map[string]int    `json:"statuses"`
		Counts      trust.Counts      `json:"counts"`
		Convergence trust.Convergence `json:"convergence"`
		Departures  []departure       `json:"differs_from_majority"`
	}{
		Version: Version, Settings: settings{r.Fit.Options, r.read}, Files: r.Files, Reading: r.Reading,
		Claims: len(r.Fit.Claims), Sources: len(r.Fit.Sources),
		Counts: r.Fit.Counts, Convergence: r.Fit.Convergence, Departures: []departure{},
	}
	if r.Reading == nil {
		record.Unread = len(r.Inputs.Documents)
	}
	s := r.View().Summary()
	record.Statuses = map[string]int{"decided": s.Decided, "contested": s.Contested, "tie": s.Tie, "pinned": s.Pinned, "no_evidence": s.NoEvidence}
	for v := range slices.Values(r.Fit.Claims) {
		if v.Differs() && len(record.Departures) < listed {
			record.Departures = append(record.Departures, departure{v.Claim, v.Value, v.Majority, v.AgainstAll})
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(record)
}

// claimTexts returns the text of each claim that has one, by ID.
func (r *Result) claimTexts() map[string]string {
	texts := make(map[string]string, len(r.Inputs.Claims))
	for _, c := range r.Inputs.Claims {
		texts[c.ID] = c.Text
	}
	return texts
}
