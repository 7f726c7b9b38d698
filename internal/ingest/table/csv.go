package table

import (
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/whosays-dev/whosays/internal/formula"
)

const blockSize = 256 << 10

// CSV reads delimited text. Unlike encoding/csv it allocates by the block and
// not by the row, keeps blank lines, takes any line end, allows spaces around a
// quoted cell and paired quotes inside a bare one, and bounds a row's length.
type CSV struct {
	in      io.Reader
	sep     byte
	stops   [256]bool // the bytes that end a run of plain text
	block   string    // input not yet returned; cells are slices of it
	size    int       // of an ordinary block
	atEOF   bool
	cut     bool // the input goes on past what atEOF marks, so a quote may yet be closed
	suspect bool // block may hold invalid UTF-8
	line    int  // of the start of block
	cells   []string
}

// OneColumn is the separator of a table whose lines are not split.
const OneColumn = '\n'

// NewCSV returns a reader of cells separated by sep.
func NewCSV(in io.Reader, sep byte) *CSV {
	c := &CSV{in: in, sep: sep, line: 1}
	for _, b := range []byte{sep, '\n', '\r', '"'} {
		c.stops[b] = true
	}
	return c
}

// errShort says that the row runs past the end of the block.
var errShort = errors.New("row is incomplete")

// Read implements Reader.
func (c *CSV) Read() ([]string, int, error) {
	for {
		if c.block == "" && c.atEOF {
			return nil, c.line, io.EOF
		}
		size, lines, err := c.split()
		if err == nil {
			line := c.line
			if c.suspect && !utf8.ValidString(c.block[:size]) {
				return nil, line, errorAt(line, NotUTF8)
			}
			c.block, c.line = c.block[size:], line+lines
			return c.cells, line, nil
		}
		if errors.Is(err, errShort) {
			err = c.fill()
		}
		if err != nil {
			return nil, c.line, err
		}
	}
}

// fill starts a new block with what is left of the old one.
func (c *CSV) fill() error {
	if len(c.block) > MaxRowBytes {
		return errorAt(c.line, "the row is longer than the limit of %d MB: look for a quote that is never closed, or split the text", MaxRowBytes>>20)
	}
	c.size = min(max(4*c.size, 4<<10), blockSize) // small files need only small blocks
	// The buffer is never written again, so the cells may outlive the block.
	block, err := c.load(make([]byte, min(max(c.size, 4*len(c.block)), MaxRowBytes+2)))
	if err == nil {
		c.setBlock(block)
	}
	return err
}

// load fills buf from the block and then from the input, and returns its text.
func (c *CSV) load(buf []byte) (string, error) {
	n := copy(buf, c.block)
	for n < len(buf) && !c.atEOF {
		more, err := c.in.Read(buf[n:])
		n += more
		if c.atEOF = errors.Is(err, io.EOF); err != nil && !c.atEOF {
			return "", err
		}
	}
	return unsafe.String(unsafe.SliceData(buf), n), nil
}

// split cuts the block's first row into c.cells, and returns its size in bytes
// and in lines.
func (c *CSV) split() (size, lines int, err error) {
	s, cells := c.block, c.cells[:0]
	multiline := -1 // a cell that spans lines
	for i := 0; ; i++ {
		start := i
		i = c.nextStop(s, i)
		cell := s[start:i]
		if i < len(s) && s[i] == '"' {
			if cell, i, err = c.withQuotes(start, i); err != nil {
				return 0, 0, err
			}
			if n := strings.Count(cell, "\n"); n > 0 {
				lines, multiline = lines+n, len(cells)
			}
		}
		if cell != "" && cell[0] == '\'' {
			cell = formula.Unguard(cell)
		}
		if cells = append(cells, cell); len(cells) > MaxColumns {
			return 0, 0, errorAt(c.line, "the row has more than the limit of %d cells: use a long table, with a row for each assertion", MaxColumns)
		}
		if i+1 >= len(s) && !c.atEOF {
			return 0, 0, errShort
		}
		if i < len(s) && s[i] != '\n' && s[i] != '\r' {
			continue
		}
		if i+1 < len(s) && s[i] == '\r' && s[i+1] == '\n' {
			i++
		}
		if c.cells = cells; multiline >= 0 && c.swallowsRows(multiline) {
			return 0, 0, errorAt(c.line, "a stray quote joins this row to those up to line %d: remove it; if the cell is meant so, use JSONL or xlsx", c.line+lines)
		}
		return min(i+1, len(s)), lines + 1, nil
	}
}

// nextStop returns the index of the first stop in s from i on, or len(s). It
// passes over eight bytes at a time until one could be a stop.
func (c *CSV) nextStop(s string, i int) int {
	for ; i+8 <= len(s); i += 8 {
		if found := possibleStops(binary.LittleEndian.Uint64([]byte(s[i:i+8])), c.sep); found != 0 {
			i += bits.TrailingZeros64(found) / 8
			break
		}
	}
	for i < len(s) && !c.stops[s[i]] {
		i++
	}
	return i
}

// withQuotes reads the cell at start, whose first quote is at quote.
func (c *CSV) withQuotes(start, quote int) (cell string, end int, err error) {
	s := c.block
	// Tab-separated files and lists are mostly written with no quoting at all.
	lax := c.sep == '\t' || c.sep == OneColumn
	if strings.Trim(s[start:quote], " ") == "" {
		cell, end, err = c.quoted(quote)
		if err == nil || errors.Is(err, errShort) || !lax || c.cut {
			return cell, end, err
		}
	}
	for end = quote; end < len(s) && (s[end] == '"' || !c.stops[s[end]]); {
		end++
	}
	switch cell = s[start:end]; {
	case end == len(s) && !c.atEOF:
		return "", 0, errShort
	case !lax && strings.Count(cell, `"`)%2 == 1:
		return "", 0, errorAt(c.line, "a stray quote in %.60q: %s", cell, quotingRule)
	}
	return cell, end, nil
}

const quotingRule = `put the whole cell in quotes, and write each quote inside it twice ("")`

// quoted reads the quoted cell that opens at open.
func (c *CSV) quoted(open int) (cell string, end int, err error) {
	s := c.block
	for end = open + 1; ; end++ {
		n := strings.IndexByte(s[end:], '"')
		if n < 0 && c.atEOF {
			return "", 0, errorAt(c.line, "a quote is opened and never closed: remove it, or %s", quotingRule)
		} else if n < 0 {
			return "", 0, errShort
		}
		if end += n + 1; end == len(s) || s[end] != '"' {
			break
		}
	}
	cell = s[open+1 : end-1]
	for end < len(s) && s[end] == ' ' {
		end++
	}
	if end < len(s) && (!c.stops[s[end]] || s[end] == '"') {
		return "", 0, errorAt(c.line, "text goes on after the closing quote of %.60q: remove a stray quote, or %s", cell, quotingRule)
	}
	cell = strings.ReplaceAll(cell, `""`, `"`)
	if strings.IndexByte(cell, '\r') >= 0 {
		cell = strings.ReplaceAll(strings.ReplaceAll(cell, "\r\n", "\n"), "\r", "\n")
	}
	return cell, end, nil
}

// swallowsRows reports whether a cell's lines are shaped exactly like rows of
// this table. Two stray quotes in one column are otherwise valid CSV.
func (c *CSV) swallowsRows(column int) bool {
	cell, sep, width := c.cells[column], string(rune(c.sep)), len(c.cells)
	breaks := strings.Count(cell, "\n")
	if width < 2 || width == 2 && breaks == 1 && c.sep != '\t' || strings.Contains(cell, sep+" ") {
		return false
	}
	first, _, _ := strings.Cut(cell, "\n")
	return strings.Count(cell, sep) == breaks*(width-1) && strings.Count(first, sep) == width-1-column
}

// Separator returns the separator that splits the most rows of sample, the
// start of a file, into the same number of cells.
func Separator(sample string) byte {
	best, bestRows, bestWidth := byte(OneColumn), 0, 0
	for _, sep := range []byte{'\t', ';', ',', '|'} {
		c := NewCSV(nil, sep)
		c.block, c.atEOF = sample, true
		rows := map[int]int{}
		for range 100 {
			cells, _, err := c.Read()
			if err != nil {
				break
			}
			width := len(cells)
			if width < 2 {
				continue
			}
			if rows[width]++; rows[width] > bestRows || rows[width] == bestRows && width > bestWidth {
				best, bestRows, bestWidth = sep, rows[width], width
			}
		}
	}
	return best
}
