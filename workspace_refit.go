package whosays

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/correct"
	"github.com/whosays-dev/whosays/internal/evidence"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/ingest"
	"github.com/whosays-dev/whosays/internal/progress"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/trust"
	"github.com/whosays-dev/whosays/view"
)

// A draft is a workspace's state, loaded in a transaction to be changed.
type draft struct {
	tx       *store.Tx
	contents *store.Contents
	settings settings
	// reading is the stored one, and may be of other documents than the draft's.
	reading *keptReading
	// reread asks for a new reading even if the stored one is of these documents.
	reread bool
	// respelled is what current last did to sources that differ only in case.
	respelled map[string]string
}

func loadDraft(ctx context.Context, tx *store.Tx) (*draft, error) {
	d := &draft{tx: tx, reading: &keptReading{}}
	var err error
	if d.contents, err = tx.Contents(ctx); err != nil {
		return nil, err
	}
	return d, cmp.Or(tx.GetJSON(ctx, settingsBlob, &d.settings), tx.Get(ctx, readingBlob, d.reading))
}

// log appends an entry, dated now.
func (d *draft) log(ctx context.Context, e *LogEntry) error {
	e.Time = now()
	return d.tx.Append(ctx, e)
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// current returns the inputs in force, and the key of the reading that they
// need, which is nil if they need none. Documents may wait for their claims.
func (d *draft) current() (*corpus.Inputs, []byte) {
	in, digest := d.contents.Current()
	// One run would have done this over all the files together.
	in.Assertions.Source, in.Evidence = slices.Clone(in.Assertions.Source), slices.Clone(in.Evidence)
	d.respelled = ingest.MergeSourceCase(in)
	worded := slices.ContainsFunc(in.Claims, func(c corpus.Claim) bool { return strings.TrimSpace(c.Text) != "" })
	if !worded || !(Options{Fit: d.settings.Fit}).ReadsDocuments(in) {
		return in, nil
	}
	s := d.settings
	return in, fmt.Appendf(nil, "%x %q %q %d %q", digest, d.respelled, s.Models, cmp.Or(s.Read.MaxDocuments, evidence.DefaultMaxDocuments), s.Read.Vectors)
}

// corrections returns those in force, with their sources spelt as current has them.
func (d *draft) corrections(ctx context.Context) ([]LogEntry, error) {
	corrections, err := d.tx.Corrections(ctx)
	correct.Respell(corrections, d.respelled)
	return corrections, err
}

// change applies edit, refits, and stores both in one transaction.
//
// Reading can take minutes, so it never holds the file: when a draft needs it,
// the transaction is dropped, the documents are read, and edit runs again on
// whatever the file holds by then.
func (w *Workspace) change(ctx context.Context, edit func(*draft) error) (*Result, error) {
	for done := new(rereading); ; {
		var result *Result
		err := w.store.Write(ctx, func(tx *store.Tx) error {
			d, err := loadDraft(ctx, tx)
			if err != nil {
				return err
			}
			if err := edit(d); err != nil {
				return err
			}
			in, key := d.current()
			reading, err := d.read(ctx, key, done)
			if err != nil {
				return err
			}
			result, err = w.commit(ctx, d, in, reading)
			return err
		})
		next, ok := errors.AsType[*rereading](err)
		if !ok {
			return result, err
		}
		if err := next.do(ctx, w.open(next.settings.Models)); err != nil {
			return nil, err
		}
		done = next
	}
}

// commit fits the draft and writes it.
func (w *Workspace) commit(ctx context.Context, d *draft, in *corpus.Inputs, reading *Reading) (*Result, error) {
	r, data, err := d.fit(ctx, in, reading)
	if err != nil {
		return nil, err
	}
	progress.Report(ctx, progress.Step{Task: "saving the workspace"})
	data.Freeze()
	tx := d.tx
	if err := tx.Save(ctx, d.contents); err != nil {
		return nil, err
	}
	if err := tx.Put(ctx, fitBlob, data); err != nil {
		return nil, err
	}
	if err := tx.PutJSON(ctx, modelBlob, r.Fit.Model); err != nil {
		return nil, err
	}
	if err := tx.PutJSON(ctx, settingsBlob, d.settings); err != nil {
		return nil, err
	}
	model := r.Fit.Model
	s := &snapshot{settings: d.settings, view: r.view, model: func() (*trust.Model, error) { return model, nil }}
	if s.revision, err = tx.Revise(ctx); err != nil {
		return nil, err
	}
	if w.shown.Load() != nil {
		// There are readers, who go on with the old fit meanwhile.
		s.view.Prepare()
	}
	w.written.Store(s)
	return r, nil
}

// fit applies the corrections in force to the inputs and the reading, and fits.
func (d *draft) fit(ctx context.Context, in *corpus.Inputs, reading *Reading) (*Result, *view.Data, error) {
	corrections, err := d.corrections(ctx)
	if err != nil {
		return nil, nil, err
	}
	rows := *in
	if reading != nil {
		rows.Evidence = slices.Concat(reading.Evidence, in.Evidence)
	}
	corrected := correct.Apply(&rows, corrections)

	progress.Report(ctx, progress.Step{Task: "fitting"})
	documents := rows.Documents
	rows.Documents = nil
	r := &Result{Inputs: &rows, Fit: &trust.Result{Options: d.settings.Fit, Convergence: trust.Convergence{Converged: true}}}
	if len(rows.Claims)+len(rows.Evidence)+rows.Assertions.Len() > 0 {
		if r, err = Run(ctx, &rows, Options{Read: d.settings.Read, Fit: d.settings.Fit}); err != nil {
			return nil, nil, fault.Invalid.Mark(err)
		}
	}
	rows.Documents, rows.Evidence, r.Reading = documents, in.Evidence, reading
	data := view.NewData(&rows, r.Evidence, r.Fit)
	data.Corrected = corrected
	r.view = view.New(data)
	return r, data, nil
}
