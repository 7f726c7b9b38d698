package ingest

import (
	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/ingest/cell"
	"github.com/whosays-dev/whosays/internal/ingest/table"
)

// A bulkReader reads a long delimited table of assertions by the block, and
// checks each distinct name once. A block with anything to trim, skip or report
// is left to be read by the row. The zero value reads nothing.
type bulkReader struct {
	*Table
	csv                 *table.CSV
	ballots             *ballots
	source, claim, said int // columns
	stances             bool
	nextTry             int // in rows read singly
}

// bulkReader returns the zero value unless a row's source and claim are each one
// cell as it stands, and what was said is in one column.
func (t *Table) bulkReader(b *ballots, value, stance *field) bulkReader {
	const smallTable = 4096
	source, claim := t.fields.get("source"), t.fields.get("claim_id")
	csv, ok := t.rows.(*table.CSV)
	if !ok || !source.found() || !claim.found() || value.found() == stance.found() ||
		t.fields.get("property").found() || isOneOf(t.title(source), "url|domain") {
		return bulkReader{}
	}
	return bulkReader{t, csv, b, source.column, claim.column, max(value.column, stance.column), stance.found(), smallTable}
}

// catchUp reads all the blocks that it can, if it is time to try.
func (r *bulkReader) catchUp() {
	const pause = 1 << 16
	if r.Table == nil || r.count < r.nextTry || len(r.ahead) > 0 || r.stopped != nil || r.err != nil {
		return
	}
	if err := table.ReadBlocks(r.in.ctx, r.csv, r.parse, r.take); err != nil {
		r.err = r.in.locate(err)
	}
	r.nextTry = r.count + pause
}

// A block holds rows under numbers of its own.
type block struct {
	sources, values corpus.Names
	// Claims seldom recur but in a run, so they are not looked up here.
	claims               []byte // end to end
	ends                 []int32
	source, claim, value []int32
}

func (r *bulkReader) parse(rows *table.CSV) (*block, bool) {
	const batch = 256
	var (
		n, width = rows.Lines(), len(r.header)
		b        = &block{source: make([]int32, 0, n), claim: make([]int32, 0, n), value: make([]int32, 0, n), ends: make([]int32, 0, n)}
		cells    = make([]string, 0, batch*width)
		names    = make([]string, 0, batch)
		last     string
	)
	column := func(at int) []string {
		for names = names[:0]; at < len(cells); at += width {
			names = append(names, cells[at])
		}
		return names
	}
	for {
		var ok bool
		if cells, ok = rows.ReadFull(cells[:0], width); !ok {
			return nil, false
		} else if len(cells) == 0 {
			return b, r.areClean(&b.sources, r.source) && r.areClean(&b.values, r.said)
		}
		b.source, b.value = b.sources.AddAll(b.source, column(r.source)), b.values.AddAll(b.value, column(r.said))
		for at := r.claim; at < len(cells); at += width {
			if claim := cells[at]; claim != last || len(b.ends) == 0 {
				if !r.isClean(claim, r.claim) {
					return nil, false
				}
				b.claims = append(b.claims, claim...)
				last, b.ends = claim, append(b.ends, int32(len(b.claims)))
			}
			b.claim = append(b.claim, int32(len(b.ends)-1))
		}
	}
}

// isClean reports whether reading by the row would take the cell as it is.
func (r *bulkReader) isClean(s string, column int) bool {
	return s != "" && s == cell.Trim(s) &&
		(column != r.said && s[0] != '#' || !r.in.opt.missing(s)) && (column == r.said || !isRounded(s))
}

func (r *bulkReader) areClean(names *corpus.Names, column int) bool {
	for i := range int32(names.Len()) {
		if s := names.At(i); !r.isClean(s, column) || r.isHeaderName(s) {
			return false
		}
	}
	return true
}

func (r *bulkReader) take(b *block) bool {
	said := make([]int32, b.values.Len())
	for i := range said {
		if !r.stances {
			said[i] = r.ballots.table.Values.Add(b.values.At(int32(i)))
		} else if stance, ok := cell.Stance(b.values.At(int32(i))); ok {
			said[i] = corpus.StanceValue(stance)
		} else {
			return false
		}
	}
	r.ballots.addBlock(b, said)
	return true
}

// A merger appends blocks' sources and claims to a table. It holds only room.
type merger struct {
	names   []string
	numbers []int32
}

func (m *merger) merge(t *corpus.Assertions, b *block) {
	for i := range int32(b.sources.Len()) {
		m.names = append(m.names, b.sources.At(i))
	}
	t.Source = m.renumber(&t.Sources, t.Source, b.source)
	text, start := string(b.claims), int32(0)
	for _, end := range b.ends {
		m.names, start = append(m.names, text[start:end]), end
	}
	t.Claim = m.renumber(&t.Claims, t.Claim, b.claim)
}

// renumber moves m's names to all, and appends to dst the column that indexed them.
func (m *merger) renumber(all *corpus.Names, dst, column []int32) []int32 {
	m.numbers, m.names = all.AddAll(m.numbers[:0], m.names), m.names[:0]
	for _, i := range column {
		dst = append(dst, m.numbers[i])
	}
	return dst
}
