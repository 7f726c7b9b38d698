package whosays

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/export"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/store"
)

// Export writes everything in the workspace under dir: the result files in
// results/, the uncorrected rows in inputs/ as [Load] reads them, and the log,
// the list of inputs and the study beside those. It replaces an earlier export,
// and overwrites no other file.
func (w *Workspace) Export(ctx context.Context, dir string, opt SaveOptions) error {
	format, err := opt.format()
	if err != nil {
		return fault.Invalid.Mark(err)
	}
	var (
		in      *corpus.Inputs
		result  *Result
		inputs  []Input
		entries []LogEntry
	)
	err = w.store.Read(ctx, func(tx *store.Tx) error {
		d, err := loadDraft(ctx, tx)
		if err != nil {
			return err
		}
		if err := tx.LoadText(ctx, d.contents); err != nil {
			return err
		}
		in, _ = d.current()
		// The fit is a function of what is stored, so this is the stored one again.
		if result, _, err = d.fit(ctx, in, d.reading.restore()); err != nil {
			return err
		}
		if inputs, err = tx.Inputs(ctx); err != nil {
			return err
		}
		entries, _, err = tx.Log(ctx, LogQuery{})
		return err
	})
	if err != nil {
		return err
	}

	err = replaceFolder(dir, func(folder *export.Folder) error {
		return errors.Join(exportLog(folder, format, entries), exportInputList(folder, format, inputs), w.exportStudy(ctx, folder, format))
	})
	if err != nil {
		return err
	}
	if err := replaceFolder(filepath.Join(dir, "inputs"), func(f *export.Folder) error { return exportRows(f, format, in) }); err != nil {
		return err
	}
	return result.Save(ctx, filepath.Join(dir, "results"), opt)
}

// ExportZip writes what [Workspace.Export] does as one zip archive. It writes
// nothing to out until the export has succeeded.
func (w *Workspace) ExportZip(ctx context.Context, out io.Writer, opt SaveOptions) error {
	leave, err := w.admit(ctx)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "whosays-export-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = w.Export(ctx, dir, opt)
	}
	// A slow download must not keep others from the models.
	if leave(); err != nil {
		return err
	}
	manifests, err := fs.Glob(os.DirFS(dir), "*/"+export.Manifest)
	for _, name := range append(manifests, export.Manifest) {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	if err != nil {
		return err
	}
	archive := zip.NewWriter(out)
	if err := archive.AddFS(os.DirFS(dir)); err != nil {
		return err
	}
	return archive.Close()
}

func replaceFolder(dir string, write func(*export.Folder) error) error {
	folder, err := export.Stage(dir)
	if err != nil {
		return err
	}
	defer folder.Abort()
	if err := write(folder); err != nil {
		return err
	}
	return folder.Commit()
}

func exportLog(f *export.Folder, format export.Format, entries []LogEntry) error {
	slices.Reverse(entries)
	header := columns("id# time action summary by undone_by# kind claim source document stance value into trust.9 strength.9 note")
	return exportTable(f, "log", format, header, len(entries), func(i int) []any {
		e, c := entries[i], Correction{}
		var trust any
		if e.Correction != nil {
			if c = *e.Correction; c.Kind == store.SetPrior {
				trust = c.Trust
			}
		}
		return []any{
			int(e.ID), e.Time, e.Action, e.Summary, e.By, stated(int(e.UndoneBy)),
			c.Kind, c.Claim, c.Source, c.Document, c.Stance, c.Value, c.Into, trust, stated(c.Strength), c.Note,
		}
	})
}

func exportInputList(f *export.Folder, format export.Format, inputs []Input) error {
	header := columns("id# name added claims# documents# assertions# evidence# gold# priors#")
	return exportTable(f, "added", format, header, len(inputs), func(i int) []any {
		in, n := inputs[i], inputs[i].Rows
		return []any{int(in.ID), in.Name, in.Added, n.Claims, n.Documents, n.Assertions, n.Evidence, n.Gold, n.Priors}
	})
}

// exportRows writes a table for each kind of row that there is.
func exportRows(f *export.Folder, format export.Format, in *corpus.Inputs) error {
	var values, stances []int
	for row, value := range in.Assertions.Value {
		if _, ok := corpus.ValueStance(value); ok {
			stances = append(stances, row)
		} else {
			values = append(values, row)
		}
	}
	assertion := func(rows []int) func(int) []any {
		return func(i int) []any {
			a := in.Assertions.At(rows[i])
			return []any{a.Source, a.Claim, cmp.Or(a.Value, a.Stance.String()), stated(a.Confidence), stated(a.Date)}
		}
	}
	var err error
	write := func(name string, format export.Format, header string, n int, row func(int) []any) {
		if n > 0 && err == nil {
			err = exportTable(f, name, format, columns(header), n, row)
		}
	}
	claims := slices.DeleteFunc(slices.Clone(in.Claims), func(c corpus.Claim) bool { return c.Text == "" })
	write("claims", format, "claim_id text group", len(claims), func(i int) []any {
		return []any{claims[i].ID, claims[i].Text, claims[i].Group}
	})
	// A spreadsheet's cell cannot hold a long article.
	write("documents", export.JSONL, "id source url title date claim_id text", len(in.Documents), func(i int) []any {
		d := in.Documents[i]
		return []any{d.ID, d.Source, d.URL, d.Title, stated(d.Date), d.ClaimID, d.Text}
	})
	write("assertions", format, "source claim value confidence.9 date", len(values), assertion(values))
	write("stances", format, "source claim_id stance confidence.9 date", len(stances), assertion(stances))
	write("evidence", format, "source claim_id supports.9 refutes.9 neutral.9 document quote origin", len(in.Evidence), func(i int) []any {
		e := in.Evidence[i]
		return []any{e.Source, e.Claim, e.Supports, e.Refutes, e.Neutral, e.Document, e.Quote, e.Origin}
	})
	write("gold", format, "claim value", len(in.Gold), func(i int) []any { return []any{in.Gold[i].Claim, in.Gold[i].Value} })
	write("priors", format, "source trust.9 strength.9", len(in.Priors), func(i int) []any {
		return []any{in.Priors[i].Source, in.Priors[i].Trust, stated(in.Priors[i].Strength)}
	})
	return err
}
