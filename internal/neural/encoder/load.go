//go:build goexperiment.simd

package encoder

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/gomlx/compute"
	"golang.org/x/sync/errgroup"

	"github.com/whosays-dev/whosays/internal/neural/checkpoint"
)

// An Encoder is a loaded model. It is safe for concurrent use.
type Encoder struct {
	config    checkpoint.Config
	precision Precision
	pooling   Pooling
	backend   backend
	weights   *checkpoint.Weights
	cores     chan *scratch // one for each pass that may run at once

	words               checkpoint.Tensor
	positions, segments []float32 // either may be nil
	embed               step
	layers              []layer
	conv                step // only in the largest DeBERTa-v2 models
	pooler              step
	classifier          linear
}

type layer struct {
	project   step // tokens to values, keys and queries
	attention attention
	mix       step // what was attended to, into the tokens
	// expand and contract are the two halves of the feed-forward network.
	expand, contract step
}

// Load reads the safetensors file at path, which stays open until Close.
func Load(ctx context.Context, c checkpoint.Config, path string, precision Precision, pooling Pooling) (*Encoder, error) {
	weights, err := checkpoint.OpenWeights(path, c.Family)
	if err != nil {
		return nil, err
	}
	backend, err := newBackend()
	if err != nil {
		return nil, errors.Join(err, weights.Close())
	}
	e := &Encoder{
		config: c, precision: precision, pooling: pooling, backend: backend, weights: weights,
		cores: make(chan *scratch, runtime.GOMAXPROCS(0)),
	}
	for range cap(e.cores) {
		e.cores <- new(scratch)
	}
	if err := e.load(ctx); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Close frees the weights. No call of Run may be under way.
func (e *Encoder) Close() {
	e.backend.Finalize()
	e.weights.Close()
}

func (e *Encoder) load(ctx context.Context) error {
	// A wrong count must fail before it is used as a size.
	if _, err := e.weights.Tensor(fmt.Sprintf("encoder.layer.%d.output.dense.bias", e.config.Layers-1), e.config.Width); err != nil {
		return err
	}
	p := &pass{Encoder: e, ctx: ctx}
	p.prove(FP32) // which some layers use at any precision
	if e.precision != FP32 {
		p.prove(e.precision)
	}
	p.loadEnds()
	relative := p.relativeEmbeddings()
	if p.err != nil {
		return p.err
	}
	e.layers = make([]layer, e.config.Layers)
	group, ctx := errgroup.WithContext(ctx)
	// A layer in the making holds several copies of its weights.
	group.SetLimit(min(cap(e.cores), 4))
	for i := range e.layers {
		group.Go(func() error {
			p := &pass{Encoder: e, ctx: ctx, err: ctx.Err()}
			e.layers[i] = p.loadLayer(fmt.Sprintf("encoder.layer.%d.", i), relative)
			return p.err
		})
	}
	return group.Wait()
}

// loadEnds reads what comes before and after the layers.
func (p *pass) loadEnds() {
	if p.err != nil {
		return
	}
	c := p.config
	p.words, p.err = p.weights.Tensor("embeddings.word_embeddings.weight", c.Vocabulary, c.Width)
	p.embed = p.build(func(g *graph) compute.Value {
		if c.AbsolutePositions {
			p.positions = g.read([]string{"embeddings.position_embeddings"}, ".weight", c.Positions, c.Width)
		}
		if c.Segments > 0 {
			p.segments = g.read([]string{"embeddings.token_type_embeddings"}, ".weight", c.Segments, c.Width)
		}
		return g.norm(g.input(c.Width), "embeddings.LayerNorm")
	})
	if c.ConvKernel > 0 {
		// The convolution is a dense layer over neighbouring tokens.
		p.conv = p.build(func(g *graph) compute.Value {
			name := []string{"encoder.conv.conv"}
			conv := linear{
				g.read(name, ".weight", c.Width, c.Width, c.ConvKernel), g.read(name, ".bias", c.Width),
				c.Width * c.ConvKernel, c.Width, c.ConvActivation,
			}
			return g.norm(g.add(g.dense(conv, FP32), g.input(c.Width)), "encoder.conv.LayerNorm")
		})
	}
	if p.pooling != Head {
		return
	}
	pooler, classifier := "pooler.dense", "classifier"
	if c.Family == checkpoint.RoBERTa {
		pooler, classifier = "classifier.dense", "classifier.out_proj"
	}
	p.pooler = p.build(func(g *graph) compute.Value {
		p.classifier = g.linear(c.Width, len(c.Labels), "", classifier)
		return g.dense(g.linear(c.Width, c.Width, c.PoolerActivation, pooler), FP32)
	})
}

// relativeEmbeddings returns DeBERTa's position embeddings, and no rows for other models.
func (p *pass) relativeEmbeddings() matrix {
	c, g := p.config, p.newGraph()
	if !c.Relative || p.err != nil {
		return matrix{}
	}
	table := matrix{g.read([]string{"encoder.rel_embeddings"}, ".weight", 2*span(c), c.Width), 2 * span(c), c.Width, c.Width}
	if p.err = g.err; slices.Contains(c.RelativeNorm, "layer_norm") {
		p.apply(table, p.build(func(g *graph) compute.Value {
			return g.norm(g.input(c.Width), "encoder.LayerNorm")
		}), table)
	}
	return table
}

func (p *pass) loadLayer(prefix string, relative matrix) layer {
	c := p.config
	self, suffix := prefix+"attention.self.", ""
	if c.Family == checkpoint.DeBERTa {
		suffix = "_proj"
	}
	residual := func(name string, width int) step {
		return p.build(func(g *graph) compute.Value {
			return g.norm(g.add(g.dense(g.linear(width, c.Width, "", name+"dense"), p.precision), g.input(c.Width)), name+"LayerNorm")
		})
	}
	l := layer{
		project:   p.plainDense(c.Width, "", self+"value"+suffix, self+"key"+suffix, self+"query"+suffix),
		attention: attention{width: c.Width, heads: c.Heads},
		mix:       residual(prefix+"attention.output.", c.Width),
		expand:    p.plainDense(c.InnerWidth, c.Activation, prefix+"intermediate.dense"),
		contract:  residual(prefix+"output.", c.InnerWidth),
	}
	if relative.rows == 0 {
		return l
	}
	if !c.SharedProjections {
		self += "pos_"
	}
	if slices.Contains(c.RelativeTerms, "c2p") {
		l.attention.positionKeys = p.projectPositions(relative, self+"key_proj", -1)
	}
	if slices.Contains(c.RelativeTerms, "p2c") {
		l.attention.positionQueries = p.projectPositions(relative, self+"query_proj", +1)
	}
	return l
}

// projectPositions does once what transformers does for every batch. It is
// always float32, as an error here would reach every token alike.
func (p *pass) projectPositions(relative matrix, name string, direction int) *distanceTable {
	width := p.config.Width
	project := p.build(func(g *graph) compute.Value {
		return g.dense(g.linear(width, width, "", name), FP32)
	})
	if p.err != nil {
		return nil
	}
	defer project.Finalize()
	projected := newMatrix(new([]float32), relative.rows, width)
	p.apply(projected, project, relative)
	return newDistanceTable(p.config, projected, direction)
}

// plainDense builds the named layers over the tokens, with their outputs side by side.
func (p *pass) plainDense(out int, activation string, names ...string) step {
	return p.build(func(g *graph) compute.Value {
		return g.dense(g.linear(p.config.Width, out, activation, names...), p.precision)
	})
}
