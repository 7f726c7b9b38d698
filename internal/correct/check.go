package correct

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/trust"
	"github.com/whosays-dev/whosays/view"
)

// MaxNote is the most bytes in a correction's note, author or value.
const MaxNote = 10_000

// A State is what a new correction is checked against.
type State struct {
	// Rows are uncorrected, and their evidence includes what was read.
	Rows        *corpus.Inputs
	Corrections []store.LogEntry
	View        *view.View
}

// Check returns the log entry that would make c. It is fault.NotFound if c
// names something that is not there, and otherwise fault.Invalid if c is wrong.
func (s State) Check(c store.Correction) (store.LogEntry, error) {
	if max(len(c.Note), len(c.By), len(c.Value)) > MaxNote {
		return store.LogEntry{}, fault.TooLarge.Errorf("a note, a name or a value can have at most %d bytes", MaxNote)
	}
	// Only the fields of c's kind are kept, since the log is searched by them.
	e := store.LogEntry{Action: store.ActionCorrect, By: c.By, Correction: &store.Correction{Kind: c.Kind, Note: c.Note, By: c.By}}
	var err error
	switch c.Kind {
	case store.CorrectStance:
		err = s.stance(c, &e)
	case store.PinVerdict:
		err = s.pin(c, &e)
	case store.SetPrior:
		err = s.prior(c, &e)
	case store.MergeSources:
		err = s.merge(c, &e)
	default:
		err = fault.Invalid.Errorf("unknown kind of correction %q: choose stance, pin, prior or merge", c.Kind)
	}
	return e, err
}

// first asks a view for as little of a list as it can give.
func first() view.Range { return view.Range{Limit: 1} }

func (s State) stance(c store.Correction, e *store.LogEntry) error {
	_, related := stanceNamed(c.Stance)
	if !related && c.Stance != store.Unrelated {
		return fault.Invalid.Errorf("unknown stance %q: choose supports, refutes, neutral or unrelated", c.Stance)
	}
	claim, err := s.View.Claim(c.Claim, first())
	if err != nil {
		return err
	}
	if related && !claim.YesNo {
		return fault.Invalid.Errorf("claim %q has values, not stances: mark the assertion unrelated, or pin the right value", c.Claim)
	}
	into, _ := merges(s.Corrections)
	c.Source = s.View.Canonical(c.Source)
	if *store.TargetOf(e), err = s.target(c, into); err != nil {
		return err
	}
	to := e.Correction
	to.Claim, to.Source, to.Document, to.Stance = c.Claim, c.Source, cmp.Or(c.Document, store.TargetOf(e).Document), c.Stance
	what := c.Source
	if to.Document != "" {
		what += fmt.Sprintf(" (document %s)", to.Document)
	}
	if n := s.reprints(store.TargetOf(e).Evidence); n > 0 {
		what += " and " + english.Plural(n, "reprint", "")
	}
	e.Summary = fmt.Sprintf("Set the stance of %s on claim %s to %s.", what, c.Claim, c.Stance)
	return nil
}

// reprints counts the other rows that a correction of evidence will now change.
func (s State) reprints(of *corpus.Evidence) (n int) {
	if of == nil || of.Origin == "" {
		return 0
	}
	own := byStatement(s.Corrections)
	for _, e := range s.Rows.Evidence {
		other := e.Source != of.Source || e.Document != of.Document
		if other && printingOf(&e) == printingOf(of) && own[statement{e.Claim, e.Source, e.Document}] == nil {
			n++
		}
	}
	return n
}

// target finds the rows that a correction of stance means.
func (s State) target(c store.Correction, into renaming) (store.Target, error) {
	var (
		bare  []string // sources that spoke without a document
		cited []corpus.Evidence
	)
	t := &s.Rows.Assertions
	if claim, ok := t.Claims.Find(c.Claim); ok {
		for row, i := range t.Claim {
			if i == claim && into.of(t.Sources.At(t.Source[row])) == c.Source {
				bare = append(bare, t.Sources.At(t.Source[row]))
			}
		}
	}
	evidence := slices.Clip(s.Rows.Evidence)
	for _, e := range s.Corrections {
		if store.TargetOf(&e).Evidence != nil {
			evidence = append(evidence, *store.TargetOf(&e).Evidence)
		}
	}
	for _, e := range evidence {
		switch {
		case e.Claim != c.Claim || into.of(e.Source) != c.Source:
		case e.Document == "":
			bare = append(bare, e.Source)
		case !slices.ContainsFunc(cited, func(d corpus.Evidence) bool { return d.Source == e.Source && d.Document == e.Document }):
			cited = append(cited, e)
		}
	}
	if c.Document == "" && len(bare) > 0 {
		return store.Target{Sources: slices.Compact(slices.Sorted(slices.Values(bare)))}, nil
	}
	slices.SortStableFunc(cited, func(a, b corpus.Evidence) int { return strings.Compare(into.rank(a.Source), into.rank(b.Source)) })
	var ids []string
	for _, e := range cited {
		if c.Document == e.Document || c.Document == mergedID(e.Source, e.Document) || c.Document == "" && len(cited) == 1 {
			return store.Target{Sources: []string{e.Source}, Document: e.Document, Evidence: &e}, nil
		}
		ids = append(ids, e.Document)
	}
	switch {
	case len(ids) == 0:
		return store.Target{}, fault.NotFound.Errorf("%q has no evidence or assertion of that kind on claim %q", c.Source, c.Claim)
	case c.Document == "":
		return store.Target{}, fault.Invalid.Errorf("%q has several documents on claim %q: name one of %q", c.Source, c.Claim, ids)
	}
	return store.Target{}, fault.NotFound.Errorf("%q has no document %q on claim %q: name one of %q", c.Source, c.Document, c.Claim, ids)
}

func (s State) pin(c store.Correction, e *store.LogEntry) error {
	claim, err := s.View.Claim(c.Claim, first())
	if err != nil {
		return err
	}
	value := strings.TrimSpace(c.Value)
	switch side, ok := trust.Side(value); {
	case value == "":
		return fault.Invalid.Errorf("a pin needs a value: true, false, or the claim's answer")
	case claim.YesNo && !ok:
		return fault.Invalid.Errorf("claim %q is a yes/no claim: pin it to true or false, not %q", c.Claim, value)
	case claim.YesNo && side == corpus.Supports:
		value = corpus.True
	case claim.YesNo:
		value = corpus.False
	}
	for _, rival := range claim.Siblings {
		if value == corpus.True && rival.Value == corpus.True && rival.Status == trust.Pinned.String() {
			return fault.Conflict.Errorf("claim %q is pinned to true, and only one claim of a group can be: unpin it, or pin it to false, first", rival.ID)
		}
	}
	e.Correction.Claim, e.Correction.Value = c.Claim, value
	e.Summary = fmt.Sprintf("Pinned claim %s to %s.", c.Claim, value)
	return nil
}

func (s State) prior(c store.Correction, e *store.LogEntry) error {
	if !(c.Trust >= 0 && c.Trust <= 1 && c.Strength >= 0) || math.IsInf(c.Strength, 1) {
		return fault.Invalid.Errorf("a prior needs a trust from 0 to 1 and a strength of 0 or more, not %v and %v", c.Trust, c.Strength)
	}
	source, err := s.View.Source(c.Source, first())
	if err != nil {
		return err
	}
	e.Correction.Source, e.Correction.Trust, e.Correction.Strength = source.Name, c.Trust, c.Strength
	e.Summary = fmt.Sprintf("Set the prior trust of %s to %v", source.Name, c.Trust)
	if c.Strength > 0 {
		e.Summary += fmt.Sprintf(", with strength %v", c.Strength)
	}
	e.Summary += "."
	return nil
}

func (s State) merge(c store.Correction, e *store.LogEntry) error {
	from, err := s.View.Source(c.Source, first())
	if err != nil {
		return err
	}
	into, err := s.View.Source(c.Into, first())
	if err != nil {
		return err
	}
	if from.Name == into.Name {
		return fault.Invalid.Errorf("%q and %q are one source already", c.Source, c.Into)
	}
	e.Correction.Source, e.Correction.Into = from.Name, into.Name
	e.Summary = fmt.Sprintf("Merged %s into %s.", from.Name, into.Name)
	return nil
}
