package table

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
)

// maxKeys bounds the distinct keys of a file. Every row is as wide as that, so
// a key for each record would take quadratic time.
const maxKeys = 20_000

// NewJSON reads records as rows. Objects give a Keyed reader, in which a nested
// member is named parent.child. Arrays give a grid, like CSV, as does the one
// object in which pandas writes a whole table.
func NewJSON(records *Records) (Reader, error) {
	first, err := records.Peek()
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if first.Kind() == '[' {
		return &jsonArrays{records: records}, nil
	}
	if first != nil && records.alone() {
		if rows := wholeTable(string(first)); rows != nil {
			return &grid{rows: rows}, nil
		}
		// An object that holds nothing but a list wraps it, whatever the name.
		if all := slices.Collect(parts(string(first))); len(all) == 2 && all[1][0] == '[' {
			return NewJSON(NewRecords(strings.NewReader(all[1]), true))
		}
	}
	return &jsonObjects{records: records, columns: map[string]int{}}, nil
}

// JSONText returns a valid value as a cell: a string unquoted, null as empty,
// and anything else as written, so that 64-bit ids keep every digit.
func JSONText(v jsontext.Value) string { return cellOf(string(v)) }

func cellOf(v string) string {
	switch {
	case v == "" || v[0] == 'n':
		return ""
	case v[0] != '"':
		return v
	case strings.IndexByte(v, '\\') < 0:
		return v[1 : len(v)-1]
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(v)), []byte(v)) // fails only by writing U+FFFD
	return string(text)
}

// parts yields the elements of an array, or the names and values of an object
// in turn. The JSON has been validated, so this need only find where each ends,
// which is several times faster than decoding it again.
func parts(v string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 1; i < len(v)-1; {
			if c := v[i]; c <= ' ' || c == ',' || c == ':' {
				i++
				continue
			}
			end := valueEnd(v, i)
			if !yield(v[i:end]) {
				return
			}
			i = end
		}
	}
}

func valueEnd(s string, i int) int {
	for depth := 0; ; {
		switch s[i] {
		case '"':
			for i++; s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		default:
			for depth == 0 && s[i+1] > ' ' && s[i+1] != ',' && s[i+1] != ']' && s[i+1] != '}' {
				i++
			}
		}
		if i++; depth == 0 {
			return i
		}
	}
}

// members yields the names and raw values of a valid object.
func members(object string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		name := ""
		for part := range parts(object) {
			if name == "" {
				name = part
				continue
			}
			if !yield(cellOf(name), part) {
				return
			}
			name = ""
		}
	}
}

func appendCells(cells []string, array string) []string {
	for v := range parts(array) {
		cells = append(cells, cellOf(v))
	}
	return cells
}

type jsonArrays struct {
	records *Records
	cells   []string
}

func (j *jsonArrays) Read() ([]string, int, error) {
	record, line, err := j.records.Next()
	if err != nil {
		return nil, line, err
	}
	if record.Kind() != '[' {
		return nil, line, errorAt(line, "this record is not an array, as the first is: write them all alike")
	}
	j.cells = j.cells[:0]
	for v := range parts(string(record)) {
		if j.cells = append(j.cells, cellOf(v)); len(j.cells) > MaxColumns {
			return nil, line, errorAt(line, "the record has more than the limit of %d cells: write an object for each row", MaxColumns)
		}
	}
	return j.cells, line, nil
}

type jsonObjects struct {
	records       *Records
	text          arena
	header, cells []string
	columns       map[string]int
	last          int // the column of the previous member
}

func (j *jsonObjects) Header() []string { return j.header }

func (j *jsonObjects) Read() ([]string, int, error) {
	record, line, err := j.records.Next()
	if err != nil {
		return nil, line, err
	}
	clear(j.cells)
	j.last = -1
	switch record.Kind() {
	case '{':
		for name, v := range members(j.text.keep(record)) {
			if v[0] != '{' {
				j.set(name, v)
				continue
			}
			for inner, v := range members(v) {
				j.set(name+"."+inner, v)
			}
		}
	case '"': // a bare list of texts
		j.set("text", string(record))
	default:
		return nil, line, errorAt(line, `expected an object such as {"text": "..."}, and found %.40s`, record)
	}
	if len(j.header) > maxKeys {
		return nil, line, errorAt(line, "the records have more than the limit of %d different keys: write an object for each row", maxKeys)
	}
	return j.cells, line, nil
}

// set stores v in the named column, which is usually the next one.
func (j *jsonObjects) set(name, v string) {
	column := j.last + 1
	if column >= len(j.header) || j.header[column] != name {
		var known bool
		if column, known = j.columns[name]; !known {
			if column = len(j.header); column > maxKeys {
				return
			}
			j.header, j.cells = append(j.header, strings.Clone(name)), append(j.cells, "")
			j.columns[j.header[column]] = column
		}
	}
	j.cells[column], j.last = flatCell(v), column
}

// flatCell is cellOf, but joins a list of plain values by | as in Parquet, so
// that spacing and escapes do not make two values of one.
func flatCell(v string) string {
	if v[0] != '[' {
		return cellOf(v)
	}
	var items []string
	for item := range parts(v) {
		if item[0] == '[' || item[0] == '{' {
			return v
		}
		items = append(items, cellOf(item))
	}
	return strings.Join(items, "|")
}
