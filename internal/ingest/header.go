package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/whosays-dev/whosays/internal/ingest/cell"
	"github.com/whosays-dev/whosays/internal/ingest/table"
)

// The header of a grid is looked for in the first headerRows rows. The keys of
// JSON records are gathered from the first keyRows, or the first aheadBytes.
const (
	headerRows = 30
	keyRows    = 1000
	aheadBytes = 8 << 20
)

// A layout is one way in which a table can hold a kind of input.
type layout struct {
	kind    Kind
	columns []string
	// fits, if set, is a further test of the header.
	fits func(header []string, f fields) bool
	read func(*loader, *Table) error
	// export names the program that writes this layout.
	export string
	// byPosition lets --no-header apply, and lists the columns in their order.
	byPosition []string
}

// errNoLayout is wrapped by the error for a table whose columns fit no layout.
var errNoLayout = errors.New("columns not recognised")

// findTable reads up to the header of the first layout that fits. A workbook's
// sheets are tried in turn.
func (in *input) findTable(layouts ...layout) (*Table, layout, error) {
	sheets, err := in.sheets()
	if err != nil {
		return nil, layout{}, err
	}
	var first error
	for i, s := range sheets {
		t := &Table{in: in}
		if t.rows, err = s.open(); err != nil {
			return nil, layout{}, err
		}
		l, err := t.findHeader(layouts)
		if err == nil && len(sheets) > 1 {
			in.report.note("read the sheet %q and no other: choose one with --sheet (%s)", s.name, list(sheetNames(slices.Delete(sheets, i, i+1)), 10))
		}
		if !errors.Is(err, errNoLayout) {
			return t, l, err
		}
		first = cmp.Or(first, err)
	}
	return nil, layout{}, first
}

func (t *Table) findHeader(layouts []layout) (layout, error) {
	t.keyed, _ = t.rows.(table.Keyed)
	t.readAhead()
	if t.keyed != nil {
		t.header = slices.Clone(t.keyed.Header())
		t.keysBound = len(t.header)
		if l, ok := t.match(layouts, t.header); ok {
			return l, nil
		}
		return layout{}, t.explain(layouts[0], t.header, 0)
	}
	widest := row{}
	for i, r := range t.ahead {
		// What lies above a header is narrower than it, or set apart.
		n := filled(r.cells)
		if n > filled(widest.cells) && !isComment(r.cells) {
			widest = r
		} else if n == 0 || !blank(t.ahead[max(i-1, 0)].cells) || filled(widest.cells) > max(n, 2) {
			continue
		}
		if l, ok := t.match(layouts, r.cells); ok {
			t.useHeader(i)
			return l, nil
		}
	}
	if t.in.opt.NoHeader && len(widest.cells) > 0 {
		if l, ok := t.matchByPosition(layouts, len(widest.cells)); ok {
			return l, nil
		}
	}
	return layout{}, t.explain(layouts[0], widest.cells, widest.line)
}

func (t *Table) readAhead() {
	limit := headerRows
	if t.keyed != nil {
		limit = keyRows
	}
	for size := 0; len(t.ahead) < limit && size < aheadBytes; {
		cells, line, err := t.rows.Read()
		if t.stopped = err; err != nil {
			return
		}
		t.ahead = append(t.ahead, row{slices.Clone(cells), line})
		for _, c := range cells {
			size += 16 + len(c)
		}
	}
}

func filled(cells []string) (n int) {
	for _, c := range cells {
		if cell.Trim(c) != "" {
			n++
		}
	}
	return n
}

func isComment(cells []string) bool { return len(cells) > 0 && strings.HasPrefix(cells[0], "# ") }

func (t *Table) match(layouts []layout, header []string) (layout, bool) {
	for _, l := range layouts {
		if t.in.opt.NoHeader && l.byPosition != nil && len(l.columns) == 0 {
			continue
		}
		f := newFields(l.columns...)
		if f.bind(header, t.in.opt.Columns) && (l.fits == nil || l.fits(header, f)) {
			t.use(l, f, header)
			return l, true
		}
	}
	return layout{}, false
}

// matchByPosition names the columns 1, 2, 3, which --column can then map.
func (t *Table) matchByPosition(layouts []layout, width int) (layout, bool) {
	header := make([]string, width)
	for i := range header {
		header[i] = strconv.Itoa(i + 1)
	}
	for _, l := range layouts {
		if l.byPosition == nil {
			continue
		}
		f := newFields(l.columns...)
		if !f.bind(header, t.in.opt.Columns) && len(l.byPosition) == width {
			f = newFields(l.columns...)
			for i, name := range l.byPosition {
				f.get(name).column = i
			}
		}
		if f.lacking() == nil && (len(l.columns) > 0 || t.in.opt.Wide != "") {
			t.header, t.blankRows = header, len(l.columns) == 0
			t.use(l, f, header)
			t.requireWidth(width)
			return l, true
		}
	}
	return layout{}, false
}

func (t *Table) use(l layout, all fields, header []string) {
	t.fields = all
	r := t.in.report
	if r.Kind = l.kind; l.export != "" {
		r.Format = l.export + " " + r.Format
	}
	r.Columns = map[string]string{}
	for _, f := range all {
		if !f.found() {
			continue
		}
		name := cell.Trim(header[f.column])
		if r.Columns[f.name] = name; f.mapped != "" {
			r.mapped = append(r.mapped, f.mapped)
		}
		if rival := all.rival(f, header); rival != "" {
			r.note("the column %s is the %s, and %s is ignored: choose with --column %[2]s=NAME", quote(name), f.name, quote(rival))
		}
		if slices.ContainsFunc(header[f.column+1:], func(h string) bool { return strings.EqualFold(cell.Trim(h), name) }) {
			t.err = t.in.errorAt(0, "two columns are called %s: rename one", quote(name))
		}
	}
}

// useHeader takes row i for the header, and drops those above it.
func (t *Table) useHeader(i int) {
	for _, r := range t.ahead[:i] {
		if !blank(r.cells) {
			t.in.report.skipLine("above the header", r.line)
		}
	}
	t.row, t.ahead = t.ahead[i], t.ahead[i+1:]
	t.header, t.padded = t.cells, len(t.cells)
	for cell.Trim(t.header[len(t.header)-1]) == "" {
		t.header = t.header[:len(t.header)-1]
	}
	t.requireWidth(len(t.header))
	if len(t.header) > 1 && strings.ContainsFunc(strings.Join(t.header, ""), unicode.IsLetter) {
		t.names = slices.Sorted(slices.Values(folded(t.header)))
	}
	if len(t.ahead) > 0 && t.minWidth > 0 && t.in.separator() == '|' && isRule(t.ahead[0].cells) {
		t.ahead = t.ahead[1:]
	}
}

// isRule reports whether cells are the dashes under a Markdown table's header.
func isRule(cells []string) bool { return strings.Trim(strings.Join(cells, ""), "-:+ ") == "" }

func folded(cells []string) []string {
	names := make([]string, len(cells))
	for i, c := range cells {
		names[i] = strings.ToLower(strings.Trim(cell.Trim(c), `"`)) // quotes stay on a cell behind a byte-order mark
	}
	return names
}

// isHeaderName is a quick first test for repeatsHeader, on one cell of a row.
func (t *Table) isHeaderName(s string) bool {
	return slices.ContainsFunc(t.names, func(name string) bool { return len(name) == len(s) && strings.EqualFold(name, s) })
}

// repeatsHeader deals with the row if it is a header again, as where files were
// joined end to end. In another order, it would misplace all that follows.
func (t *Table) repeatsHeader() bool {
	names := folded(t.cells[:min(len(t.cells), len(t.header))])
	if slices.Equal(names, folded(t.header)) {
		t.skip("a repeat of the header")
		return true
	}
	if slices.Sort(names); !slices.Equal(names, t.names) {
		return false
	}
	t.fail("the header comes again with its columns in another order: give each part as a file of its own")
	return true
}

func (t *Table) requireWidth(n int) {
	if _, delimited := t.rows.(*table.CSV); delimited {
		t.minWidth = n
	}
}

// explain says why the likeliest header does not fit l.
func (t *Table) explain(l layout, header []string, line int) error {
	if t.stopped != nil && !errors.Is(t.stopped, io.EOF) && (len(t.ahead) == 0 || t.keyed == nil && filled(header) < 2) {
		return t.stopped
	}
	e := &Error{Path: t.in.name(), Line: line, cause: errNoLayout}
	if len(header) == 0 {
		e.Message = "the file is empty: export it again, or leave it out"
		return e
	}
	if only := cell.Trim(header[0]); len(header) == 1 && t.keyed == nil && knownNames(strings.FieldsFunc(only, isSeparator), nil) >= 2 {
		e.Message = fmt.Sprintf("the header %s is all in one cell: split the columns and save the file again, or name what parts them with --separator", quote(only))
		return e
	}
	names := make([]string, min(len(header), 13))
	for i := range names {
		names[i] = quote(cell.Trim(header[i]))
	}
	f := newFields(l.columns...)
	f.bind(header, t.in.opt.Columns)
	if t.in.Kind == "" && l.kind != "" && l.kind != Ratings {
		e.Message = fmt.Sprintf("cannot tell what a table with the columns %s holds: pass it with --claims, --documents, --assertions, "+
			"--evidence, --gold or --priors, and map other column names as in --column source=NAME", list(names, 12))
	} else {
		want := cmp.Or(f.lacking(), firstAbsent(f)).name
		e.Message = fmt.Sprintf("no %s column among %s: name one so, or pass --column %s=NAME", want, list(names, 12), want)
	}
	if t.keyed == nil && (t.in.Kind == Assertions || t.in.Kind == "" && l.kind != "" && l.kind != Ratings) {
		e.Message += ". For a wide table, say whether its rows are claims or sources with --wide claims or --wide sources; " +
			"add --no-header if the first row is data"
	}
	return e
}

func isSeparator(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// firstAbsent returns the first field with no column, where a layout needs one
// of two optional ones.
func firstAbsent(all fields) *field {
	return all[max(slices.IndexFunc(all, func(f *field) bool { return !f.found() }), 0)]
}
