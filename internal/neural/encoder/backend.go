//go:build goexperiment.simd

package encoder

import (
	"reflect"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/compute/shapes"

	_ "github.com/whosays-dev/whosays/internal/neural/encoder/sme" // acts before gomlx starts
)

// A backend is gomlx's Go backend with its buffer pool. The pool and the
// scheduler are exported, but their types are internal, hence the reflection.
// Without the pool, every step would allocate and clear its output.
type backend struct {
	compute.Backend
	get, put reflect.Value
}

func newBackend() (backend, error) {
	b, err := gobackend.New("ops_sequential,no_probe,activation_arena=false")
	if err != nil {
		return backend{}, err
	}
	v := reflect.ValueOf(b)
	// Each core takes a batch of its own. The scheduler would pin them to the
	// first core, and the option that turns it off prints to standard output.
	v.Elem().FieldByName("Scheduler").Interface().(interface{ SetMaxParallelism(int) }).SetMaxParallelism(0)
	return backend{b, v.MethodByName("GetBuffer"), v.MethodByName("PutBuffer")}, nil
}

// take returns a buffer that has not been cleared.
func (b backend) take(rows, width int) (compute.Buffer, error) {
	results := b.get.Call([]reflect.Value{reflect.ValueOf(shapes.Make(dtypes.Float32, rows, width))})
	err, _ := reflect.TypeAssert[error](results[1])
	return results[0].Interface().(compute.Buffer), err
}

func (b backend) recycle(buffer compute.Buffer) { b.put.Call([]reflect.Value{reflect.ValueOf(buffer)}) }
