package ingest

import (
	"strings"

	"github.com/whosays-dev/whosays/corpus"
)

// A data frame writes a column of whole numbers as 1.0, 2.0 once it has had an
// empty cell, and they would match no other file's 1 and 2. Ids are text, so
// they lose the ending only if every id of their column has it.

const floatIDsNote = "ids such as 1.0, in a column that has no others, were read as whole numbers"

func isFloatID(id string) bool {
	digits, ok := strings.CutSuffix(id, ".0")
	return ok && digits != "" && strings.Trim(digits, "0123456789") == ""
}

func wholeID(id string) string { return strings.TrimSuffix(id, ".0") }

// wholeNames mends a column of a table of assertions.
func wholeNames(r *Report, names *corpus.Names, column []int32) {
	for i := range int32(names.Len()) {
		if !isFloatID(names.At(i)) {
			return
		}
	}
	if names.Len() > 0 {
		names.Rename(column, wholeID)
		r.note(floatIDsNote)
	}
}

// wholeIDs mends a column of rows, in which an id may be empty.
func wholeIDs[T any](r *Report, rows []T, id func(*T) *string) {
	for i := range rows {
		if s := *id(&rows[i]); s != "" && !isFloatID(s) {
			return
		}
	}
	for i := range rows {
		if s := id(&rows[i]); *s != "" {
			*s = wholeID(*s)
			r.note(floatIDsNote)
		}
	}
}

// A keyedRows holds one file's rows until their ids are settled.
type keyedRows[T any] struct {
	rows  []T
	lines []int
}

func (k *keyedRows[T]) keep(row T, line int) {
	k.rows, k.lines = append(k.rows, row), append(k.lines, line)
}

// addAll mends the rows' ids, and passes each row to add.
func (k *keyedRows[T]) addAll(in *input, id func(*T) *string, add func(*input, int, T) error) error {
	wholeIDs(in.report, k.rows, id)
	for i, row := range k.rows {
		if err := add(in, k.lines[i], row); err != nil {
			return err
		}
	}
	return nil
}
