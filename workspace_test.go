package whosays_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/demo"
	"github.com/whosays-dev/whosays/study"
	"github.com/whosays-dev/whosays/trust"
	"github.com/whosays-dev/whosays/view"
)

// A desk is a workspace under test. Its methods fail the test on an error.
type desk struct {
	*whosays.Workspace
	t    *testing.T
	path string
}

func newDesk(t *testing.T) desk { return deskAt(t, filepath.Join(t.TempDir(), "w.db")) }

func deskAt(t *testing.T, path string) desk {
	t.Helper()
	ws, err := whosays.OpenWorkspace(t.Context(), path, whosays.WorkspaceOptions{Create: true, Models: whosays.ModelOptions{Model: whosays.Lite}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ws.Close() })
	return desk{ws, t, path}
}

// demoDesk holds the demo's claims as input 1, and its documents as input 2.
func demoDesk(t *testing.T) desk {
	d := newDesk(t)
	d.add(demoParts(t)...)
	return d
}

func demoParts(t *testing.T) []whosays.Part {
	t.Helper()
	files := []whosays.File{{Path: "claims.csv", FS: demo.Files}, {Path: "documents.jsonl", FS: demo.Files}}
	parts, _, err := whosays.LoadParts(t.Context(), files, whosays.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return parts
}

// csvPart reads a table whose rows are set apart by semicolons. One called
// gold.csv is of that kind.
func csvPart(t *testing.T, name, rows string) whosays.Part {
	t.Helper()
	file := whosays.File{Path: name, Reader: strings.NewReader(strings.ReplaceAll(rows, ";", "\n") + "\n")}
	if strings.HasSuffix(name, "gold.csv") {
		file.Kind = whosays.Gold
	}
	parts, _, err := whosays.LoadParts(t.Context(), []whosays.File{file}, whosays.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return parts[0]
}

func (d desk) add(parts ...whosays.Part) *whosays.Update {
	d.t.Helper()
	u, err := d.Add(d.t.Context(), parts, whosays.AddOptions{})
	if err != nil {
		d.t.Fatal(err)
	}
	return u
}

func (d desk) addCSV(name, rows string) whosays.Added {
	d.t.Helper()
	return d.add(csvPart(d.t, name, rows)).Inputs[0]
}

func (d desk) remove(ids ...int64) {
	d.t.Helper()
	if err := d.Remove(d.t.Context(), ids, ""); err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) view() *view.View {
	d.t.Helper()
	v, err := d.View(d.t.Context())
	if err != nil {
		d.t.Fatal(err)
	}
	return v
}

func (d desk) claim(id string) *view.ClaimDetail {
	d.t.Helper()
	c, err := d.view().Claim(id, view.Range{})
	if err != nil {
		d.t.Fatal(err)
	}
	return c
}

func (d desk) source(name string) *view.SourceDetail {
	d.t.Helper()
	s, err := d.view().Source(name, view.Range{})
	if err != nil {
		d.t.Fatal(err)
	}
	return s
}

func (d desk) log() []whosays.LogEntry {
	d.t.Helper()
	page, err := d.Log(d.t.Context(), whosays.LogQuery{})
	if err != nil {
		d.t.Fatal(err)
	}
	return page.Items
}

// everything prints all that a view can show, a line for each claim and source.
func everything(v *view.View) string {
	var all strings.Builder
	lines := json.NewEncoder(&all)
	claims, _ := v.Claims(view.ClaimQuery{})
	for _, c := range claims.Items {
		detail, _ := v.Claim(c.ID, view.Range{})
		_ = lines.Encode(detail)
	}
	sources, _ := v.Sources(view.SourceQuery{})
	for _, s := range sources.Items {
		detail, _ := v.Source(s.Name, view.Range{})
		_ = lines.Encode(detail)
	}
	return all.String()
}

func sameViews(t *testing.T, what, got, want string) {
	t.Helper()
	wanted := slices.Collect(strings.Lines(want))
	for i, line := range append(slices.Collect(strings.Lines(got)), "") {
		if other := append(wanted, "")[min(i, len(wanted))]; line != other {
			t.Fatalf("%s: line %d is\n%s\nwant\n%s", what, i+1, line, other)
		}
	}
}

func sameFits(a, b *trust.Result) bool {
	return reflect.DeepEqual(a.Claims, b.Claims) && reflect.DeepEqual(a.Sources, b.Sources)
}

func TestWorkspaceAddedInPiecesEqualsOneRun(t *testing.T) {
	t.Parallel()
	parts := demoParts(t)
	claims, documents := parts[0].Inputs.Claims, parts[1].Inputs.Documents
	models := whosays.NewModels(whosays.ModelOptions{Model: whosays.Lite})
	defer models.Close()
	fresh, err := whosays.Run(t.Context(), &corpus.Inputs{Claims: claims, Documents: documents}, whosays.Options{Models: models})
	if err != nil {
		t.Fatal(err)
	}

	d := newDesk(t)
	if u := d.add(whosays.Part{Name: "late", Inputs: &corpus.Inputs{Documents: documents[30:]}}); len(u.Result.Fit.Claims) != 0 {
		t.Errorf("documents alone gave %d claims", len(u.Result.Fit.Claims))
	}
	d.add(parts[0])
	u := d.add(whosays.Part{Name: "early", Inputs: &corpus.Inputs{Documents: documents[:35]}})
	if got := u.Inputs[0]; got.Rows.Documents != 35 || got.New.Documents != 30 {
		t.Errorf("the overlapping part gave %+v", got)
	}
	if !sameFits(u.Result.Fit, fresh.Fit) {
		t.Error("the fit differs from one run's")
	}
	sameViews(t, "in memory", everything(d.view()), everything(fresh.View()))
	sameViews(t, "from the file", everything(deskAt(t, d.path).view()), everything(fresh.View()))
}

// Whatever was added and removed, the fit is that of one run on what is left.
func TestWorkspaceFollowsItsInputs(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	held, files := map[int64][]corpus.Assertion{}, 0
	rows := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) corpus.Assertion {
		pick := func(words string) string { return rapid.SampledFrom(strings.Fields(words)).Draw(t, "") }
		return corpus.Assertion{
			Source: pick("ann bob cyd dee"), Claim: pick("q1 q2 q3"), Value: pick("red green blue"),
			Confidence: rapid.SampledFrom([]float64{0, 0, 0.5}).Draw(t, ""),
		}
	}), 1, 6)
	rapid.Check(t, func(rt *rapid.T) {
		if ids := slices.Sorted(maps.Keys(held)); len(ids) > rapid.IntRange(0, 6).Draw(rt, "room") {
			id := rapid.SampledFrom(ids).Draw(rt, "input")
			d.remove(id)
			delete(held, id)
		} else {
			files++
			part := whosays.Part{Name: strconv.Itoa(files), Inputs: &corpus.Inputs{}}
			list := rows.Draw(rt, "rows")
			for _, a := range list {
				part.Inputs.Assertions.Add(a)
			}
			held[d.add(part).Inputs[0].ID] = list
		}
		var all corpus.Inputs
		seen := map[corpus.Assertion]bool{}
		for _, list := range held {
			for _, a := range list {
				if !seen[a] {
					seen[a] = true
					all.Assertions.Add(a)
				}
			}
		}
		if got := d.view().Summary().Assertions; got != len(seen) {
			t.Fatalf("the workspace has %d assertions, want %d", got, len(seen))
		}
		if len(seen) == 0 {
			return
		}
		fresh, err := whosays.Run(t.Context(), &all, whosays.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got, _ := d.view().Claims(view.ClaimQuery{})
		if want, _ := fresh.View().Claims(view.ClaimQuery{}); !reflect.DeepEqual(got, want) {
			t.Fatalf("the claims are\n%+v\nwant\n%+v", got, want)
		}
	})
}

func TestWorkspaceIgnoresWhatItHas(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	before := everything(d.view())
	again := demoParts(t)
	again[1].Name = "another name"
	for i, added := range d.add(again...).Inputs {
		if !added.Known || added.ID != int64(i+1) || added.New != (whosays.Counts{}) {
			t.Errorf("adding again gave %+v", added)
		}
	}
	if n := len(d.log()); n != 2 {
		t.Errorf("the log has %d entries, want 2", n)
	}
	sameViews(t, "after adding again", everything(d.view()), before)
}

func TestWorkspaceTakesTheLatestVersion(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	const first, second = "claim_id,text;c1,The bridge is closd.", "claim_id,text;c1,The bridge is closed."
	d.addCSV("claims.csv", first)
	if added := d.addCSV("claims.csv", second); !slices.Equal(added.Reworded, []string{"c1"}) || d.claim("c1").Text != "The bridge is closed." {
		t.Errorf("a new version gave %+v and %q", added, d.claim("c1").Text)
	}
	back := d.addCSV("claims.csv", first)
	if back.Known || d.claim("c1").Text != "The bridge is closd." {
		t.Errorf("going back gave %+v and %q", back, d.claim("c1").Text)
	}
	if d.remove(back.ID); d.claim("c1").Text != "The bridge is closed." {
		t.Errorf("removing the latest version left %q", d.claim("c1").Text)
	}

	d.addCSV("articles.csv", "id,source,text;1,post,The bridge is closed.")
	revised := d.addCSV("articles.csv", "id,source,text;1,post,The bridge is not closed.")
	if c := d.claim("c1"); c.Supports != 0 || c.Refutes != 1 || revised.Replaced.Documents != 1 {
		t.Errorf("a revised article counts %d for and %d against", c.Supports, c.Refutes)
	}
	// Another export that numbers its rows from 1 is not a revision.
	d.addCSV("others.csv", "id,source,text;1,post,The bridge is closed.")
	if c := d.claim("c1"); c.Supports != 1 || c.Refutes != 1 {
		t.Errorf("two articles with one id count %d for and %d against", c.Supports, c.Refutes)
	}
	// Nor is a second excerpt of one page, whichever file brings it.
	const excerpt = "url,text;https://post.example/1,Cracks were found."
	d.addCSV("crawl.csv", excerpt)
	d.addCSV("crawl.csv", excerpt+";https://post.example/1,Engineers came.")
	d.addCSV("later.csv", "url,text;https://post.example/1,Work begins in May.")
	if n := d.view().Summary().Documents; n != 2+3 {
		t.Errorf("two articles and three excerpts are %d documents", n)
	}

	d.addCSV("gold.csv", "claim_id,truth;c1,true")
	d.addCSV("later-gold.csv", "claim_id,truth;c1,false")
	if c := d.claim("c1"); c.Value != "false" || c.Status != "pinned" {
		t.Errorf("later gold gave %s, %s", c.Value, c.Status)
	}
}

func TestWorkspaceTakesASourcesLatestAnswer(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.addCSV("labels.csv", "task,worker,label;t1,ann,cat;t2,ann,cat")
	revised := d.addCSV("labels.csv", "task,worker,label;t1,ann,dog")
	if c := d.claim("t1"); c.Value != "dog" || c.Refutes != 0 || revised.Replaced.Assertions != 1 || d.claim("t2").Value != "cat" {
		t.Errorf("a corrected label gave %+v and %+v", revised, c.Claim)
	}
	if d.remove(revised.ID); d.claim("t1").Value != "cat" {
		t.Errorf("removing the correction left %q", d.claim("t1").Value)
	}
	if d.addCSV("others.csv", "task,worker,label;t1,ann,dog"); d.claim("t1").Status != "tie" {
		t.Errorf("a label from another file gave %+v", d.claim("t1").Claim)
	}
}

func TestWorkspaceKeepsAClaimThatNobodyAnswered(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.addCSV("claims.csv", "claim_id,text;t2,It rains.")
	labels := d.addCSV("labels.csv", "task,worker,label;t1,ann,cat;t2,ann,NA;t3,ann,NA")
	if d.claim("t3").Status != "no_evidence" || d.claim("t2").Text != "It rains." {
		t.Errorf("got %+v and %+v", d.claim("t3").Claim, d.claim("t2").Claim)
	}
	if d.remove(labels.ID); d.view().Summary().Claims != 1 {
		t.Errorf("without the labels there are %d claims", d.view().Summary().Claims)
	}
}

func TestAClaimInAnotherLanguageIsShownAsNotChecked(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.addCSV("claims.csv", "claim_id,text;en,The mayor has resigned.;fr,Le maire a démissionné hier soir après le scandale.")
	d.addCSV("articles.csv", "source,text;post,It rained.")
	if en, fr := d.claim("en").NotChecked, d.claim("fr").NotChecked; en != "" || fr != "French" {
		t.Errorf("got %q and %q", en, fr)
	}
}

func TestWorkspaceReportsRepeatedRows(t *testing.T) {
	t.Parallel()
	u := newDesk(t).add(csvPart(t, "labels.csv", "task,worker,label;t1,ann,cat;t1,ann,cat;t1,bob,cat"))
	if n := u.Result.Fit.Counts.Repeats; n != 1 {
		t.Errorf("got %d repeats", n)
	}
}

func TestRemovedTextLeavesTheFilesOfAnOpenWorkspace(t *testing.T) {
	t.Parallel()
	const secret = "The informant is Quillfeather"
	d := demoDesk(t)
	d.remove(d.addCSV("leak.csv", "source,text;post,The mayor of Tarnmouth has resigned. "+secret).ID)
	pages, err := d.Study().AddPages(t.Context(), []corpus.Document{{Text: secret + ", who lives by the harbour."}}, study.AddOptions{})
	if err == nil {
		err = d.Study().RemovePage(t.Context(), pages[0].ID, false)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{d.path, d.path + "-wal"} {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), secret) {
			t.Errorf("%s still has the text", path)
		}
	}
}

func TestWorkspaceIsUnchangedByARefusedAdd(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	d.correct(whosays.Correction{Kind: "pin", Claim: "water", Value: "false"})
	before, entries := everything(d.view()), len(d.log())
	good := csvPart(t, "good.csv", "source,claim_id,stance;new,water,for")
	for name, c := range map[string]struct {
		part whosays.Part
		want error
	}{
		"a value on a yes/no claim":  {csvPart(t, "bad.csv", "source,claim,value;x,water,purple"), whosays.ErrInvalid},
		"another claim under one id": {csvPart(t, "other.csv", "claim_id,text;water,Water is wet."), whosays.ErrConflict},
		"a pinned claim reworded":    {csvPart(t, "claims.csv", "claim_id,text;water,The water is safe."), whosays.ErrConflict},
	} {
		if _, err := d.Add(t.Context(), []whosays.Part{good, c.part}, whosays.AddOptions{}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	if err := d.Remove(t.Context(), []int64{1, 99}, ""); !errors.Is(err, whosays.ErrNotFound) {
		t.Errorf("removing an unknown input: %v", err)
	}
	sameViews(t, "after the refusals", everything(deskAt(t, d.path).view()), before)
	if inputs, _ := d.Inputs(t.Context()); len(inputs) != 2 || len(d.log()) != entries {
		t.Errorf("the refusals left %d inputs and %d entries", len(inputs), len(d.log()))
	}
}

func TestWorkspaceRemembersItsSettings(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	fit := trust.Options{Method: trust.JELTA, JELTA: trust.JELTAOptions{Lambda: new(0.0)}}
	if _, err := d.Add(t.Context(), nil, whosays.AddOptions{Fit: fit}); err != nil {
		t.Fatal(err)
	}
	plain, err := whosays.OpenWorkspace(t.Context(), d.path, whosays.WorkspaceOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer plain.Close()
	u, err := plain.Add(t.Context(), []whosays.Part{csvPart(t, "more.csv", "source,text;post,The mayor of Tarnmouth has resigned.")}, whosays.AddOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if got := u.Result.Fit.Options; got.Method != trust.JELTA || *got.JELTA.Lambda != 0 || u.Result.Reading.Models.Reader != whosays.Lite {
		t.Errorf("the next run used %+v and %+v", got, u.Result.Reading.Models)
	}
}

func TestWorkspaceCanLoseTheRowsThatItsMethodReads(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	votes := csvPart(t, "votes.csv", "source,claim_id,stance;ann,water,for")
	u, err := d.Add(t.Context(), []whosays.Part{votes}, whosays.AddOptions{Fit: trust.Options{Method: trust.Majority}})
	if err != nil {
		t.Fatal(err)
	}
	d.remove(u.Inputs[0].ID)
	sameViews(t, "without the votes", everything(d.view()), everything(demoDesk(t).view()))
	if d.remove(1, 2); d.view().Summary().Claims+d.view().Summary().Documents != 0 {
		t.Errorf("an emptied workspace holds %+v", d.view().Summary())
	}
}

func TestWorkspacesShareAFile(t *testing.T) {
	t.Parallel()
	first := demoDesk(t)
	desks := []desk{first, deskAt(t, first.path), deskAt(t, first.path)}
	const each = 4
	var writers sync.WaitGroup
	for i, d := range desks {
		var parts []whosays.Part
		for j := range each {
			parts = append(parts, csvPart(t, "new.csv", fmt.Sprintf("source,text;outlet-%d-%d,The mayor of Tarnmouth has resigned.", i, j)))
		}
		writers.Go(func() {
			for j, part := range parts {
				source := fmt.Sprintf("outlet-%d-%d", i, j)
				_, err := d.Add(t.Context(), []whosays.Part{part}, whosays.AddOptions{})
				if err == nil {
					_, err = d.Correct(t.Context(), whosays.Correction{Kind: "prior", Source: source, Trust: 0.2})
				}
				if err != nil {
					t.Error(err)
					return
				}
				// Another handle sees the write as soon as it has returned.
				v, err := desks[(i+1)%len(desks)].View(t.Context())
				if err != nil {
					t.Error(err)
				} else if _, ok := v.Prior(source); !ok {
					t.Errorf("the prior of %s is not seen", source)
				}
			}
		})
	}
	writers.Wait()
	if got, want := first.view().Summary().Documents, demoDesk(t).view().Summary().Documents+each*len(desks); got != want {
		t.Errorf("the workspace has %d documents, want %d", got, want)
	}
	sameViews(t, "against a refit", everything(first.view()), everything(first.add(demoParts(t)...).Result.View()))
}

// A workspace that moves to a machine with an empty score cache still scores
// only what is new, and its notes change no result.
func TestWorkspaceScoresOnlyNewPairs(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it runs real checkpoints")
	}
	models := defaultModels(t)
	parts := demoParts(t)
	claims, documents := parts[0].Inputs.Claims, parts[1].Inputs.Documents[:12]
	path := filepath.Join(t.TempDir(), "w.db")
	add := func(in *corpus.Inputs) *whosays.Result {
		ws, err := whosays.OpenWorkspace(t.Context(), path, whosays.WorkspaceOptions{Create: true, Models: whosays.ModelOptions{CacheDir: t.TempDir()}})
		if err != nil {
			t.Fatal(err)
		}
		defer ws.Close()
		return desk{ws, t, path}.add(whosays.Part{Name: "news", Inputs: in}).Result
	}
	first := add(&corpus.Inputs{Claims: claims, Documents: documents[1:]}).Reading.Models.Entailer
	second := add(&corpus.Inputs{Documents: documents[len(documents)-1:]}).Reading.Models.Entailer
	if first.Scored == 0 || second.Scored != 0 || second.Cached != first.Scored {
		t.Errorf("the first run did %+v, and the same documents again %+v", first, second)
	}
	more := add(&corpus.Inputs{Documents: documents[:1]})
	if third := more.Reading.Models.Entailer; third.Scored > first.Scored/3 {
		t.Errorf("one more document did %+v, after %+v", third, first)
	}
	fresh := mustRun(t, &corpus.Inputs{Claims: claims, Documents: documents}, whosays.Options{Models: models})
	sameViews(t, "against one run", everything(more.View()), everything(fresh.View()))
}
