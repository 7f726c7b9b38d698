package whosays

import (
	"context"
	"fmt"
	"slices"

	"github.com/whosays-dev/whosays/internal/correct"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/view"
)

type (
	// A Correction is a user's change to what the fit is given. Its Kind is
	// "stance" (with Claim, Source, Document and Stance), "pin" (Claim and Value),
	// "prior" (Source, Trust and Strength) or "merge" (Source and Into). Note and
	// By go in the log.
	Correction = store.Correction
	// A LogEntry records one change to a workspace: its ID, Time, Action, Summary
	// and any Correction.
	LogEntry = store.LogEntry
	// A LogQuery picks entries of the log by Claim, Source, Offset and Limit. The
	// zero value picks all.
	LogQuery = store.LogQuery
)

// Correct logs c and refits from the stored evidence, with no model. The
// correction holds through every later refit, until it is undone. One that names
// something that is not there is ErrNotFound, and a wrong one is ErrInvalid.
func (w *Workspace) Correct(ctx context.Context, c Correction) (LogEntry, error) {
	var entry LogEntry
	_, err := w.change(ctx, func(d *draft) error {
		// No other write can come between, so this is the draft's fit.
		v, err := w.View(ctx)
		if err != nil {
			return err
		}
		entry, err = d.correct(ctx, v, c)
		return err
	})
	if err != nil {
		return LogEntry{}, err
	}
	return entry, nil
}

// correct checks c against the draft, whose fit v shows, and logs it.
func (d *draft) correct(ctx context.Context, v *view.View, c Correction) (entry LogEntry, err error) {
	state := correct.State{View: v}
	state.Rows, _ = d.current()
	state.Rows.Evidence = slices.Concat(d.reading.Evidence, state.Rows.Evidence)
	if state.Corrections, err = d.corrections(ctx); err != nil {
		return entry, err
	}
	if entry, err = state.Check(c); err != nil {
		return entry, err
	}
	err = d.log(ctx, &entry)
	return entry, err
}

// Undo withdraws the correction that log entry id made, and refits. An unknown
// ID is ErrNotFound, and an entry that is no correction in force is ErrConflict.
func (w *Workspace) Undo(ctx context.Context, id int64, by string) error {
	_, err := w.change(ctx, func(d *draft) error {
		e, err := d.tx.Entry(ctx, id)
		switch {
		case err != nil:
			return err
		case e == nil:
			return fault.NotFound.Errorf("the log has no entry %d", id)
		case e.Action != store.ActionCorrect:
			return fault.Conflict.Errorf("entry %d is not a correction, so it cannot be undone: add or remove the input, or make the correction again", id)
		case e.UndoneBy != 0:
			return fault.Conflict.Errorf("correction %d was already undone, by entry %d", id, e.UndoneBy)
		}
		undo := LogEntry{Action: store.ActionUndo, By: by, Correction: e.Correction, Summary: fmt.Sprintf("Undid correction %d: %s", id, e.Summary)}
		if err := d.log(ctx, &undo); err != nil {
			return err
		}
		return d.tx.MarkUndone(ctx, id, undo.ID)
	})
	return err
}

// Log returns the changes that q picks, the newest first.
func (w *Workspace) Log(ctx context.Context, q LogQuery) (view.Page[LogEntry], error) {
	page := view.Page[LogEntry]{Offset: max(q.Offset, 0)}
	err := w.store.Read(ctx, func(tx *store.Tx) (err error) {
		page.Items, page.Total, err = tx.Log(ctx, q)
		return err
	})
	return page, err
}
