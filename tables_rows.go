package whosays

import (
	"strings"
	"time"

	"github.com/whosays-dev/whosays/internal/export"
)

// columns reads a list in which name# is an integer and name.4 has four decimals.
func columns(list string) []export.Column {
	var all []export.Column
	for name := range strings.FieldsSeq(list) {
		c := export.Column{Name: name}
		if name, ok := strings.CutSuffix(name, "#"); ok {
			c = export.Column{Name: name, Type: export.Integer}
		} else if name, decimals, ok := strings.Cut(name, "."); ok {
			c = export.Column{Name: name, Type: export.Number, Decimals: int(decimals[0] - '0')}
		}
		all = append(all, c)
	}
	return all
}

func exportTable(f *export.Folder, name string, format export.Format, columns []export.Column, n int, row func(i int) []any) error {
	return f.WriteTable(name, format, columns, func(w *export.Writer) error {
		writeRows(w, n, row)
		return nil
	})
}

// writeRows writes n rows, whose cells are strings, ints, float64s or times. A
// nil cell is empty.
func writeRows(w *export.Writer, n int, row func(i int) []any) {
	for i := range n {
		for _, cell := range row(i) {
			switch cell := cell.(type) {
			case string:
				w.Text(cell)
			case int:
				w.Integer(cell)
			case float64:
				w.Number(cell)
			case time.Time:
				w.Text(cell.Format(time.RFC3339Nano))
			default:
				w.Empty()
			}
		}
		w.EndRow()
	}
}

// stated returns nil for the zero value, which stands for "not stated".
func stated[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}
