package whosays_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/view"
)

func (d desk) correct(c whosays.Correction) int64 {
	d.t.Helper()
	e, err := d.Correct(d.t.Context(), c)
	if err != nil {
		d.t.Fatal(err)
	}
	return e.ID
}

func (d desk) undo(id int64) {
	d.t.Helper()
	if err := d.Undo(d.t.Context(), id, "editor"); err != nil {
		d.t.Fatal(err)
	}
}

// said returns what a source said of a claim.
func (d desk) said(claim, source string) (statements []view.Statement) {
	d.t.Helper()
	for _, o := range d.claim(claim).Said.Items {
		for _, s := range o.Statements {
			if s.Source == source {
				statements = append(statements, s)
			}
		}
	}
	return statements
}

const (
	courier = "tarnmouth-courier.example"
	buzz    = "tarnmouth-buzz.example"
)

func TestCorrectionsOutliveRefitsAndCanBeUndone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		correction whosays.Correction
		holds      func(d desk, id int64) bool
	}{
		"stance of evidence": {
			whosays.Correction{Kind: "stance", Claim: "water", Source: courier, Stance: "supports"},
			func(d desk, id int64) bool {
				s := d.said("water", courier)[0]
				return s.Stance == "supports" && s.Scores.Supports == 1 && s.Correction == id && s.Quote != ""
			},
		},
		"stance of an assertion": {
			whosays.Correction{Kind: "stance", Claim: "water", Source: "ann", Stance: "refutes"},
			func(d desk, id int64) bool {
				s := d.said("water", "ann")[0]
				return s.Stance == "refutes" && s.Correction == id && s.Confidence == 0.75
			},
		},
		"unrelated evidence": {
			whosays.Correction{Kind: "stance", Claim: "water", Source: courier, Stance: "unrelated"},
			func(d desk, _ int64) bool { return d.said("water", courier) == nil },
		},
		"unrelated assertion": {
			whosays.Correction{Kind: "stance", Claim: "water", Source: "ann", Stance: "unrelated"},
			func(d desk, _ int64) bool {
				return d.said("water", "ann") == nil && d.said("water", "bob")[0].Confidence == 0.5
			},
		},
		"pin over gold": {
			whosays.Correction{Kind: "pin", Claim: "water", Value: "Yes"},
			func(d desk, id int64) bool {
				c := d.claim("water")
				return c.Value == "true" && c.Status == "pinned" && c.PinnedBy == id
			},
		},
		"prior": {
			whosays.Correction{Kind: "prior", Source: courier, Trust: 0.05, Strength: 200},
			func(d desk, id int64) bool { s := d.source(courier); return s.Trust < 0.3 && s.Prior.Correction == id },
		},
		"merge": {
			whosays.Correction{Kind: "merge", Source: buzz, Into: "ann"},
			func(d desk, id int64) bool {
				s := d.source(buzz)
				return s.Name == "ann" && s.Claims > 1 && s.Aliases[0].Correction == id && d.said("water", buzz) == nil && d.said("water", "ann")[0].URL != ""
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := demoDesk(t)
			d.add(csvPart(t, "votes.csv", "source,claim_id,stance,confidence;ann,water,for,0.75;bob,water,for,0.5"), csvPart(t, "gold.csv", "claim_id,truth;water,false"))
			before := everything(d.view())
			id := d.correct(c.correction)
			if !c.holds(d, id) {
				t.Fatal("the correction had no effect")
			}
			more := d.addCSV("more.csv", "source,text;late.example,The mayor of Tarnmouth has resigned.")
			if !c.holds(deskAt(t, d.path), id) {
				t.Fatal("the correction did not outlive a run")
			}
			d.remove(more.ID)
			d.undo(id)
			sameViews(t, "after the undo", everything(d.view()), before)
			log := d.log()
			if last, made := log[0], log[3]; last.Action != "undo" || last.By != "editor" || made.ID != id || made.UndoneBy != last.ID {
				t.Errorf("the log ends %+v", log[:4])
			}
			if err := d.Undo(t.Context(), id, ""); !errors.Is(err, whosays.ErrConflict) {
				t.Errorf("undoing twice: %v", err)
			}
		})
	}
}

func TestUndoBringsBackTheEarlierCorrection(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	c := whosays.Correction{Kind: "stance", Claim: "water", Source: courier, Stance: "unrelated"}
	d.correct(c)
	c.Stance = "neutral"
	later := d.correct(c)
	if s := d.said("water", courier); len(s) != 1 || s[0].Stance != "neutral" {
		t.Fatalf("the later correction gave %+v", s)
	}
	if d.undo(later); d.said("water", courier) != nil {
		t.Error("the earlier correction is not in force")
	}
}

func TestCorrectionsFollowMerges(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.add(csvPart(t, "claims.csv", "claim_id,text;c,The bridge is closed."),
		csvPart(t, "a.csv", "id,source,text;1,alpha,The bridge is closed."),
		csvPart(t, "b.csv", "id,source,text;1,beta,Police say that the bridge is closed today."),
		csvPart(t, "c.csv", "source,claim_id,stance;gamma,c,for"),
		csvPart(t, "priors.csv", "source,trust;alpha,0.2;beta,0.9"))
	first := d.correct(whosays.Correction{Kind: "merge", Source: "alpha", Into: "beta"})
	d.correct(whosays.Correction{Kind: "merge", Source: "beta", Into: "gamma"})
	if s := d.source("alpha"); s.Name != "gamma" || len(s.Aliases) != 2 || s.Record.Total != 3 || s.Prior.Trust != 0.2 {
		t.Fatalf("a chain of merges gave %+v", s)
	}
	if _, err := d.Correct(t.Context(), whosays.Correction{Kind: "merge", Source: "gamma", Into: "alpha"}); !errors.Is(err, whosays.ErrInvalid) {
		t.Errorf("a circle of merges: %v", err)
	}
	// The two documents had one id, and are still told apart.
	for _, s := range d.said("c", "gamma") {
		if s.Kind == view.KindEvidence && !strings.HasPrefix(s.Quote, "Police") {
			d.correct(whosays.Correction{Kind: "stance", Claim: "c", Source: "gamma", Document: s.Document, Stance: "refutes"})
		}
	}
	d.undo(first)
	if s := d.said("c", "alpha"); len(s) != 1 || s[0].Stance != "refutes" || d.claim("c").Refutes != 1 {
		t.Errorf("after the merge was undone, alpha says %+v of %d refuting", s, d.claim("c").Refutes)
	}
}

func TestCorrectionsWaitForTheirRows(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	id := d.correct(whosays.Correction{Kind: "stance", Claim: "water", Source: courier, Stance: "supports"})
	if d.remove(2); d.claim("water").Status != "no_evidence" {
		t.Errorf("a removed document still counts: %+v", d.claim("water"))
	}
	if d.add(demoParts(t)[1]); d.said("water", courier)[0].Correction != id {
		t.Error("the correction did not come back with its document")
	}
	// With one document for each claim, the search drops most of what it found.
	if _, err := d.Add(t.Context(), nil, whosays.AddOptions{Read: whosays.ReadOptions{MaxDocuments: 1}}); err != nil {
		t.Fatal(err)
	}
	if s := d.said("water", courier); len(s) != 1 || s[0].Correction != id || d.claim("water").Sources > 2 {
		t.Errorf("a narrower search left %+v among %d sources", s, d.claim("water").Sources)
	}
}

func TestWrongCorrectionsAreRefused(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	d.add(csvPart(t, "votes.csv", "source,claim,value;ann,colour,red;bob,colour,blue"),
		csvPart(t, "twice.csv", "source,text;twice,Tarnmouth's tap water is unsafe to drink.;twice,Experts say that Tarnmouth's tap water is unsafe to drink."))
	entries := len(d.log())
	for _, c := range []struct {
		whosays.Correction
		want  error
		words string
	}{
		{whosays.Correction{Kind: "erase"}, whosays.ErrInvalid, "stance, pin, prior or merge"},
		{whosays.Correction{Kind: "pin", Claim: "nothing", Value: "true"}, whosays.ErrNotFound, `"nothing"`},
		{whosays.Correction{Kind: "pin", Claim: "water", Value: "maybe"}, whosays.ErrInvalid, "true or false"},
		{whosays.Correction{Kind: "pin", Claim: "colour", Value: " "}, whosays.ErrInvalid, "needs a value"},
		{whosays.Correction{Kind: "pin", Claim: "water", Value: "true", Note: strings.Repeat("x", 10_001)}, whosays.ErrTooLarge, "10000 bytes"},
		{whosays.Correction{Kind: "stance", Claim: "water", Source: courier, Stance: "angry"}, whosays.ErrInvalid, "unknown stance"},
		{whosays.Correction{Kind: "stance", Claim: "water", Source: "ann", Stance: "refutes"}, whosays.ErrNotFound, `"ann"`},
		{whosays.Correction{Kind: "stance", Claim: "water", Source: courier, Document: "x", Stance: "refutes"}, whosays.ErrNotFound, "name one of"},
		{whosays.Correction{Kind: "stance", Claim: "water", Source: "twice", Stance: "refutes"}, whosays.ErrInvalid, "several documents"},
		{whosays.Correction{Kind: "stance", Claim: "colour", Source: "ann", Stance: "refutes"}, whosays.ErrInvalid, "has values"},
		{whosays.Correction{Kind: "prior", Source: courier, Trust: 70}, whosays.ErrInvalid, "from 0 to 1"},
		{whosays.Correction{Kind: "prior", Source: courier, Trust: math.NaN()}, whosays.ErrInvalid, "from 0 to 1"},
		{whosays.Correction{Kind: "merge", Source: courier, Into: "nobody"}, whosays.ErrNotFound, `"nobody"`},
	} {
		if _, err := d.Correct(t.Context(), c.Correction); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%.100v: got %v, want %v with %q", c.Correction, err, c.want, c.words)
		}
	}
	if err := d.Undo(t.Context(), 1, ""); !errors.Is(err, whosays.ErrConflict) {
		t.Errorf("undoing an addition: %v", err)
	}
	if err := d.Undo(t.Context(), 99, ""); !errors.Is(err, whosays.ErrNotFound) {
		t.Errorf("undoing nothing: %v", err)
	}
	if len(d.log()) != entries {
		t.Errorf("a refusal was logged: %+v", d.log()[0])
	}
}

func TestCorrectionsFollowARespelling(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.addCSV("monday.csv", "source,claim_id,stance;Harbour Post,c1,for;other,c1,for")
	id := d.correct(whosays.Correction{Kind: "stance", Claim: "c1", Source: "Harbour Post", Stance: "refutes"})
	d.addCSV("tuesday.csv", "source,claim_id,stance;harbour post,c2,for;harbour post,c3,for")
	if s := d.source("HARBOUR POST"); s.Name != "harbour post" || s.Claims != 3 || d.said("c1", s.Name)[0].Correction != id {
		t.Errorf("two spellings gave %+v", s)
	}
}

func TestAStanceCoversReprints(t *testing.T) {
	t.Parallel()
	const story = "The bridge is closed. Engineers found cracks in two piers on Monday and ordered a full survey of the deck. " +
		"Buses will take the coast road until the work is done and the council has promised a ferry for walkers. " +
		"Traders on both banks fear a slow summer and have asked for relief from their rates. The span was built in 1890 " +
		"and was last repaired after the great flood. A public meeting will be held at the town hall on Friday evening."
	d := newDesk(t)
	d.add(csvPart(t, "claims.csv", "claim_id,text;c,The bridge is closed."),
		csvPart(t, "a.csv", "source,text;wire,"+story+";copy,"+story+";other,The bridge is closed today."+
			";edited,"+strings.Replace(story, "is closed", "is reportedly closed", 1)))
	want := func(when string, stances ...string) {
		t.Helper()
		for i, source := range []string{"wire", "copy", "other", "edited", "late"}[:len(stances)] {
			if got := d.said("c", source)[0].Stance; got != stances[i] {
				t.Errorf("%s, %s says %s, want %s", when, source, got, stances[i])
			}
		}
	}
	want("as read", "supports", "supports", "supports", "neutral")
	if c := d.claim("c"); c.Origins != 2 {
		t.Fatalf("there are %d origins", c.Origins)
	}
	id := d.correct(whosays.Correction{Kind: "stance", Claim: "c", Source: "wire", Stance: "refutes"})
	if summary := d.log()[0].Summary; !strings.Contains(summary, "and 1 reprint on") {
		t.Errorf("the log says %q", summary)
	}
	d.addCSV("late.csv", "source,text;late,"+story)
	want("corrected", "refutes", "refutes", "supports", "neutral", "refutes")
	own := d.correct(whosays.Correction{Kind: "stance", Claim: "c", Source: "copy", Stance: "neutral"})
	want("with a correction each", "refutes", "neutral", "supports", "neutral")
	d.undo(own)
	d.undo(id)
	want("undone", "supports", "supports", "supports", "neutral", "supports")
}

func TestOnlyOneClaimOfAGroupCanBePinnedTrue(t *testing.T) {
	t.Parallel()
	d := fullDesk(newDesk(t))
	d.correct(whosays.Correction{Kind: "pin", Claim: "north", Value: "true"})
	_, err := d.Correct(t.Context(), whosays.Correction{Kind: "pin", Claim: "south", Value: "true"})
	if !errors.Is(err, whosays.ErrConflict) || !strings.Contains(err.Error(), `"north" is pinned to true`) {
		t.Errorf("the second pin gave %v", err)
	}
}
