package ingest

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/ingest/cell"
	"github.com/whosays-dev/whosays/internal/ingest/page"
)

const repeatedRow = "a repeat of an earlier row"

// addOnce appends item to items under key. An equal item that is there already
// is counted as a repeat, and a different one is an error.
func addOnce[T comparable](in *input, line int, seen map[string]place, items *[]T, key string, item T, conflict string) error {
	first, repeated := seen[key]
	switch {
	case !repeated:
		seen[key] = place{len(*items), in.name(), line}
		*items = append(*items, item)
		in.report.Rows++
	case (*items)[first.index] == item:
		in.report.skipLine(repeatedRow, line)
	default:
		where := fmt.Sprintf("line %d", first.line)
		if first.path != in.name() {
			where += " of " + first.path
		}
		return in.errorAt(line, conflict, quote(key), where)
	}
	return nil
}

// addClaim adds a claim, whose text is its ID if it has no other.
func (l *loader) addClaim(in *input, line int, c corpus.Claim) error {
	c.ID = cmp.Or(c.ID, c.Text)
	return addOnce(in, line, l.claims, &l.out.Claims, c.ID, c, "claim %s has another text or group on %s: give each claim its own id")
}

func (l *loader) readClaims(t *Table) error {
	id, text, group := t.fields.get("claim_id"), t.fields.get("text"), t.fields.get("group")
	for t.Next() {
		if id.found() {
			t.id(id)
		}
		c := corpus.Claim{ID: t.name(id), Text: t.name(text), Group: t.name(group)}
		if c.Text == "" {
			t.failCell(text, "write the claim, or remove the row")
		}
		if l.opt.missing(c.Group) {
			c.Group = ""
		}
		t.err = cmp.Or(t.err, l.addClaim(t.in, t.line, c))
	}
	return nil
}

// readClaimLines reads a text file with a claim on each line.
func (l *loader) readClaimLines(in *input) error {
	in.report.Kind = Claims
	t := in.lines(newFields("text"), "claim")
	err := l.readClaims(t)
	return cmp.Or(t.err, err)
}

// claim returns a function that gives the claim that a row is about: its id, or
// object.property.
func (t *Table) claim() func() string {
	id, property := t.fields.get("claim_id"), t.fields.get("property")
	// Beside other names, the column may only describe the claim.
	owners := "object|object_id|entity|entity_id"
	if !isOneOf(t.title(property), "field") {
		owners += "|item|item_id"
	}
	if !property.found() || id.mapped+property.mapped == "" && !isOneOf(t.title(id), owners) {
		if property.found() {
			t.in.report.note("the column %s is ignored: if each of its values is a question of its own, pass --column property=%s",
				quote(t.title(property)), t.title(property))
		}
		delete(t.in.report.Columns, "property")
		return func() string { return t.id(id) }
	}
	return func() string {
		if name := t.at(property.column); name != "" {
			return t.id(id) + "." + name
		}
		return t.id(id)
	}
}

func (l *loader) addAnswer(in *input, line int, a corpus.Answer) error {
	a.Claim, a.Value = strings.Clone(cell.Name(a.Claim)), strings.Clone(cell.Name(a.Value))
	if first, ok := l.gold[a.Claim]; ok && strings.EqualFold(l.out.Gold[first.index].Value, a.Value) {
		a.Value = l.out.Gold[first.index].Value
	}
	return addOnce(in, line, l.gold, &l.out.Gold, a.Claim, a, "claim %s has another answer on %s: keep one")
}

func (l *loader) readGold(t *Table) error {
	id, value, claim := t.fields.get("claim_id"), t.fields.get("value"), t.claim()
	// Crowd data sets also call a column of classes "truth", beside "question" or
	// "task". Only the documented pair of names promises true or false.
	yesNo := isOneOf(t.title(id), "claim_id") && isOneOf(t.title(value), "truth|veracity")
	start := len(l.out.Gold)
	for t.Next() {
		a := corpus.Answer{Claim: claim(), Value: t.at(value.column)}
		truth, isTruth := cell.Truth(a.Value)
		switch {
		case l.opt.missing(a.Value), yesNo && isOneOf(a.Value, "unverified|unknown|unproven|undetermined"):
			t.skip("no known answer")
			continue
		case yesNo && !isTruth:
			t.failCell(value, "write true or false, or call the column value if it holds other answers")
		case yesNo:
			a.Value = truthValue(truth)
		}
		t.err = cmp.Or(t.err, l.addAnswer(t.in, t.line, a))
	}
	answers := l.out.Gold[start:]
	plain, err := t.plainValues(len(answers), func(i int) string { return answers[i].Value })
	for i := range answers {
		answers[i].Value = plain(answers[i].Value)
	}
	return err
}

func truthValue(truth bool) string {
	if truth {
		return corpus.True
	}
	return corpus.False
}

func (*loader) passOverGold(t *Table) error {
	t.in.report.Kind, t.in.report.Columns = "", nil
	t.in.report.note("it has no source column and looks like known answers, which are read only when given with --gold")
	return nil
}

// probability returns a cell from 0 to 1, or on the given scale.
func (t *Table) probability(f *field, scaled bool) float64 {
	worst, best, ok := t.in.opt.scale()
	if !ok || !scaled {
		worst, best = 0, 1
	}
	x, ok := cell.Number(t.at(f.column), t.mark())
	if !ok && t.mark() == cell.Unknown {
		x, ok = cell.Number(t.at(f.column), cell.Comma) // 1,000 is not a thousand here
	}
	if !strings.HasSuffix(t.at(f.column), "%") {
		x = (x - worst) / (best - worst)
	}
	const slack = 1e-6 // a model's float32 scores can pass 1 by a rounding
	if !ok || x < -slack || x > 1+slack {
		remedy := fmt.Sprintf("write a number from %g to %g", worst, best)
		if ok && scaled {
			remedy += ", or give the column's range as in --scale 0-100"
		}
		t.failCell(f, remedy)
	}
	return min(max(x, 0), 1)
}

// source returns the source that a row names. A name stands as given, but a
// column of addresses is read as such.
func (t *Table) source(f *field) func() string {
	switch title := t.title(f); {
	case isOneOf(title, "url"):
		return func() string { return cmp.Or(page.Source(t.id(f)), t.id(f)) }
	case isOneOf(title, "domain"):
		return func() string { return domain(t.id(f)) }
	}
	return func() string { return t.id(f) }
}

// domain tidies an entry of a list of sites. It keeps a subdomain or a path,
// because what is said of one blog or account is not said of its host.
func domain(entry string) string {
	if !strings.Contains(entry, ".") || strings.Contains(entry, " ") {
		return entry
	}
	entry = strings.ToLower(entry)
	if u, err := url.Parse(entry); err == nil && u.Host != "" {
		entry = u.Host + u.Path
	}
	host, path, _ := strings.Cut(strings.TrimSuffix(entry, "/"), "/")
	if source := page.Source(entry); path != "" && strings.Contains(source, "/") {
		return source
	}
	return strings.TrimSuffix(page.Site(host)+"/"+path, "/")
}

func (l *loader) readPriors(t *Table) error {
	source, trust, strength := t.source(t.fields.get("source")), t.fields.get("trust"), t.fields.get("strength")
	for t.Next() {
		p := corpus.Prior{Source: strings.Clone(cell.Name(source()))}
		if l.opt.missing(t.at(trust.column)) {
			t.skip("no trust given, so the source stays unknown")
			continue
		}
		if p.Trust = t.probability(trust, true); !l.opt.missing(t.at(strength.column)) {
			if p.Strength = t.number(strength); p.Strength < 0 {
				t.failCell(strength, "write the prior's weight in claims, which cannot be negative")
			} else if p.Strength == 0 {
				t.skip("a strength of 0")
				continue
			}
		}
		t.err = cmp.Or(t.err, addOnce(t.in, t.line, l.priors, &l.out.Priors, p.Source, p, "source %s has another prior on %s: keep one"))
	}
	return nil
}

func (l *loader) readEvidence(t *Table) error {
	f := t.fields
	source, claim, document, quote := t.source(f.get("source")), f.get("claim_id"), f.get("document"), f.get("quote")
	supports, refutes, neutral := f.get("supports"), f.get("refutes"), f.get("neutral")
	var names corpus.Names // so that rows share their strings
	shared := func(s string) string { return names.At(names.Add(cell.Name(s))) }
	for t.Next() {
		e := corpus.Evidence{
			Source: shared(source()), Claim: shared(t.id(claim)), Document: t.name(document), Quote: strings.Clone(t.at(quote.column)),
		}
		e.Supports, e.Refutes = t.probability(supports, false), t.probability(refutes, false)
		if e.Neutral = max(1-e.Supports-e.Refutes, 0); neutral.found() {
			e.Neutral = t.probability(neutral, false)
		}
		sum := e.Supports + e.Refutes + e.Neutral
		if sum == 0 {
			t.fail("supports, refutes and neutral are all 0: write three probabilities that sum to 1")
		} else if sum < 0.98 || sum > 1.02 {
			t.in.report.note("some rows' scores did not sum to 1, and were scaled so that they do")
		}
		e.Supports, e.Refutes, e.Neutral = e.Supports/sum, e.Refutes/sum, e.Neutral/sum
		l.out.Evidence = append(l.out.Evidence, e)
		t.in.report.Rows++
	}
	return nil
}
