package ingest

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyAHeaderIsTakenForOne(t *testing.T) {
	for name, content := range map[string]string{
		"Markdown":       "| source | claim | value |\n|---|:-:|--:|\n| a | 1 | x |\n| b | 1 | y |\n",
		"psql":           " source | claim | value\n--------+-------+------\n a | 1 | x\n b | 1 | y\n",
		"joined":         "\ufeffsource,claim,value\na,1,x\n\ufeffsource,claim,value\nb,1,y\n",
		"joined, quoted": "\ufeff\"source\",\"claim\",\"value\"\na,1,x\n\ufeff\"source\",\"claim\",\"value\"\nb,1,y\n",
		"joined, typed":  "source,claim,value\na,1,x\nSource, Claim, Value,\nb,1,y\n",
		"a margin":       "source,claim,value,,\na,1,x,,ask Ann\nb,1,y,,\n",
	} {
		t.Run(name, func(t *testing.T) {
			in, _ := load(t, Options{}, file("a.csv", "", content))
			wantInputs(t, in, "a|1|x", "b|1|y")
		})
	}

	// Numbered columns are no header, and rows may well spell them.
	in, _ := load(t, Options{NoHeader: true}, file("a.csv", Assertions, "1,2,3\n2,1,3\n"))
	wantInputs(t, in, "1|2|3", "2|1|3")
	numbered := Options{Columns: map[string][]string{"source": {"0"}, "claim": {"1"}, "value": {"2"}}}
	in, _ = load(t, numbered, file("a.csv", Assertions, "0,1,2\n0,1,2\n1,0,2\n"))
	wantInputs(t, in, "0|1|2", "1|0|2")

	_, _, err := Load(t.Context(), []File{file("a.csv", "", "source,claim,value\na,1,x\nclaim,source,value\n1,b,y\n")}, Options{})
	wantFault(t, err, 3, "another order")
	_, _, err = Load(t.Context(), []File{file("a.csv", "", "source,claim,value,\na,1,x,y,\n")}, Options{})
	wantFault(t, err, 2, "the row has 5 cells")
}

func TestIDsThatADataFrameMadeFloats(t *testing.T) {
	in, _ := load(t, Options{}, file("a.csv", Assertions, "source,claim,value\n7.0,1.0,x\n"))
	wantInputs(t, in, "7.0|1.0|x")

	for kind, content := range map[Kind]string{
		Claims:    "claim_id,text\n1,It rains.\n",
		Documents: "source,text,claim_id\ns,Rain.,1\ns,Sun.,\n",
		Evidence:  "source,claim_id,supports,refutes\ns,1,1,0\n",
		Gold:      "claim,value\n1,x\n",
		Priors:    "source,trust\n7,0.5\n",
	} {
		_, _, err := Load(t.Context(), []File{file("a.csv", Assertions, "source,claim,value\n7.0,1.0,x\n"), file("b.csv", kind, content)}, Options{})
		if err == nil || !strings.Contains(err.Error(), ".0 in the assertions") {
			t.Errorf("%s: %v", kind, err)
		}
	}

	in, _ = load(t, Options{},
		file("a.csv", Assertions, "source,claim,value\n1.0,1.0,x\n1.5,1,y\n"), file("g.csv", Gold, "claim,value\n1.0,x\n1,y\n"))
	wantInputs(t, in, "1.0|1.0|x", "1.5|1|y", "gold|1.0|x", "gold|1|y")
}

func TestTextsThatAreHTML(t *testing.T) {
	in, reports := load(t, Options{}, file("d.csv", Documents, `source,text
a,<p>The dam <b>burst</b>.</p><p>Eggs don&#39;t cure flu.</p>
b,<!DOCTYPE html><html><head><title>Dam</title></head><body><p>It held.</p></body></html>
c,<p> starts a paragraph.
d,<b>Bold</b> & <i>not</i>
`))
	wantInputs(t, in, "document|a||The dam burst.\n\nEggs don't cure flu.", "document|b|Dam|It held.",
		"document|c||<p> starts a paragraph.", "document|d||<b>Bold</b> & <i>not</i>")
	wantDetails(t, reports, "without their tags")
}

func TestATextOnEachLine(t *testing.T) {
	want := []string{"Eggs cure flu.", `Water, they say, is "wet".`}
	for _, content := range []string{
		"Eggs cure flu.\r\n\r\nWater, they say, is \"wet\".\r\n",
		"Sentence\nEggs cure flu.\nWater, they say, is \"wet\".",
		"n\tsentence\n1\tEggs cure flu.\n2\tWater, they say, is \"wet\".",
	} {
		table, err := OpenTable(t.Context(), file("a.txt", "", content), Options{}, "text", "source?")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for table.Next() {
			got = append(got, table.Text("text"))
		}
		if table.Close(); table.Err() != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %q, %v", content, got, table.Err())
		}
	}
	_, err := OpenTable(t.Context(), file("a.txt", "", "Eggs cure flu.\n"), Options{}, "claim", "evidence")
	wantFault(t, err, 1, "no claim column")
}

func TestValuesAsProgramsWriteThem(t *testing.T) {
	for content, want := range map[string][]string{
		"source,claim,value\na,1,TRUE\nb,1,False\n":         {"a|1|true", "b|1|false"},
		"source;claim;value\na;1;WAHR\nb;1;FALSCH\nc;1;#NV": {"a|1|true", "b|1|false"},
		"source,claim,value\na,1,TRUE\nb,1,Maybe\n":         {"a|1|TRUE", "b|1|Maybe"},
		"source,claim,value\na,1,1\nb,1,no\n":               {"a|1|1", "b|1|no"},
		"entity,field,value,source\nA,age,7,s\n":            {"s|A.age|7"},
		"item,field,value,source\nA,law,7,s\n":              {"s|A|7"},
		"source,claim,value,stance\na,1,no,against\n":       {"a|1|no"},
		"source,claim,supports,refutes\na,1,1.0000001,-0\n": {"evidence|a|1|1.00 0.00 0.00"},
		`[{"task":1,"worker":"a","label":["x","\u00e9"]}, {"task":1,"worker":"b","label":[ "x", "é" ]}, {"task":1,"worker":"c","label":[]}]`: {"a|1|x|é", "b|1|x|é"},
	} {
		in, _ := load(t, Options{}, file("-", "", content))
		wantInputs(t, in, want...)
	}
}

func TestDoubtfulColumnsAreNamed(t *testing.T) {
	_, reports := load(t, Options{},
		file("a.csv", "", "id,image,annotator,label\n1,a.png,ann,x\n2,a.png,bob,x\n"),
		file("b.csv", "", "claim,attribute,value,source\nA,age,7,s\n"))
	wantDetails(t, reports, "no two rows share an id", "--column property=attribute")

	for content, c := range map[string]struct {
		line   int
		phrase string
	}{
		"source,claim_id,value,stance\na,1,5,against\n": {2, `the value "5" and the stance "against"`},
		"\"source,claim,value\"\n\"a,1,x\"\n":           {1, "all in one cell"},
		"source claim value\na 1 x\n":                   {1, "--separator"},
	} {
		_, _, err := Load(t.Context(), []File{file("a.csv", "", content)}, Options{})
		wantFault(t, err, c.line, c.phrase)
	}
}
