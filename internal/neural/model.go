// Package neural scores entailment and embeds sentences with Hugging Face
// checkpoints, in process and on the CPU.
package neural

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/whosays-dev/whosays/internal/neural/encoder"
	"github.com/whosays-dev/whosays/internal/neural/tokenizer"
)

// The models that are used unless the user names others.
const (
	DefaultEntailer = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
	DefaultEmbedder = "sentence-transformers/all-MiniLM-L6-v2"
)

// A Precision is the arithmetic of a model's dense layers.
type Precision = encoder.Precision

// The precisions.
const (
	Auto Precision = "" // the fastest on this CPU that keeps the stances of FP32
	FP32           = encoder.FP32
	BF16           = encoder.BF16
	Int8           = encoder.Int8
)

// Options are the settings of Open. The zero value works.
type Options struct {
	Precision Precision
}

// An Identity holds all that a model's scores depend on.
type Identity struct {
	Name string `json:"name"`
	// Revision is the Hub's commit or, for a folder, a hash of its files.
	Revision  string    `json:"revision"`
	Precision Precision `json:"precision"` // never Auto
	// Kernels is the kind of CPU, where that changes more than a score's last digits.
	Kernels string `json:"kernels,omitempty"`
}

// Arithmetic returns the precision with any kernels, as in "int8 on AVX2".
func (id Identity) Arithmetic() string {
	if id.Kernels == "" {
		return string(id.Precision)
	}
	return fmt.Sprintf("%s on %s", id.Precision, id.Kernels)
}

// String returns the identity on one line, which can serve as a cache key.
func (id Identity) String() string {
	return fmt.Sprintf("%s@%s (%s)", id.Name, id.Revision, id.Arithmetic())
}

// A Model is an entailment model or an embedder. It is safe for concurrent use.
type Model struct {
	identity Identity
	layout

	inUse     sync.RWMutex  // read-held by each call, so that Close waits for them
	loading   chan struct{} // a lock that a cancelled call stops waiting for
	tokenizer *tokenizer.Tokenizer
	encoder   *encoder.Encoder
}

// Open finds a model in a folder, or by its name on the Hugging Face Hub
// ("owner/model" or "owner/model@revision"), and downloads what is not cached.
// Weights are loaded at first use. A failed download is a *DownloadError.
func Open(ctx context.Context, nameOrDir string, opt Options) (*Model, error) {
	if err := encoder.Available(); err != nil {
		return nil, err
	}
	switch opt.Precision {
	case Auto, "auto":
		opt.Precision = Auto
	case FP32, BF16, Int8:
	default:
		return nil, fmt.Errorf("unknown precision %q: use auto, %s, %s or %s", opt.Precision, FP32, BF16, Int8)
	}
	from, err := openOrigin(nameOrDir)
	if err != nil {
		return nil, err
	}
	m := &Model{loading: make(chan struct{}, 1)}
	if m.layout, err = readLayout(ctx, from); err != nil {
		return nil, err
	}
	m.identity = from.identity()
	m.identity.Precision = cmp.Or(opt.Precision, m.defaultPrecision())
	m.identity.Kernels = encoder.Kernels(m.identity.Precision)
	return m, nil
}

// Identity says which model this is.
func (m *Model) Identity() Identity { return m.identity }

// Close waits for calls under way, and frees the weights. A later call loads
// them again.
func (m *Model) Close() {
	m.inUse.Lock()
	defer m.inUse.Unlock()
	if m.encoder != nil {
		m.encoder.Close()
		m.encoder, m.tokenizer = nil, nil
		debug.FreeOSMemory()
	}
}

// load reads the weights and the vocabulary, unless that has been done. The
// caller holds inUse.
func (m *Model) load(ctx context.Context) error {
	select {
	case m.loading <- struct{}{}:
		defer func() { <-m.loading }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if m.encoder != nil {
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		m.tokenizer, err = tokenizer.Load(m.tokenizerPath)
		return err
	})
	group.Go(func() (err error) {
		m.encoder, err = encoder.Load(ctx, m.config, m.weightsPath, m.identity.Precision, m.pooling)
		return err
	})
	err := group.Wait()
	if err != nil && m.encoder != nil {
		m.encoder.Close()
		m.encoder = nil
	}
	return err
}
