package whosays

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/stance"
)

// A keptReading is a reading with the mark of what was read, and how.
type keptReading struct {
	Key      []byte
	Evidence []corpus.Evidence
	Reading  Reading // without its evidence, and with no model work counted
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
