// Package score puts the cache in front of the neural models, so that no text
// is scored twice: not within a call, not by a rerun, and not after a kill.
package score

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/whosays-dev/whosays/internal/cache"
	"github.com/whosays-dev/whosays/internal/cluster"
	"github.com/whosays-dev/whosays/internal/neural"
)

// Options choose the models. The zero value means the defaults.
type Options struct {
	Entailer  string // a Hugging Face name or a folder
	Embedder  string
	Precision neural.Precision
	CacheDir  string
	Queue     string // a postgres:// address, if workers are to do the scoring
}

// Models opens each model when it is first needed. It is safe for concurrent use.
type Models struct {
	cache              *cache.Cache
	queue              *cluster.Queue // nil without workers
	entailer, embedder model
	opt                Options
}

type model struct {
	name   string
	mu     sync.Mutex
	open   *neural.Model
	counts struct{ Scored, Cached int }
}

// Open opens the cache and any queue.
func Open(ctx context.Context, opt Options) (*Models, error) {
	c, err := cache.Open(ctx, opt.CacheDir)
	if err != nil {
		return nil, err
	}
	m := &Models{cache: c, opt: opt}
	if opt.Queue != "" {
		if m.queue, err = cluster.Open(ctx, opt.Queue); err != nil {
			return nil, errors.Join(err, c.Close())
		}
	}
	m.entailer.name = cmp.Or(opt.Entailer, neural.DefaultEntailer)
	m.embedder.name = cmp.Or(opt.Embedder, neural.DefaultEmbedder)
	return m, nil
}

func (m *Models) get(ctx context.Context, which *model) (*neural.Model, error) {
	which.mu.Lock()
	defer which.mu.Unlock()
	if which.open != nil {
		return which.open, nil
	}
	var err error
	which.open, err = neural.Open(ctx, which.name, neural.Options{Precision: m.opt.Precision})
	return which.open, err
}

// A Usage names a model and counts its work.
type Usage struct {
	Name      string `json:"name"`
	Revision  string `json:"revision"`
	Precision string `json:"precision"`
	// Kernels is the kind of CPU, where the scores depend on it.
	Kernels string `json:"kernels,omitempty"`
	Scored  int    `json:"scored"` // distinct inputs that the model ran on
	Cached  int    `json:"cached"` // distinct inputs of each call that the cache held
}

// Entailer describes the entailment model, and downloads it if need be.
func (m *Models) Entailer(ctx context.Context) (Usage, error) { return m.usage(ctx, &m.entailer) }

// Embedder describes the embedding model, and downloads it if need be.
func (m *Models) Embedder(ctx context.Context) (Usage, error) { return m.usage(ctx, &m.embedder) }

func (m *Models) usage(ctx context.Context, which *model) (Usage, error) {
	open, err := m.get(ctx, which)
	if err != nil {
		return Usage{}, err
	}
	which.mu.Lock()
	defer which.mu.Unlock()
	id := open.Identity()
	return Usage{id.Name, id.Revision, string(id.Precision), id.Kernels, which.counts.Scored, which.counts.Cached}, nil
}

// Close frees the models and closes the cache.
func (m *Models) Close() error {
	for _, which := range []*model{&m.entailer, &m.embedder} {
		if which.open != nil {
			which.open.Close()
		}
	}
	if m.queue != nil {
		m.queue.Close()
	}
	return m.cache.Close()
}
