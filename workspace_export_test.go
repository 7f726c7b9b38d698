package whosays_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/view"
)

// fullDesk holds every kind of row, and text that a spreadsheet would run.
func fullDesk(d desk) desk {
	t := d.t
	d.add(append(demoParts(t),
		csvPart(t, "values.csv", "source,claim,value,confidence,date;ann,colour,red,0.75,2026-01-02;bob,colour,blue,,;=cyd,colour,red,,;ann,007,-4,,"),
		csvPart(t, "stances.csv", "source,claim_id,stance;ann,water,against;bob,water,observing"),
		csvPart(t, "rivals.csv", "claim_id,text,group;north,The fair is at the north quay.,fair;south,The fair is at the south quay.,fair"),
		csvPart(t, "scores.csv", "source,claim_id,supports,refutes,neutral;dee,north,0.75,0.125,0.125"),
		csvPart(t, "gold.csv", "claim,value;007,-4"),
		csvPart(t, "priors.csv", "source,trust,strength;ann,0.9,4;bob,0.6,"),
	)...)
	return d
}

func TestExportedInputsGiveTheSameFit(t *testing.T) {
	t.Parallel()
	d := fullDesk(newDesk(t))
	want := everything(d.view())
	// Inputs are exported as they came, whatever was corrected.
	d.correct(whosays.Correction{Kind: "stance", Claim: "water", Source: "ann", Stance: "unrelated"})
	d.correct(whosays.Correction{Kind: "merge", Source: "bob", Into: "ann"})
	for _, format := range []string{"csv", "jsonl"} {
		dir := t.TempDir()
		if err := d.Export(t.Context(), dir, whosays.SaveOptions{Format: format}); err != nil {
			t.Fatal(err)
		}
		sameViews(t, format, everything(exportedDesk(t, dir).view()), want)
	}
}

// exportedDesk holds the inputs of the export in dir.
func exportedDesk(t *testing.T, dir string) desk {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "inputs", "[a-z]*"))
	var files []whosays.File
	for _, path := range paths {
		if files = append(files, whosays.File{Path: path}); strings.HasPrefix(filepath.Base(path), "gold") {
			files[len(files)-1].Kind = whosays.Gold
		}
	}
	parts, _, err := whosays.LoadParts(t.Context(), files, whosays.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	d := newDesk(t)
	d.add(parts...)
	return d
}

func TestExportedCorrectionsGiveTheSameFit(t *testing.T) {
	t.Parallel()
	d := fullDesk(newDesk(t))
	gone := d.addCSV("gone.csv", "source,claim_id,stance;eve,water,for")
	d.correct(whosays.Correction{Kind: "stance", Claim: "water", Source: "eve", Stance: "refutes"})
	d.remove(gone.ID)
	d.undo(d.correct(whosays.Correction{Kind: "pin", Claim: "water", Value: "true"}))
	for _, c := range []whosays.Correction{
		{Kind: "stance", Claim: "water", Source: courier, Stance: "supports", Note: "=see\nthe lab", By: "ed"},
		{Kind: "merge", Source: buzz, Into: "=cyd"},
		{Kind: "stance", Claim: "water", Source: "=cyd", Stance: "unrelated"},
		{Kind: "pin", Claim: "007", Value: "-5"},
		{Kind: "prior", Source: "bob", Trust: 0, Strength: 2.5},
	} {
		d.correct(c)
	}
	verdicts := func(d desk) []any {
		claims, _ := d.view().Claims(view.ClaimQuery{})
		sources, _ := d.view().Sources(view.SourceQuery{})
		return []any{claims, sources}
	}
	for _, format := range []string{"csv", "jsonl", "parquet", "xlsx"} {
		dir := t.TempDir()
		if err := d.Export(t.Context(), dir, whosays.SaveOptions{Format: format}); err != nil {
			t.Fatal(err)
		}
		again, log := exportedDesk(t, dir), whosays.File{Path: filepath.Join(dir, "log."+format)}
		made, skipped, err := again.ImportCorrections(t.Context(), log)
		if err != nil || len(made) != 5 || len(skipped) != 1 || !strings.Contains(skipped[0], `"eve"`) {
			t.Fatalf("%s: made %+v and skipped %q: %v", format, made, skipped, err)
		}
		if c := made[0].Correction; c.Note != "=see\nthe lab" || c.By != "ed" {
			t.Errorf("%s: the first correction is %+v", format, c)
		}
		if got, want := verdicts(again), verdicts(d); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v\nwant %+v", format, got, want)
		}
		if made, _, err := again.ImportCorrections(t.Context(), log); err != nil || len(made) > 0 {
			t.Errorf("%s: a second import made %+v: %v", format, made, err)
		}
	}
}

func TestAWrongImportChangesNothing(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	const log = "id,action,kind,claim,value\n3,correct,pin,water,true\n4,correct,pin,water,maybe\n"
	_, _, err := d.ImportCorrections(t.Context(), whosays.File{Path: "log.csv", Reader: strings.NewReader(log)})
	if !errors.Is(err, whosays.ErrInvalid) || !strings.Contains(err.Error(), "log.csv, entry 4") || d.claim("water").Status == "pinned" {
		t.Errorf("the import gave %v, and left the claim %s", err, d.claim("water").Status)
	}
	_, _, err = d.ImportCorrections(t.Context(), whosays.File{Path: "claims.csv", Reader: strings.NewReader("claim_id,text\na,It is.\n")})
	if !errors.Is(err, whosays.ErrInvalid) || !strings.Contains(err.Error(), "give the log") {
		t.Errorf("a table of claims gave %v", err)
	}
}

func TestExportHoldsTheTrail(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	d.correct(whosays.Correction{Kind: "pin", Claim: "water", Value: "true", Note: "=lab report", By: "ed"})
	var archive bytes.Buffer
	report := func(w io.Writer, v *view.View) error {
		_, err := io.WriteString(w, "pinned: "+strings.Repeat("I", v.Summary().Pinned))
		return err
	}
	if err := d.ExportZip(t.Context(), &archive, whosays.SaveOptions{Report: report}); err != nil {
		t.Fatal(err)
	}
	files, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"log.csv": ",correct,Pinned claim water to true.,ed,,pin,water,,,,true,,,,'=lab report", "added.csv": "2,documents.jsonl,",
		"results/claims.csv": "water,true,1", "results/report.html": "pinned: I", "inputs/documents.jsonl": courier,
	} {
		if text, err := fs.ReadFile(files, name); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v\n%.600s", name, want, err, text)
		}
	}
}

func TestExportOverwritesNoOtherFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	mine := filepath.Join(dir, "inputs", "claims.csv")
	if err := os.Mkdir(filepath.Dir(mine), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(mine, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := demoDesk(t).Export(t.Context(), dir, whosays.SaveOptions{})
	if text, _ := os.ReadFile(mine); err == nil || string(text) != "mine" {
		t.Errorf("the export gave %v, and left %.40q", err, text)
	}
}
