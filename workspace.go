package whosays

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/trust"
)

// An ErrorKind sorts errors by what the caller can do about them.
type ErrorKind = fault.Kind

// The kinds of error that a Workspace returns. Test for them with errors.Is.
const (
	ErrNotFound = fault.NotFound
	ErrInvalid  = fault.Invalid
	ErrConflict = fault.Conflict // well formed, but at odds with what the workspace holds
	ErrTooLarge = fault.TooLarge
	ErrBusy     = fault.Busy // the same call may succeed later
	ErrDiskFull = fault.DiskFull
)

// WorkspaceOptions are the settings of [OpenWorkspace].
type WorkspaceOptions struct {
	// Create makes the file if it is missing.
	Create bool
	// Models reads text. A name left empty means the one that the workspace was
	// last read with.
	Models ModelOptions
}

// A Workspace keeps inputs, corrections and the fit that follows from them in
// one SQLite file. A change is stored together with its refit or not at all, and
// is on disk when its call returns. Any number of goroutines and processes may
// use one file at once.
type Workspace struct {
	store *store.Store
	opt   WorkspaceOptions
	// queue holds a token for each call that is waiting for a model or using one,
	// and running for each of the latter.
	queue, running chan struct{}

	// shown is the latest fit that a reader asked for, and written the latest
	// that this Workspace made, which spares loading it back.
	shown, written atomic.Pointer[snapshot]
	loading        chan struct{}
	checker        keptChecker

	mu     sync.Mutex
	models map[modelNames]*Models
}

// OpenWorkspace opens the workspace at path. A file that is not a workspace, or
// that a newer version wrote, is ErrInvalid and is left untouched.
func OpenWorkspace(ctx context.Context, path string, opt WorkspaceOptions) (*Workspace, error) {
	s, err := store.Open(ctx, path, opt.Create)
	if err != nil {
		return nil, err
	}
	return &Workspace{
		store: s, opt: opt, models: map[modelNames]*Models{}, loading: make(chan struct{}, 1),
		queue: make(chan struct{}, maxQueued), running: make(chan struct{}, maxRunning),
		checker: keptChecker{turn: make(chan struct{}, 1)},
	}, nil
}

// Close closes the file and the models. No call may be in progress.
func (w *Workspace) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := w.store.Close()
	for _, m := range w.models {
		err = errors.Join(err, m.Close())
	}
	return err
}

// The names of the values that a workspace stores whole.
const (
	settingsBlob = "settings"
	readingBlob  = "reading"
	notesBlob    = "notes"
	fitBlob      = "fit"
	modelBlob    = "model"
)

// settings are what a workspace remembers from one change to the next.
type settings struct {
	Models modelNames    `json:"models"`
	Read   ReadOptions   `json:"read"`
	Fit    trust.Options `json:"fit"`
}
