package whosays_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/whosays-dev/whosays"
)

// testdata/format1.db was written by version 0.1.0, with the commands in
// testdata/format1.sh. Every later version must open it, so it is never made again.
func TestAWorkspaceOfFormat1Opens(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("testdata/format1.db")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "w.db")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	d := deskAt(t, path)
	check := func(when string) {
		bridge, post := d.claim("bridge"), d.source("post.example")
		if bridge.Text != "The old bridge is closed." || bridge.Value != "true" || bridge.PinnedBy != 9 || !bridge.YesNo || bridge.Sources != 4 {
			t.Errorf("%s, the claim is %+v", when, bridge)
		}
		if s := d.said("bridge", "post.example")[0]; s.Quote != bridge.Text || s.URL != "https://post.example/bridge" || s.Weight <= 0 ||
			s.Scores.Supports < 0.5 || !s.Date.Equal(time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)) {
			t.Errorf("%s, the evidence is %+v", when, s)
		}
		if s := d.said("bridge", "buzz.example")[0]; s.Stance != "refutes" || s.Correction != 8 {
			t.Errorf("%s, the corrected evidence is %+v", when, s)
		}
		if s := d.said("colour", "ann")[0]; s.Value != "red" || s.Confidence != 0.75 || s.Weight <= 0 || s.Date.IsZero() {
			t.Errorf("%s, the assertion is %+v", when, s)
		}
		if len(d.claim("colour").Values) != 2 || d.claim("size").Status != "pinned" || d.source("ann").Prior.Trust != 0.9 {
			t.Errorf("%s, the values, the gold or the prior are lost", when)
		}
		if post.Aliases[0].Name != "cyd" || post.Prior.Strength != 4 || post.Claims != 2 || !(post.Low < post.Trust && post.Trust < post.High) {
			t.Errorf("%s, the source is %+v", when, post)
		}
	}
	check("as stored")
	if inputs, err := d.Inputs(t.Context()); err != nil || len(inputs) != 7 || len(d.log()) != 11 {
		t.Errorf("there are %d inputs and %d entries: %v", len(inputs), len(d.log()), err)
	}
	if err := d.Export(t.Context(), t.TempDir(), whosays.SaveOptions{}); err != nil {
		t.Error(err)
	}
	d.undo(d.correct(whosays.Correction{Kind: "pin", Claim: "colour", Value: "blue"}))
	check("after a refit")
	if added := d.addCSV("claims.csv", "claim_id,text;bridge,The old bridge is closed."); !added.Known {
		t.Errorf("its own claims were taken for new: %+v", added)
	}
	check("after reading again")
}
