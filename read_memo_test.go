package whosays

import (
	"testing"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/stance"
)

func TestNotesFromAnotherKindOfCPUAreNotUsed(t *testing.T) {
	passages := stance.Passages([]corpus.Pair{{Claim: "The bridge is closed.", Evidence: "The bridge is closed."}})
	var notes stance.Notes
	for _, c := range []struct {
		kernels  string
		recalled int
	}{{"AVX2", 0}, {"AVX2", 1}, {"AVX-512", 0}} {
		finder, err := NewModels(ModelOptions{Model: Lite}).finder(ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		finder.Reader = new(*finder.Skimmer)
		usage := Usage{Entailer: &ModelUsage{Name: "m", Precision: "int8", Kernels: c.kernels}}
		memo := stance.NewMemo(notes)
		if err := remember(&finder, memo, usage); err != nil {
			t.Fatal(err)
		}
		if _, err := finder.Reader.Read(t.Context(), passages); err != nil || memo.Recalled() != c.recalled {
			t.Errorf("on %s, %d notes were used, want %d: %v", c.kernels, memo.Recalled(), c.recalled, err)
		}
		if kept := keep(&Reading{Models: usage}, nil); kept.Reading.Models.Entailer.Kernels != c.kernels {
			t.Errorf("the record is %+v", kept.Reading.Models.Entailer)
		}
		notes = memo.Notes()
	}
}
