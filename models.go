package whosays

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/whosays-dev/whosays/internal/neural"
	"github.com/whosays-dev/whosays/internal/score"
	"github.com/whosays-dev/whosays/internal/stance"
)

// Lite names the reader that is built in and needs no neural model.
const Lite = "lite"

// A DownloadError says that a model is not cached and could not be downloaded.
type DownloadError = neural.DownloadError

// ModelOptions choose the models. The zero value means the defaults.
type ModelOptions struct {
	// Model reads stances. It is Lite, a folder written by [Models.Adapt], or an
	// entailment checkpoint's folder or Hugging Face name.
	Model string
	// Embedder is a sentence embedding checkpoint's folder or Hugging Face name.
	Embedder string
	// Precision is fp32, bf16 or int8. Empty means the fastest on this CPU that
	// keeps the stances of fp32.
	Precision string
	// CacheDir holds the score cache. Empty means $WHOSAYS_CACHE or, without
	// that, whosays in the user's cache folder.
	CacheDir string
	// Queue is the postgres:// address of a queue whose workers do the neural
	// scoring. Empty means this machine does.
	Queue string
}

// Models holds the stance reader and the neural models behind it. Nothing is
// opened or downloaded until a call needs it. It is safe for concurrent use.
type Models struct {
	opt     ModelOptions
	choice  func() (stance.Saved, error)
	skimmer func() (*stance.Reader, error)

	mu     sync.Mutex
	scores *score.Models
}

// NewModels returns the models that opt names. The caller closes them.
func NewModels(opt ModelOptions) *Models {
	return &Models{
		opt:    opt,
		choice: sync.OnceValues(opt.choose),
		skimmer: sync.OnceValues(func() (*stance.Reader, error) {
			weights, err := stance.Shipped(true)
			return stance.NewReader(weights, nil), err
		}),
	}
}

// choose finds the reader's weights and the checkpoints that go with them.
func (o ModelOptions) choose() (stance.Saved, error) {
	if o.Model == Lite {
		weights, err := stance.Shipped(true)
		return stance.Saved{Embedder: o.Embedder, Weights: weights}, err
	}
	saved, err := stance.Load(o.Model)
	if err != nil {
		return stance.Saved{}, err
	}
	if saved != nil {
		saved.Embedder = cmp.Or(o.Embedder, saved.Embedder)
		return *saved, nil
	}
	weights, err := stance.Shipped(false)
	return stance.Saved{Entailer: o.Model, Embedder: o.Embedder, Weights: weights}, err
}

// Lite reports whether stances are read without a neural model.
func (m *Models) Lite() bool {
	choice, err := m.choice()
	return err == nil && choice.Weights.Lite
}

// scorer returns the neural models, behind their cache.
func (m *Models) scorer(ctx context.Context) (*score.Models, error) {
	choice, err := m.choice()
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.scores == nil {
		m.scores, err = score.Open(ctx, m.opt.scoring(choice))
	}
	return m.scores, err
}

func (o ModelOptions) scoring(choice stance.Saved) score.Options {
	return score.Options{
		Entailer: choice.Entailer, Embedder: choice.Embedder,
		Precision: neural.Precision(o.Precision), CacheDir: o.CacheDir, Queue: o.Queue,
	}
}

// Work makes this machine a worker on ModelOptions.Queue until ctx ends, and then
// returns nil.
func (m *Models) Work(ctx context.Context) error {
	choice, err := m.choice()
	if err != nil {
		return err
	}
	if choice.Weights.Lite {
		return errLiteIsBare
	}
	return score.Work(ctx, m.opt.scoring(choice))
}

// reader returns the stance reader that the options name.
func (m *Models) reader(ctx context.Context) (*stance.Reader, error) {
	choice, err := m.choice()
	switch {
	case err != nil:
		return nil, err
	case m.opt.Model == Lite:
		return m.skimmer()
	case choice.Weights.Lite:
		return stance.NewReader(choice.Weights, nil), nil
	}
	scores, err := m.scorer(ctx)
	return stance.NewReader(choice.Weights, scores), err
}

// ModelUsage names a neural model and counts the inputs that it ran on and those
// that the cache held.
type ModelUsage = score.Usage

// Usage says which models read stances, and how much they have done since
// [NewModels].
type Usage struct {
	// Reader is "lite", "built-in" or the folder of an adapted reader.
	Reader   string      `json:"reader"`
	Entailer *ModelUsage `json:"entailer,omitempty"`
	Embedder *ModelUsage `json:"embedder,omitempty"`
}

// Usage describes the models, and downloads them if they are not cached.
func (m *Models) Usage(ctx context.Context) (Usage, error) {
	choice, err := m.choice()
	if err != nil || choice.Weights.Lite {
		return Usage{Reader: m.opt.Model}, err
	}
	u := Usage{Reader: m.opt.Model}
	if choice.Entailer == m.opt.Model {
		u.Reader = "built-in"
	}
	scores, err := m.scorer(ctx)
	if err != nil {
		return u, err
	}
	entailer, err := scores.Entailer(ctx)
	if err != nil {
		return u, err
	}
	embedder, err := scores.Embedder(ctx)
	u.Entailer, u.Embedder = &entailer, &embedder
	return u, err
}

// Close frees the models and closes the cache.
func (m *Models) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.scores == nil {
		return nil
	}
	scores := m.scores
	m.scores = nil
	return scores.Close()
}

var errLiteIsBare = errors.New("the lite reader has no entailment model behind it; name a checkpoint")
