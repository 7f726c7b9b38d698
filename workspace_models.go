package whosays

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/whosays-dev/whosays/internal/fault"
)

type modelNames struct {
	Model     string `json:"model,omitempty"`
	Embedder  string `json:"embedder,omitempty"`
	Precision string `json:"precision,omitempty"`
}

// chosen returns the models that w was opened with, filled in from stored.
func (w *Workspace) chosen(stored modelNames) modelNames {
	opt := w.opt.Models
	if opt.Model != Lite {
		opt.Model = anchored(opt.Model)
	}
	return modelNames{
		cmp.Or(opt.Model, stored.Model), cmp.Or(anchored(opt.Embedder), stored.Embedder), cmp.Or(opt.Precision, stored.Precision),
	}
}

// anchored makes a name that is a path mean the same from any folder.
func anchored(name string) string {
	if _, err := os.Stat(name); err == nil {
		if path, err := filepath.Abs(name); err == nil {
			return path
		}
	}
	return name
}

func (w *Workspace) open(names modelNames) *Models {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.models[names] == nil {
		opt := w.opt.Models
		opt.Model, opt.Embedder, opt.Precision = names.Model, names.Embedder, names.Precision
		w.models[names] = NewModels(opt)
	}
	return w.models[names]
}

// Models returns the models that w reads text with. Closing w closes them.
func (w *Workspace) Models(ctx context.Context) (*Models, error) {
	s, err := w.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return w.open(w.chosen(s.settings.Models)), nil
}

// admit waits for a turn at the models, and returns the function that ends it.
func (w *Workspace) admit(ctx context.Context) (leave func(), err error) {
	select {
	case w.queue <- struct{}{}:
	default:
		return nil, fault.Busy.Errorf("%d requests are already waiting for the model: try again shortly", maxQueued)
	}
	stop, err := take(ctx, w.running)
	if err != nil {
		<-w.queue
		return nil, err
	}
	return func() { stop(); <-w.queue }, nil
}
