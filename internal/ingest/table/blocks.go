package table

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whosays-dev/whosays/internal/parallel"
)

// ReadBlocks cuts the rest of c into blocks of whole lines, and parses them on
// every core. It hands the results to take in order, until parse or take refuses
// one or the input runs short; Read then goes on from that block's first row.
//
// A block that ends inside a quoted cell gives an error, so parse must refuse
// any that does. Its cells last only until parse returns.
func ReadBlocks[T any](ctx context.Context, c *CSV, parse func(*CSV) (T, bool), take func(T) bool) error {
	return readBlocks(ctx, c, 2*blockSize, parse, take)
}

func readBlocks[T any](ctx context.Context, c *CSV, size int, parse func(*CSV) (T, bool), take func(T) bool) error {
	type block struct {
		buf    []byte
		text   string
		lines  int
		result T
		ok     bool
	}
	blocks := make([]block, min(2*runtime.GOMAXPROCS(0), 16))
	for {
		for i := range blocks {
			b := &blocks[i]
			var err error
			b.buf = slices.Grow(b.buf, size)
			if b.text, err = c.takeLines(b.buf[:size]); err != nil {
				return err
			}
		}
		err := parallel.For(ctx, len(blocks), func(i int) {
			b, rows := &blocks[i], NewCSV(nil, c.sep)
			rows.setBlock(b.text)
			rows.atEOF, rows.cut = true, true
			b.result, b.ok = parse(rows)
			b.lines = rows.line - 1
		})
		if err != nil {
			return err
		}
		for i, b := range blocks {
			if b.text == "" || !b.ok || !take(b.result) {
				var rest []string
				for _, b := range blocks[i:] {
					rest = append(rest, b.text)
				}
				c.setBlock(strings.Join(append(rest, c.block), ""))
				return nil
			}
			c.line += b.lines
		}
	}
}

// takeLines moves as many whole lines as fit into buf, and returns them.
func (c *CSV) takeLines(buf []byte) (string, error) {
	rest := c.block[min(len(buf), len(c.block)):]
	text, err := c.load(buf)
	end := strings.LastIndexByte(text, '\n') + 1
	c.block = strings.Clone(text[end:]) + rest
	return text[:end], err
}

func (c *CSV) setBlock(block string) { c.block, c.suspect = block, !utf8.ValidString(block) }

// Lines returns the number of lines left in a block.
func (c *CSV) Lines() int { return strings.Count(c.block, "\n") }
