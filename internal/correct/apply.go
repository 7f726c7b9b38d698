// Package correct checks users' corrections against a workspace's rows, and
// applies them to those rows before each fit. It does no I/O.
package correct

import (
	"cmp"
	"maps"
	"slices"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/view"
)

// Apply replaces the rows of in by corrected copies, and says which correction
// lies behind each change. Of two corrections of one thing, the later holds.
// One whose claim, source or document is not in the rows does nothing.
func Apply(in *corpus.Inputs, corrections []store.LogEntry) view.Corrected {
	var c view.Corrected
	if stances := byStatement(corrections); len(stances) > 0 {
		restoreEvidence(in, corrections, stances)
		c.Evidence, c.Assertions = correctEvidence(in, stances), correctAssertions(&in.Assertions, stances)
	}
	into, aliases := merges(corrections)
	if c.Aliases = aliases; len(aliases) > 0 {
		merge(in, into)
	}
	c.Pins, c.Priors = pin(in, corrections), setPriors(in, corrections, into)
	return c
}

// A statement names rows as the inputs do. An assertion has no document.
type statement struct{ claim, source, document string }

// byStatement returns the latest correction of each statement's stance.
func byStatement(corrections []store.LogEntry) map[statement]*store.LogEntry {
	stances := map[statement]*store.LogEntry{}
	for i, e := range corrections {
		for _, source := range store.TargetOf(&e).Sources {
			stances[statement{e.Correction.Claim, source, store.TargetOf(&e).Document}] = &corrections[i]
		}
	}
	return stances
}

// stanceNamed returns the stance with that name, or false for store.Unrelated.
func stanceNamed(name string) (corpus.Stance, bool) {
	for _, s := range []corpus.Stance{corpus.Supports, corpus.Refutes, corpus.Neutral} {
		if s.String() == name {
			return s, true
		}
	}
	return corpus.Neutral, false
}

// restoreEvidence puts back corrected evidence that the search no longer finds,
// as can happen when other documents are added.
func restoreEvidence(in *corpus.Inputs, corrections []store.LogEntry, stances map[statement]*store.LogEntry) {
	present := make(map[statement]bool, len(in.Evidence)+len(in.Claims)+len(in.Documents))
	for _, e := range in.Evidence {
		present[statement{e.Claim, e.Source, e.Document}] = true
	}
	for _, c := range in.Claims {
		present[statement{claim: c.ID}] = true
	}
	for _, d := range in.Documents {
		present[statement{source: d.Source, document: d.ID}] = true
	}
	in.Evidence = slices.Clip(in.Evidence)
	for i := range corrections {
		e := store.TargetOf(&corrections[i]).Evidence
		if e == nil {
			continue
		}
		key := statement{e.Claim, e.Source, e.Document}
		if stances[key] == &corrections[i] && !present[key] &&
			present[statement{claim: e.Claim}] && present[statement{source: e.Source, document: e.Document}] {
			in.Evidence = append(in.Evidence, *e)
		}
	}
}

// A printing is the copies of one text that were read alike on one claim. A copy
// that was read otherwise may have been edited, as by adding "reportedly".
type printing struct {
	claim, origin string
	stance        corpus.Stance
}

func printingOf(e *corpus.Evidence) printing { return printing{e.Claim, e.Origin, e.Stance()} }

// correctEvidence gives each row its own correction or, for want of one, the
// latest of its printing.
func correctEvidence(in *corpus.Inputs, stances map[statement]*store.LogEntry) map[int]int64 {
	corrected, rows := map[int]int64{}, make([]corpus.Evidence, 0, len(in.Evidence))
	reprints := map[printing]*store.LogEntry{}
	for _, e := range in.Evidence {
		entry := stances[statement{e.Claim, e.Source, e.Document}]
		if key := printingOf(&e); entry != nil && e.Origin != "" && (reprints[key] == nil || reprints[key].ID < entry.ID) {
			reprints[key] = entry
		}
	}
	for _, e := range in.Evidence {
		if entry := cmp.Or(stances[statement{e.Claim, e.Source, e.Document}], reprints[printingOf(&e)]); entry != nil {
			stance, related := stanceNamed(entry.Correction.Stance)
			if !related {
				// The claim may have no other row to name it.
				in.Claims = withClaim(in.Claims, e.Claim)
				continue
			}
			// The sentence that takes the other side is now the one that counts.
			if was := e.Stance(); e.Contrary != "" && stance != was && stance != corpus.Neutral && was != corpus.Neutral {
				e.Quote, e.Contrary = e.Contrary, e.Quote
			}
			e.Entailment = [...]corpus.Entailment{corpus.Supports: {Supports: 1}, corpus.Refutes: {Refutes: 1}, corpus.Neutral: {Neutral: 1}}[stance]
			corrected[len(rows)] = entry.ID
		}
		rows = append(rows, e)
	}
	in.Evidence = rows
	return corrected
}

func withClaim(claims []corpus.Claim, id string) []corpus.Claim {
	if slices.ContainsFunc(claims, func(c corpus.Claim) bool { return c.ID == id }) {
		return claims
	}
	return append(slices.Clip(claims), corpus.Claim{ID: id})
}

func correctAssertions(t *corpus.Assertions, stances map[statement]*store.LogEntry) map[int]int64 {
	entries := map[[2]int32]*store.LogEntry{}
	touched := make([]bool, t.Claims.Len())
	for s, entry := range stances {
		claim, hasClaim := t.Claims.Find(s.claim)
		source, hasSource := t.Sources.Find(s.source)
		if hasClaim && hasSource && s.document == "" {
			entries[[2]int32{claim, source}], touched[claim] = entry, true
		}
	}
	if len(entries) == 0 {
		return nil
	}
	t.Source, t.Claim, t.Value = slices.Clone(t.Source), slices.Clone(t.Claim), slices.Clone(t.Value)
	t.Confidence, t.Date = slices.Clone(t.Confidence), slices.Clone(t.Date)
	corrected, n := map[int]int64{}, 0
	for row, claim := range t.Claim {
		if touched[claim] {
			if entry := entries[[2]int32{claim, t.Source[row]}]; entry != nil {
				stance, related := stanceNamed(entry.Correction.Stance)
				if !related {
					continue
				}
				t.Value[row], corrected[n] = corpus.StanceValue(stance), entry.ID
			}
		}
		t.Source[n], t.Claim[n], t.Value[n] = t.Source[row], claim, t.Value[row]
		if t.Confidence != nil {
			t.Confidence[n] = t.Confidence[row]
		}
		if t.Date != nil {
			t.Date[n] = t.Date[row]
		}
		n++
	}
	t.Source, t.Claim, t.Value = t.Source[:n], t.Claim[:n], t.Value[:n]
	t.Confidence, t.Date = t.Confidence[:min(n, len(t.Confidence))], t.Date[:min(n, len(t.Date))]
	return corrected
}

// A renaming gives the name under which each merged source is counted.
type renaming map[string]string

func (r renaming) of(source string) string {
	if into, ok := r[source]; ok {
		return into
	}
	return source
}

// rank orders the names of one source, for when only one can have its way: the
// name that stays comes first, and then the others by their spelling.
func (r renaming) rank(source string) string {
	if _, merged := r[source]; merged {
		return source
	}
	return ""
}

// merges follows each merge to the source that stays in the end.
func merges(corrections []store.LogEntry) (renaming, []view.Alias) {
	into := renaming{}
	var aliases []view.Alias
	for _, e := range corrections {
		from, to := into.of(e.Correction.Source), into.of(e.Correction.Into)
		if e.Correction.Kind != store.MergeSources || from == to {
			continue
		}
		aliases = append(aliases, view.Alias{Name: from, Into: from, Correction: e.ID})
		for i, alias := range aliases {
			if alias.Into == from {
				aliases[i].Into, into[alias.Name] = to, to
			}
		}
	}
	return into, aliases
}

// Respell renames the sources that corrections name.
func Respell(corrections []store.LogEntry, spellings map[string]string) {
	to := renaming(spellings).of
	for _, e := range corrections {
		e.Correction.Source, e.Correction.Into = to(e.Correction.Source), to(e.Correction.Into)
		for i, source := range store.TargetOf(&e).Sources {
			store.TargetOf(&e).Sources[i] = to(source)
		}
		if store.TargetOf(&e).Evidence != nil {
			store.TargetOf(&e).Evidence.Source = to(store.TargetOf(&e).Evidence.Source)
		}
	}
}

// mergedID is a merged source's document's ID, if its own is taken.
func mergedID(source, id string) string { return source + ":" + id }

func merge(in *corpus.Inputs, into renaming) {
	type document struct{ source, id string }
	owners := map[document]string{}
	for _, d := range in.Documents {
		key := document{into.of(d.Source), d.ID}
		if owner, ok := owners[key]; !ok || into.rank(d.Source) < into.rank(owner) {
			owners[key] = d.Source
		}
	}
	rename := func(source, id *string) {
		if owner, ok := owners[document{into.of(*source), *id}]; ok && owner != *source {
			*id = mergedID(*source, *id)
		}
		*source = into.of(*source)
	}
	in.Documents, in.Evidence = slices.Clone(in.Documents), slices.Clone(in.Evidence)
	for i := range in.Documents {
		rename(&in.Documents[i].Source, &in.Documents[i].ID)
	}
	for i := range in.Evidence {
		rename(&in.Evidence[i].Source, &in.Evidence[i].Document)
	}
	in.Assertions.Source = slices.Clone(in.Assertions.Source)
	in.Assertions.Sources.Rename(in.Assertions.Source, into.of)
}

func pin(in *corpus.Inputs, corrections []store.LogEntry) map[string]int64 {
	pins, values := map[string]int64{}, map[string]string{}
	for _, e := range corrections {
		if c := e.Correction; c.Kind == store.PinVerdict {
			pins[c.Claim], values[c.Claim] = e.ID, c.Value
		}
	}
	in.Gold = slices.DeleteFunc(slices.Clone(in.Gold), func(a corpus.Answer) bool { return pins[a.Claim] != 0 })
	for _, claim := range slices.Sorted(maps.Keys(values)) {
		in.Gold = append(in.Gold, corpus.Answer{Claim: claim, Value: values[claim]})
	}
	return pins
}

// setPriors gives each source one prior: a correction's, or else its own from
// the inputs, or else that of the first source by name that was merged into it.
func setPriors(in *corpus.Inputs, corrections []store.LogEntry, into renaming) map[string]int64 {
	set, priors := map[string]int64{}, map[string]corpus.Prior{}
	for _, e := range corrections {
		if c := e.Correction; c.Kind == store.SetPrior {
			source := into.of(c.Source)
			set[source], priors[source] = e.ID, corpus.Prior{Source: source, Trust: c.Trust, Strength: c.Strength}
		}
	}
	givers := map[string]string{}
	for _, p := range in.Priors {
		source := into.of(p.Source)
		if giver, ok := givers[source]; !ok || into.rank(p.Source) < into.rank(giver) {
			givers[source] = p.Source
		}
	}
	var kept []corpus.Prior
	for _, p := range in.Priors {
		if source := into.of(p.Source); set[source] == 0 && givers[source] == p.Source {
			p.Source = source
			kept = append(kept, p)
		}
	}
	for _, source := range slices.Sorted(maps.Keys(priors)) {
		kept = append(kept, priors[source])
	}
	in.Priors = kept
	return set
}
