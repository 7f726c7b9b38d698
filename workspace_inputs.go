package whosays

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/trust"
)

type (
	// An Input is a file or folder that was added to a workspace.
	Input = store.Input
	// Added says what became of one Part.
	Added = store.Added
	// Counts gives a number of rows of each kind.
	Counts = store.Counts
)

// A Part is rows that enter a workspace together, and can leave it together.
// A later part of the same name is a new version of the same file.
type Part struct {
	Name   string
	Inputs *corpus.Inputs
}

// LoadParts is [Load] with the rows of each file or folder kept apart.
func LoadParts(ctx context.Context, files []File, opt LoadOptions) ([]Part, []FileReport, error) {
	var (
		parts   []Part
		reports []FileReport
	)
	for _, file := range files {
		in, some, err := Load(ctx, []File{file}, opt)
		if err != nil {
			return nil, nil, err
		}
		parts, reports = append(parts, Part{filepath.Clean(file.Path), in}), append(reports, some...)
	}
	return parts, reports, nil
}

// AddOptions are the settings of [Workspace.Add]. Those that are given are
// remembered, and those that are not stay as they were.
type AddOptions struct {
	// Fit replaces all the settings of the fit if it names a method.
	Fit  trust.Options
	Read ReadOptions
	By   string // who did it, for the log
}

// An Update is the outcome of [Workspace.Add].
type Update struct {
	Inputs []Added
	// Result covers the whole workspace, with its corrections applied. Documents
	// that were already there may lack their text.
	Result *Result
}

// Add takes in the rows that the workspace does not have, and refits. Documents
// are searched again as a whole, which gives the result of one run on them all,
// and only the passages that are new are read.
//
// Rows that cannot be fitted are ErrInvalid. A claim that the workspace has in
// other words is ErrConflict, unless a new version of its file rewords it and it
// has no corrections. After any error the workspace is as it was.
func (w *Workspace) Add(ctx context.Context, parts []Part, opt AddOptions) (*Update, error) {
	var (
		u   Update
		err error
	)
	u.Result, err = w.change(ctx, func(d *draft) (err error) {
		if u.Inputs, err = w.stage(ctx, d, parts, opt); err != nil {
			return err
		}
		for _, added := range u.Inputs {
			if !added.Known && err == nil {
				err = d.log(ctx, &LogEntry{Action: store.ActionAdd, Summary: summaryOf(added), By: opt.By})
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	// The fit never sees a repeated row, since the workspace keeps each once.
	for i, part := range parts {
		kept := u.Inputs[i].Rows
		u.Result.Fit.Counts.Repeats += part.Inputs.Assertions.Len() - kept.Assertions + len(part.Inputs.Evidence) - kept.Evidence
	}
	return &u, nil
}

// Preview says what [Workspace.Add] would do, or returns the error that it would
// give for the rows. It writes nothing and loads no model. The estimate is of the
// passages that are new, and is nil if no document would be read.
func (w *Workspace) Preview(ctx context.Context, parts []Part, opt AddOptions) (added []Added, estimate *Estimate, err error) {
	var (
		next *rereading
		read int // candidates, by these models
	)
	err = w.store.Read(ctx, func(tx *store.Tx) error {
		d, err := loadDraft(ctx, tx)
		if err != nil {
			return err
		}
		if w.chosen(d.settings.Models) == d.settings.Models {
			read = d.reading.Reading.Candidates
		}
		if added, err = w.stage(ctx, d, parts, opt); err != nil {
			return err
		}
		if _, key := d.current(); key != nil && !slices.Equal(key, d.reading.Key) {
			next, err = d.unread(ctx, key)
		}
		return err
	})
	if err != nil || next == nil {
		return added, nil, err
	}
	e, err := w.open(next.settings.Models).Estimate(ctx, next.in.Claims, next.in.Documents, next.settings.Read)
	// Passages cannot be compared: a reading counts only those that the embedder left.
	if fresh := e.Candidates - read; fresh >= 0 && read > 0 {
		e.Seconds, e.Passages = e.Seconds*float64(fresh)/float64(e.Candidates), e.Passages*fresh/e.Candidates
	}
	return added, &e, err
}

// stage gives the draft the settings and the rows of a call of Add.
func (w *Workspace) stage(ctx context.Context, d *draft, parts []Part, opt AddOptions) (added []Added, err error) {
	if err := (Options{Read: opt.Read, Fit: opt.Fit}).Check(&corpus.Inputs{}); err != nil {
		return nil, fault.Invalid.Mark(err)
	}
	s := &d.settings
	if s.Models = w.chosen(s.Models); opt.Fit.Method != "" {
		s.Fit = opt.Fit
	}
	s.Fit.MaxIterations = cmp.Or(opt.Fit.MaxIterations, s.Fit.MaxIterations)
	s.Fit.Tolerance = cmp.Or(opt.Fit.Tolerance, s.Fit.Tolerance)
	s.Read.MaxDocuments = cmp.Or(opt.Read.MaxDocuments, s.Read.MaxDocuments)
	s.Read.Vectors = cmp.Or(anchored(opt.Read.Vectors), s.Read.Vectors)
	added = make([]Added, len(parts))
	for i, part := range parts {
		if added[i], err = d.add(ctx, part); err != nil {
			return nil, err
		}
	}
	return added, nil
}

func (d *draft) add(ctx context.Context, part Part) (Added, error) {
	// The reader or its checkpoint may have changed since the stored reading.
	d.reread = d.reread || len(part.Inputs.Documents)+len(part.Inputs.Claims) > 0
	added, err := d.contents.Add(part.Name, part.Inputs, now())
	if err != nil || added.Known || len(added.Reworded) == 0 {
		return added, err
	}
	corrections, err := d.tx.Corrections(ctx)
	for _, e := range corrections {
		if slices.Contains(added.Reworded, e.Correction.Claim) {
			return added, fault.Conflict.Errorf("%s rewords claim %q, and correction %d was made on the old wording: undo that first, or give the new claim an id of its own",
				part.Name, e.Correction.Claim, e.ID)
		}
	}
	return added, err
}

func summaryOf(added Added) string {
	summary := fmt.Sprintf("Added %s as input %d, with %v", added.Name, added.ID, added.Rows)
	if added.New != added.Rows {
		summary += fmt.Sprintf(" (new: %v)", added.New)
	}
	if added.Replaced != (Counts{}) {
		summary += fmt.Sprintf(", which changes %v", added.Replaced)
	}
	return summary + "."
}

// Inputs lists what was added and not removed, the oldest first.
func (w *Workspace) Inputs(ctx context.Context) (inputs []Input, err error) {
	err = w.store.Read(ctx, func(tx *store.Tx) (err error) {
		inputs, err = tx.Inputs(ctx)
		return err
	})
	return inputs, err
}

// Remove drops inputs, with the rows that no other input holds, and refits.
// Corrections stay, and apply again if their rows come back. An unknown ID is
// ErrNotFound.
func (w *Workspace) Remove(ctx context.Context, ids []int64, by string) error {
	remove := func(d *draft) error {
		d.tx.Erase()
		removed, err := d.contents.Remove(ids)
		for _, in := range removed {
			summary := fmt.Sprintf("Removed input %d, %s, with %v.", in.ID, in.Name, in.Rows)
			if err := d.log(ctx, &LogEntry{Action: store.ActionRemove, Summary: summary, By: by}); err != nil {
				return err
			}
		}
		return err
	}
	_, err := w.change(ctx, remove)
	if errors.Is(err, trust.ErrNoInput) {
		// The method has no rows left that it reads, and the default reads all.
		_, err = w.change(ctx, func(d *draft) error {
			d.settings.Fit = trust.Options{}
			return remove(d)
		})
	}
	return err
}
