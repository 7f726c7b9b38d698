//go:build goexperiment.simd

package encoder

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/gomlx/compute"
)

// prove compares a dense layer in the given precision with plain arithmetic.
// The backend picks its kernels by CPU, and one that is wrong for this CPU gives
// scores that look like any others.
func (p *pass) prove(precision Precision) {
	const in, out = 256, 64
	random := rand.New(rand.NewPCG(1, 1))
	noise := func(n int) []float32 {
		values := make([]float32, n)
		for i := range values {
			values[i] = 2*random.Float32() - 1
		}
		return values
	}
	l := linear{weight: noise(out * in), bias: noise(out), in: in, out: out}
	s := p.build(func(g *graph) compute.Value {
		own := l
		own.weight = slices.Clone(l.weight) // the backend may reuse the memory
		return g.dense(own, precision)
	})
	if s.Executable != nil {
		defer s.Finalize()
	}
	x, y := newMatrix(new([]float32), chunkRows, in), newMatrix(new([]float32), chunkRows, out)
	for i := range x.rows {
		copy(x.row(i), noise(in))
	}
	p.apply(y, s, x)
	// A prime step meets every row of a tile.
	for i := 0; i < x.rows && p.err == nil; i += 7 {
		for j, want := range l.apply(x.row(i)) {
			// The sums are near 5, and int8 moves them by a few hundredths.
			if !(math.Abs(float64(y.row(i)[j])-want) < 0.5) {
				p.err = fmt.Errorf("the %s matrix code computes wrongly on this %s CPU: use --model lite, and please report it", precision, runtime.GOARCH)
			}
		}
	}
}
