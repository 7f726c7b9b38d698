package ingest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// FuzzBulk checks that a long table with some odd text in it loads by the block as
// it does by the row, which a confidence column forces even if it is empty.
func FuzzBulk(f *testing.F) {
	const rows, oddRow = 24_000, 12_000
	padding := strings.Repeat("x", 40)
	read := func(t *testing.T, header, odd string, words [2]string, last string) (any, error) {
		var text strings.Builder
		text.WriteString(header + "," + last + "\n")
		for i := range rows {
			if fmt.Fprintf(&text, "s%d,%s%d,%s,\n", i%31, padding, i/3, words[i%2]); i == oddRow {
				text.WriteString(strings.ReplaceAll(odd, "LAST", last))
			}
		}
		in, reports, err := Load(t.Context(), []File{file("a.csv", Assertions, text.String())}, Options{})
		if err != nil {
			return nil, err
		}
		all := []any{in.Assertions.Claims.Len(), reports[0].Rows, reports[0].Skipped}
		for i := range in.Assertions.Len() {
			a := in.Assertions.At(i)
			a.Confidence = 0
			all = append(all, a)
		}
		return all, nil
	}
	for _, odd := range []string{
		"", "\n", " a , b ,c,\r\n", "a,b,NA,\n", "a,,c,\n", "#N/A,b,c,\n", "a,1.23457E+17,c,\n", "a,b\n",
		"source,claim_id,value,LAST\n", "SOURCE,Claim_ID,Value,LAST\n", "claim_id,source,value,LAST\n",
		"\"a\",\"b, \"\"x\"\"\",'=c,\n", "a,b\",c,\n", "a,\xff,c,\n", "a,b,\"LONG\",\n",
	} {
		f.Add(odd, false)
	}
	f.Add("a,b,observing,\n", true)
	f.Add("a,b,perhaps,\n", true)
	f.Fuzz(func(t *testing.T, odd string, stances bool) {
		header, words := "source,claim_id,value", [2]string{"cat", "dog"}
		if stances {
			header, words = "source,claim_id,stance", [2]string{"for", "against"}
		}
		odd = strings.Replace(odd, "LONG", strings.Repeat("a long cell\n", 50_000), 1)
		want, wantErr := read(t, header, odd, words, "confidence")
		if strings.Contains(fmt.Sprint(wantErr), "confidence is") || strings.Contains(fmt.Sprint(wantErr), "confidence\"") {
			t.Skip("the two files differ in more than a name")
		}
		if got, gotErr := read(t, header, odd, words, "note"); !reflect.DeepEqual(got, want) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
			t.Errorf("with %.80q: got %.80s, %v; want %.80s, %v", odd, fmt.Sprint(got), gotErr, fmt.Sprint(want), wantErr)
		}
	})
}
