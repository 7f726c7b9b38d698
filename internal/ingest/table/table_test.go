package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"time"

	"github.com/parquet-go/parquet-go"
)

func readAll(r Reader) (rows [][]string, err error) {
	for {
		cells, _, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		rows = append(rows, slices.Clone(cells))
	}
}

func wantRows(t *testing.T, r Reader, err error, want string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if rows, err := readAll(r); err != nil || fmt.Sprintf("%q", rows) != want {
		t.Errorf("got  %q, %v\nwant %s", rows, err, want)
	}
}

func TestCSVAcrossBlocks(t *testing.T) {
	const row, rows = "a,\"b \"\"c\"\",\r\nd\",é\r\n", 3 * blockSize / 10
	c := NewCSV(iotest.HalfReader(strings.NewReader(strings.Repeat(row, rows))), ',')
	for i := range rows {
		if cells, line, err := c.Read(); err != nil || line != 2*i+1 || !slices.Equal(cells, []string{"a", "b \"c\",\nd", "é"}) {
			t.Fatalf("row %d: %q at line %d, %v", i, cells, line, err)
		}
	}
}

func TestRecordLines(t *testing.T) {
	var text strings.Builder
	var want []int
	for i := range 3000 {
		text.WriteString(strings.Repeat("\n", i%4))
		want = append(want, 1+strings.Count(text.String(), "\n"))
		text.WriteString(`{"a":` + strings.Repeat(" \n", i%3) + `"` + strings.Repeat("x", i%131) + `"}`)
	}
	records := NewRecords(iotest.HalfReader(strings.NewReader(text.String())), true)
	for i := range want {
		if _, line, err := records.Next(); err != nil || line != want[i] {
			t.Fatalf("record %d is at line %d, not %d: %v", i, line, want[i], err)
		}
	}
}

// FuzzCSV checks that what both this reader and encoding/csv accept, they read alike.
func FuzzCSV(f *testing.F) {
	f.Add("a,\"b\"\"\n c\",\n1,2,3")
	f.Fuzz(func(t *testing.T, s string) {
		Separator(s)
		got, err := readAll(NewCSV(strings.NewReader(s), ','))
		standard := csv.NewReader(strings.NewReader(s))
		standard.FieldsPerRecord = -1
		want, refusal := standard.ReadAll()
		if err != nil || refusal != nil || strings.ContainsAny(s, "\r'") {
			return
		}
		blank := func(row []string) bool { return len(row) == 1 && row[0] == "" }
		if got, want = slices.DeleteFunc(got, blank), slices.DeleteFunc(want, blank); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

// FuzzPlain checks that reading plain rows in batches changes no row, line or error.
func FuzzPlain(f *testing.F) {
	for _, odd := range []string{"", "\n", "a,b\r\n", "a,b\r", "'=1,\"x\ny\"\n", "a,b,c\n", ",\n", "é,\xff\n", "a\",b\n", "-,\x0b\n"} {
		f.Add(strings.Repeat(strings.Repeat("ab,cde\n", 23)+odd, 70))
	}
	f.Fuzz(func(t *testing.T, s string) {
		rows, batches := NewCSV(strings.NewReader(s), ','), NewCSV(strings.NewReader(s), ',')
		for {
			first := batches.line
			plain := batches.readPlain(make([]string, 0, 15), 2)
			for i := 0; i < len(plain); i += 2 {
				if want, line, err := rows.Read(); err != nil || line != first+i/2 || !slices.Equal(plain[i:i+2], want) {
					t.Fatalf("got %q at line %d, want %q at line %d, %v", plain[i:i+2], first+i/2, want, line, err)
				}
			}
			got, gotLine, gotErr := batches.Read()
			want, line, err := rows.Read()
			if !slices.Equal(got, want) || gotLine != line || fmt.Sprint(gotErr) != fmt.Sprint(err) {
				t.Fatalf("got %q at line %d, %v; want %q at line %d, %v", got, gotLine, gotErr, want, line, err)
			}
			if err != nil {
				return
			}
		}
	})
}

// FuzzBlocks checks that reading by the block on every core, with blocks small
// enough to end anywhere, changes no row, line or error.
func FuzzBlocks(f *testing.F) {
	for _, odd := range []string{"", "\n", "a,b\r\n", "a,b\r", "a,\"x\ny z\nw\"\n", "a,\"\nb,c\nd,\"\n", "'=1,\"\"\"\"\n", "a,b,c\n", "é,\xff\n", "a\",b\n", "a,\"b"} {
		for _, size := range []uint8{9, 30, 200} {
			f.Add(strings.Repeat(strings.Repeat("ab,cde\n", 11)+odd, 5), size, false)
			f.Add(strings.ReplaceAll(strings.Repeat(strings.Repeat("ab,cde\n", 11)+odd, 5), ",", "\t"), size, true)
		}
	}
	parse := func(rows *CSV) (all []string, ok bool) {
		for {
			cells, ok := rows.ReadFull(make([]string, 0, 16), 2)
			for _, c := range cells {
				all = append(all, strings.Clone(c))
			}
			if !ok || len(cells) == 0 {
				return all, ok
			}
		}
	}
	f.Fuzz(func(t *testing.T, s string, size uint8, tabs bool) {
		sep := map[bool]byte{false: ',', true: '\t'}[tabs]
		rows, blocks := NewCSV(strings.NewReader(s), sep), NewCSV(strings.NewReader(s), sep)
		take := func(cells []string) bool {
			for got := range slices.Chunk(cells, 2) {
				if want, line, err := rows.Read(); err != nil || !slices.Equal(got, want) {
					t.Fatalf("got %q, want %q at line %d, %v", got, want, line, err)
				}
			}
			return true
		}
		for {
			if err := readBlocks(t.Context(), blocks, int(size)+1, parse, take); err != nil {
				t.Fatal(err)
			}
			got, gotLine, gotErr := blocks.Read()
			want, line, err := rows.Read()
			if !slices.Equal(got, want) || gotLine != line || fmt.Sprint(gotErr) != fmt.Sprint(err) {
				t.Fatalf("got %q at line %d, %v; want %q at line %d, %v", got, gotLine, gotErr, want, line, err)
			}
			if err != nil {
				return
			}
		}
	})
}

// FuzzParts checks the splitting of arrays against encoding/json.
func FuzzParts(f *testing.F) {
	f.Add(`[1, "a\"]", {"b": [null, "}"]},-2.5e3 ]`)
	f.Fuzz(func(t *testing.T, s string) {
		var want []json.RawMessage
		if s = strings.TrimSpace(s); !strings.HasPrefix(s, "[") || json.Unmarshal([]byte(s), &want) != nil {
			return
		}
		if got := slices.Collect(parts(s)); !slices.EqualFunc(got, want, func(a string, b json.RawMessage) bool { return a == string(b) }) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

const (
	sheetXML = `<worksheet><sheetData><row r="2"><c r="B2" t="s"><v>0</v></c><c t="b"><v>1</v></c><c r="E2" t="str"><f>A1</f><v>a_x000D_
b</v></c></row><row><c><v>0.10000000000000001</v></c><c s="1"><v>43892</v></c><c s="2"><v>7</v></c><c s="3"><v>0.5875</v></c>
<c t="e"><v>#N/A</v></c><c><v>1.2345678901234501E+17</v></c><c s="4"><v>2.5</v></c></row></sheetData></worksheet>`
	stringsXML = `<sst><si><r><t>Ca</t></r><r><t>fé</t></r><rPh><t>guide</t></rPh></si></sst>`
	stylesXML  = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/><numFmt numFmtId="165" formatCode="[Red]0.0&quot; days&quot;"/></numFmts>
<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="20"/><xf numFmtId="165"/></cellXfs></styleSheet>`
)

func firstSheet(sheet, shared, styles string) (Reader, error) {
	book, err := OpenWorkbook(fstest.MapFS{
		"xl/workbook.xml": {Data: []byte(`<workbook><workbookPr date1904="1"/><sheets><sheet name="Old" state="hidden" r:id="a"/>` +
			`<sheet name="Data" r:id="b"/></sheets></workbook>`)},
		"xl/_rels/workbook.xml.rels": {Data: []byte(`<Relationships><Relationship Id="a" Type="x/worksheet" Target="none.xml"/>` +
			`<Relationship Id="b" Type="x/worksheet" Target="/xl/b.xml"/><Relationship Type="x/sharedStrings" Target="s.xml"/>` +
			`<Relationship Type="x/styles" Target="f.xml"/></Relationships>`)},
		"xl/b.xml": {Data: []byte(sheet)}, "xl/s.xml": {Data: []byte(shared)}, "xl/f.xml": {Data: []byte(styles)},
	})
	if err != nil {
		return nil, err
	}
	return book.Open(0)
}

func TestWorkbook(t *testing.T) {
	r, err := firstSheet(sheetXML, stringsXML, stylesXML)
	wantRows(t, r, err, `[[] ["" "Café" "true" "" "a\nb"] ["0.1" "2024-03-03" "007" "14:06" "#N/A" "1.2345678901234501E+17" "2.5"]]`)

	r, _ = firstSheet(sheetXML[:150], stringsXML, stylesXML)
	if _, err := readAll(r); err == nil {
		t.Error("a sheet that is cut short was read")
	}
}

func FuzzWorkbook(f *testing.F) {
	f.Add(sheetXML, stringsXML, stylesXML)
	f.Fuzz(func(t *testing.T, sheet, shared, styles string) {
		r, err := firstSheet(sheet, shared, styles)
		for last := 0; err == nil && last < 1<<12; last++ {
			var line int
			if _, line, err = r.Read(); err == nil && line != last+1 {
				t.Fatalf("row %d after row %d", line, last)
			}
		}
	})
}

func TestParquetTypes(t *testing.T) {
	type inner struct {
		Name string `parquet:"name"`
	}
	type record struct {
		ID    uint64    `parquet:"id"`
		Small int32     `parquet:"small"`
		Float float32   `parquet:"float"`
		Whole float64   `parquet:"whole"`
		Flag  *bool     `parquet:"flag"`
		Price int64     `parquet:"price,decimal(2:10)"`
		When  time.Time `parquet:"when,timestamp(microsecond)"`
		Tags  []string  `parquet:"tags,list"`
		Inner inner     `parquet:"source"`
	}
	var b bytes.Buffer
	when := time.Date(2024, 3, 4, 5, 6, 7, 0, time.UTC)
	if err := parquet.Write(&b, []record{{1<<64 - 1, -3, 0.1, 7, new(true), -1250, when, []string{"a", "b"}, inner{"s"}}, {When: when}}); err != nil {
		t.Fatal(err)
	}
	r, err := NewParquet(bytes.NewReader(b.Bytes()), int64(b.Len()))
	wantRows(t, r, err, `[["18446744073709551615" "-3" "0.1" "7" "true" "-12.5" "2024-03-04 05:06:07" "a|b" "s"] `+
		`["0" "0" "0" "0" "" "0" "2024-03-04 05:06:07" "" ""]]`)
	if got := strings.Join(r.Header(), " "); got != "id small float whole flag price when tags source.name" {
		t.Errorf("the header is %q", got)
	}
}
