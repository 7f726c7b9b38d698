package whosays

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/correct"
	"github.com/whosays-dev/whosays/internal/evidence"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/ingest"
	"github.com/whosays-dev/whosays/internal/progress"
	"github.com/whosays-dev/whosays/internal/stance"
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

// A keptReading is a reading with the mark of what was read, and how.
type keptReading struct {
	Key      []byte
	Evidence []corpus.Evidence
	Reading  Reading // without its evidence, and with no model work counted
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

// A rereading takes a draft's documents out of its transaction, to be read.
type rereading struct {
	in       *corpus.Inputs
	key      []byte
	settings settings
	grown    bool         // text was added to what had been read
	notes    stance.Notes // the last reading's, and then this one's
	reading  *Reading
}

func (*rereading) Error() string { return "the documents have not been read" }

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

func (r *rereading) do(ctx context.Context, models *Models) (err error) {
	if r.grown && !models.Lite() {
		// With few new pairs, loading the models is a third of the work, and the
		// search leaves a core idle for much of its time.
		scores, err := models.scorer(ctx)
		if err != nil {
			return err
		}
		var warming sync.WaitGroup
		wanted, stop := context.WithCancel(ctx)
		warming.Go(func() { scores.Warm(wanted) })
		defer warming.Wait()
		defer stop()
	}
	memo := stance.NewMemo(r.notes)
	r.reading, err = models.read(ctx, r.in.Claims, r.in.Documents, r.settings.Read, memo)
	r.notes = memo.Notes()
	return err
}

// read returns the reading with this key, and sees that it is the stored one.
// If there is none yet, the error is a *rereading.
func (d *draft) read(ctx context.Context, key []byte, done *rereading) (*Reading, error) {
	put := func(kept *keptReading, notes *stance.Notes) error {
		if err := d.tx.Put(ctx, readingBlob, kept); err != nil {
			return err
		}
		return d.tx.Put(ctx, notesBlob, notes)
	}
	switch {
	case key == nil:
		return nil, put(&keptReading{}, &stance.Notes{})
	case slices.Equal(key, done.key):
		return done.reading, put(keep(done.reading, key), &done.notes)
	case slices.Equal(key, d.reading.Key) && !d.reread:
		return d.reading.restore(), nil
	}
	next, err := d.unread(ctx, key)
	if err != nil {
		return nil, err
	}
	return nil, next
}

// unread takes the draft's documents out, with their text.
func (d *draft) unread(ctx context.Context, key []byte) (*rereading, error) {
	next := &rereading{key: key, settings: d.settings, grown: d.reread && d.reading.Key != nil && !slices.Equal(key, d.reading.Key)}
	if err := cmp.Or(d.tx.LoadText(ctx, d.contents), d.tx.Get(ctx, notesBlob, &next.notes)); err != nil {
		return nil, err
	}
	next.in, _ = d.current()
	return next, nil
}

func keep(r *Reading, key []byte) *keptReading {
	kept := &keptReading{key, r.Evidence, *r}
	kept.Reading.Evidence = nil
	for _, usage := range []**ModelUsage{&kept.Reading.Models.Entailer, &kept.Reading.Models.Embedder} {
		if u := *usage; u != nil {
			idle := *u
			idle.Scored, idle.Cached = 0, 0
			*usage = &idle
		}
	}
	return kept
}

// restore returns the reading, or nil if none is kept.
func (k *keptReading) restore() *Reading {
	if k.Key == nil {
		return nil
	}
	r := k.Reading
	r.Evidence = k.Evidence
	return &r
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
