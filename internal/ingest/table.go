package ingest

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/ingest/cell"
	"github.com/whosays-dev/whosays/internal/ingest/table"
)

// A Table yields the rows of a table in any format. The first fault, in the
// file or in a cell that was asked for, ends the rows and is returned by Err.
type Table struct {
	in      *input
	rows    table.Reader
	keyed   table.Keyed // rows again, if its format names the columns
	ahead   []row       // read while looking for the header
	stopped error       // what ended the reading ahead

	header []string
	fields fields
	// A row of delimited text must have minWidth cells; in other formats a short
	// row is not a sign of damage.
	minWidth int
	// padded is the width of a header whose last columns have no names.
	padded    int
	names     []string // the header's, sorted, if no row of data could be taken for it
	keysBound int      // how many of a keyed table's names the fields have seen
	blankRows bool     // blank rows are data

	row
	count int
	err   error
}

type row struct {
	cells []string
	line  int
}

// OpenTable opens a table and finds the given columns. A name that ends in "?"
// is optional, and "name|other" accepts either. The usual synonyms, and those
// in opt.Columns, are accepted too. Where only text is required, a .txt file with
// no header has one on each line.
func OpenTable(ctx context.Context, f File, opt Options, columns ...string) (*Table, error) {
	if err := opt.Check(); err != nil {
		return nil, err
	}
	in, err := open(ctx, f, opt)
	if err != nil {
		return nil, err
	}
	specs := make([]string, len(columns))
	for i, spec := range columns {
		name, _, _ := strings.Cut(spec, "|")
		specs[i] = spec + "|" + synonyms(strings.TrimSuffix(name, "?"))
	}
	if f := newFields(specs...); in.isList() && f.bind([]string{"text"}, nil) {
		t := in.lines(f, "text")
		f.get("claim_id").column = 0 // a claim with no id is its own
		return t, nil
	}
	if in.ext == ".jsonl" && in.head == "" { // how a table with no rows is written
		return &Table{in: in, fields: newFields(specs...), stopped: io.EOF}, nil
	}
	t, _, err := in.findTable(layout{columns: specs})
	if err != nil {
		in.close()
		return nil, f.locate(err)
	}
	return t, nil
}

// lines returns a text file as a table with the one column text.
func (in *input) lines(f fields, noun string) *Table {
	in.report.note("it has no header, so each line is a %s", noun)
	t := &Table{in: in, rows: table.NewCSV(in.Reader, table.OneColumn), header: []string{"text"}, fields: f}
	f.bind(t.header, nil)
	return t
}

// Close releases the file.
func (t *Table) Close() { t.in.close() }

// Next moves to the next row that is not blank.
func (t *Table) Next() bool {
	for t.err == nil {
		if err := t.read(); err != nil {
			if !errors.Is(err, io.EOF) {
				t.err = t.in.locate(err)
			}
			return false
		}
		switch {
		case blank(t.cells):
			if t.blankRows {
				return true
			}
		case t.keyed != nil:
			if names := t.keyed.Header(); len(names) > t.keysBound {
				t.keysBound = len(names)
				t.fields.bind(names, t.in.opt.Columns)
			}
			return true
		case len(t.cells) != len(t.header) && !t.fitsHeader():
		case t.isHeaderName(t.at(len(t.header)-1)) && t.repeatsHeader():
		default:
			return true
		}
	}
	return false
}

func (t *Table) read() (err error) {
	if t.count++; t.count%1024 == 0 && t.in.ctx.Err() != nil {
		return t.in.ctx.Err()
	}
	if len(t.ahead) > 0 {
		t.row, t.ahead = t.ahead[0], t.ahead[1:]
		return nil
	}
	if t.stopped != nil {
		return t.stopped
	}
	t.cells, t.line, err = t.rows.Read()
	return err
}

func blank(cells []string) bool {
	for _, c := range cells {
		if cell.Trim(c) != "" {
			return false
		}
	}
	return true
}

// fitsHeader accepts a row of another width than the header if nothing in it
// can have slipped into the wrong column.
func (t *Table) fitsHeader() bool {
	switch n := len(t.cells); {
	case n < t.minWidth:
		t.fail("the row has %d of the header's %d cells: remove a stray line break, put a cell that spans lines in quotes, or add the missing separators",
			n, t.minWidth)
	case n <= len(t.header) || t.minWidth == 0 || blank(t.cells[len(t.header):]):
	case n == t.padded:
		t.in.report.note("a column that has no name is ignored")
	default:
		t.fail("the row has %d cells and the header has %d: put any cell that holds the separator in quotes", n, len(t.header))
	}
	return t.err == nil
}

// Err returns the fault that ended the rows, or nil at the end of the table.
func (t *Table) Err() error { return t.err }

// Header returns the names of all the file's columns.
func (t *Table) Header() []string {
	names := make([]string, len(t.header))
	for i, name := range t.header {
		names[i] = cell.Trim(name)
	}
	return names
}

// Row returns a cell for each name in Header. Next reuses the slice.
func (t *Table) Row() []string {
	for len(t.cells) < len(t.header) {
		t.cells = append(t.cells, "")
	}
	for i, c := range t.cells {
		t.cells[i] = cell.Trim(c)
	}
	return t.cells[:len(t.header)]
}

// Column returns the place in Row of a column given to OpenTable, or -1.
func (t *Table) Column(name string) int { return t.fields.get(name).column }

// Report says how the table has been read so far.
func (t *Table) Report() Report { return *t.in.report }

// Text returns the row's cell in a column given to OpenTable, without spaces
// around it. An absent column's cells are empty.
func (t *Table) Text(name string) string { return t.at(t.Column(name)) }

// Number returns a cell that must be a number.
func (t *Table) Number(name string) float64 { return t.number(t.fields.get(name)) }

// Stance returns a cell that must be a stance.
func (t *Table) Stance(name string) corpus.Stance { return t.stance(t.fields.get(name)) }

// Errorf returns an error that names the file and the row's line.
func (t *Table) Errorf(format string, args ...any) error {
	return t.in.errorAt(t.line, format, args...)
}

func (t *Table) at(column int) string {
	if uint(column) >= uint(len(t.cells)) {
		return ""
	}
	return cell.Trim(t.cells[column])
}

// name returns a copy of a cell that names something, in its one spelling.
func (t *Table) name(f *field) string { return strings.Clone(cell.Name(t.at(f.column))) }

// id returns a cell that must name a source or claim.
func (t *Table) id(f *field) string {
	s := t.at(f.column)
	if s == "" || s[0] == '#' && t.in.opt.missing(s) { // NA may be a name, but not #N/A
		t.failCell(f, "fill it in, or remove the row")
	} else if isRounded(s) {
		t.failCell(f, "a spreadsheet has rounded this id, so export the column again as text")
	}
	return s
}

func isRounded(id string) bool { return len(id) > 6 && id[1] == '.' && cell.Rounded(id) }

func (t *Table) number(f *field) float64 {
	s := t.at(f.column)
	x, ok := cell.Number(s, t.mark())
	if _, withComma := cell.Number(s, cell.Comma); !ok && withComma {
		t.failCell(f, "say what its comma means with --decimal comma or --decimal point")
	} else if !ok {
		t.failCell(f, "write a number")
	}
	return x
}

// mark is the declared decimal mark. Typed formats' numbers have a point.
func (t *Table) mark() cell.Mark {
	if t.minWidth == 0 {
		return cell.Unknown
	}
	return t.in.opt.mark()
}

func (t *Table) stance(f *field) corpus.Stance {
	stance, ok := cell.Stance(t.at(f.column))
	if !ok {
		t.failCell(f, "write for, against or observing (or supports, refutes or neutral)")
	}
	return stance
}

func (t *Table) skip(reason string) { t.in.report.skipLine(reason, t.line) }

func (t *Table) fail(format string, args ...any) {
	if t.err == nil {
		t.err = t.Errorf(format, args...)
	}
}

func (t *Table) failCell(f *field, remedy string) {
	content := "empty"
	if s := t.at(f.column); s != "" {
		content = quote(s)
	}
	t.fail("%s is %s: %s", t.title(f), content, remedy)
}

// title returns the file's name for a field.
func (t *Table) title(f *field) string {
	header := t.header
	if t.keyed != nil {
		header = t.keyed.Header()
	}
	if !f.found() || cell.Trim(header[f.column]) == "" {
		return f.name
	}
	return cell.Trim(header[f.column])
}
