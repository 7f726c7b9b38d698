package ingest

import (
	"strings"
	"time"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/ingest/cell"
)

const noValue = "no value (choose the words that mean none with --missing)"

func (l *loader) readAssertions(t *Table) error {
	f := t.fields
	source, claim := t.source(f.get("source")), t.claim()
	value, stance, confidence := f.get("value"), f.get("stance"), f.get("confidence")
	// Beside a stance column, a label or rating is some other fact about the row.
	if stance.found() && value.mapped == "" && !isOneOf(t.title(value), "value") {
		value = f.get("")
		delete(t.in.report.Columns, "value")
	}
	b, dates, stances := newBallots(t.expectedRows()), t.dates(), map[string]int32{}
	defer b.finish()
	var bulk bulkReader
	if !confidence.found() && !dates.field.found() {
		bulk = t.bulkReader(b, value, stance)
	}
	for bulk.catchUp(); t.Next(); bulk.catchUp() {
		who, what := source(), claim()
		var said int32
		if v := t.at(value.column); !l.opt.missing(v) {
			if said = b.table.Values.Add(v); stance.found() && denies(t.at(stance.column)) && !denies(v) {
				t.fail("the row gives the value %s and the stance %s: keep one, or ignore a column with --column value= or --column stance=",
					quote(v), quote(t.at(stance.column)))
			}
		} else if v = t.at(stance.column); l.opt.missing(v) {
			if t.skip(noValue); !isTotal(who) {
				b.mention(what)
			}
			continue
		} else if said = stances[v]; said == 0 {
			said = corpus.StanceValue(t.stance(stance))
			stances[strings.Clone(v)] = said
		}
		if confidence.found() || dates.field.found() {
			b.table.Qualify(len(b.table.Value), t.confidence(confidence), dates.read(len(b.table.Value)))
		}
		b.add(who, what, said)
	}
	table := b.finish()
	if err := dates.settleAssertions(table); err != nil {
		return err
	}
	id := f.get("claim_id")
	if id.mapped == "" && isOneOf(t.title(id), "id") && table.Sources.Len() > 1 && table.Claims.Len() >= table.Len() {
		t.in.report.note("no two rows share an id, so no answers are compared: if it numbers the rows, name the claim with --column claim=NAME")
	}
	return l.addAssertions(t, table, isOneOf(t.title(id), "claim_id"))
}

func denies(word string) bool {
	stance, ok := cell.Stance(word)
	return ok && stance == corpus.Refutes
}

// isTotal reports whether name is that of the row of sums under a sheet.
func isTotal(name string) bool { return name == "Total" || name == "TOTAL" || name == "Grand Total" }

// confidence returns a row's confidence, or zero if it states none.
func (t *Table) confidence(f *field) float64 {
	if cell.Missing(t.at(f.column)) {
		return 0
	}
	return max(t.probability(f, true), 1e-9) // a stated 0 is not "none stated"
}

func (d *dates) settleAssertions(table *corpus.Assertions) error {
	return d.settle(func(i int) { table.Date[i] = cell.Swap(time.Unix(table.Date[i], 0).UTC()).Unix() })
}

// expectedRows estimates the rows of a text file from the lines at its start.
func (t *Table) expectedRows() int {
	if t.in.at == nil || len(t.in.head) < headSize || t.in.format == formatParquet || t.in.format == formatZip {
		return 0
	}
	const shortestRow = 12
	lines := min(strings.Count(t.in.head, "\n"), headSize/shortestRow)
	return min(int(float64(t.in.size)/headSize*float64(lines)*1.02), 50<<20)
}

// addAssertions adds one file's assertions. A table about claims, as against
// items to label, may give stances under any column name.
func (l *loader) addAssertions(t *Table, table *corpus.Assertions, aboutClaims bool) error {
	plain, err := t.plainValues(table.Values.Len(), func(i int) string { return table.Values.At(int32(i)) })
	if err != nil {
		return err
	}
	table.Values.Rename(table.Value, plain)
	valuesToStances(table, aboutClaims)
	l.takeAssertions(t.in.report, table)
	return nil
}

func (l *loader) takeAssertions(r *Report, table *corpus.Assertions) {
	table.Sources.Rename(table.Source, cell.Name)
	table.Claims.Rename(table.Claim, cell.Name)
	table.Values.Rename(table.Value, cell.Name)
	r.Rows += table.Len()
	l.out.Assertions.Take(table)
}

// valuesToStances converts a column whose every value is a stance, unless they
// could as well be a crowd's labels.
func valuesToStances(table *corpus.Assertions, aboutClaims bool) {
	var stances []int32
	sided := false
	for i := range int32(table.Values.Len()) {
		word := table.Values.At(i)
		stance, ok := cell.Stance(word)
		if _, isTruth := cell.Truth(word); !ok || isTruth || !aboutClaims && !isOneOf(word, "for|against|observing") {
			return
		}
		stances, sided = append(stances, corpus.StanceValue(stance)), sided || stance != corpus.Neutral
	}
	if !sided && !aboutClaims {
		return
	}
	for row, v := range table.Value {
		if v >= 0 {
			table.Value[row] = stances[v]
		}
	}
	table.Values = corpus.Names{}
}

// plainValues returns a function that undoes what a spreadsheet does to a column
// of n values: TRUE or WAHR for true, and the locale's way with numbers.
func (t *Table) plainValues(n int, value func(int) string) (func(string) string, error) {
	for i := range n {
		if _, ok := cell.Boolean(value(i)); !ok {
			return t.decimals(n, value)
		}
	}
	return func(s string) string {
		truth, _ := cell.Boolean(s)
		return truthValue(truth)
	}, nil
}

// decimals returns a function that writes a column's numbers with a decimal
// point and no commas, if its n values show what a comma means.
func (t *Table) decimals(n int, value func(int) string) (func(string) string, error) {
	mark, doubt := t.mark(), ""
	same := func(s string) string { return s }
	for i := 0; i < n && t.mark() == cell.Unknown; i++ {
		s := value(i)
		if !strings.ContainsAny(s, ".,") || s[0] > '9' {
			continue
		}
		_, isNumber := cell.Number(s, cell.Comma)
		switch own := cell.MarkOf(s); {
		case own == cell.Comma:
			mark = own
		case own == cell.Point && mark == cell.Unknown:
			mark = own
		case own == cell.Unknown && isNumber && strings.Contains(s, ","):
			doubt = s
		case own == cell.Unknown && strings.Trim(s, "0123456789, ") == "":
			return same, nil // lists, such as 1,2,5
		}
	}
	if mark == cell.Unknown && doubt != "" && t.minWidth > 0 && t.in.separator() == ';' {
		return same, t.in.errorAt(0, "the comma in %s could mark decimals or thousands, and no row shows which: "+
			"pass --decimal comma or --decimal point", quote(doubt))
	}
	return func(s string) string {
		if mark == cell.Comma || mark == cell.Point && strings.Contains(s, ",") {
			return cell.Plain(s, mark)
		}
		return s
	}, nil
}
