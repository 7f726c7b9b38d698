package whosays_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/corpus"
)

// defaultModels opens the default checkpoints with an empty score cache. Outside
// CI, a machine that cannot get them skips the test.
func defaultModels(t *testing.T) *whosays.Models {
	t.Helper()
	if testing.Short() {
		t.Skip("real checkpoints are too slow under the race detector")
	}
	models := whosays.NewModels(whosays.ModelOptions{CacheDir: t.TempDir()})
	t.Cleanup(func() { models.Close() })
	if _, err := models.Usage(t.Context()); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return models
}

func liteModels() *whosays.Models {
	return whosays.NewModels(whosays.ModelOptions{Model: whosays.Lite})
}

// eachReader runs a test with the lite reader and with the default one.
func eachReader(t *testing.T, test func(*testing.T, *whosays.Models)) {
	t.Run("lite", func(t *testing.T) { test(t, liteModels()) })
	t.Run("neural", func(t *testing.T) { test(t, defaultModels(t)) })
}

func read(t *testing.T, models *whosays.Models, claim string, documents ...corpus.Document) *whosays.Reading {
	t.Helper()
	r, err := models.Read(t.Context(), []corpus.Claim{{ID: "c", Text: claim}}, documents, whosays.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestReadGivesADocumentOneStance(t *testing.T) {
	const (
		fire   = "The Eastfield library was destroyed by a fire"
		hiring = "Corvid Telecom will hire 500 workers in Leeds"
	)
	filler := strings.Repeat("The council also discussed parking, bins and the summer fair. ", 300)
	cases := []struct {
		name, claim, title, text string
		// want is a stance, or "not supports", which no evidence at all also meets.
		want, quote, contrary string
	}{
		{name: "plain report", claim: fire, text: "A fire destroyed the Eastfield library on Sunday night. Nobody was hurt.", want: "supports", quote: "A fire destroyed"},
		{name: "title alone", claim: fire, title: "Fire destroys Eastfield library", want: "supports", quote: "Fire destroys"},
		{name: "hedge", claim: fire, text: "The Eastfield library was reportedly destroyed by a fire, according to unconfirmed posts.", want: "neutral"},
		{name: "question", claim: fire, title: "Was the Eastfield library destroyed by a fire?", want: "neutral"},
		{
			name: "debunk that quotes the rumour", claim: fire, want: "refutes", quote: "hoax",
			text: `"The Eastfield library was destroyed by a fire," says a post that was shared widely. The story is a hoax. The building opened as usual today.`,
		},
		{
			name: "verdict far from the rumour", claim: fire, title: "Eastfield library destroyed by fire", want: "refutes", quote: "untrue",
			text: "Readers woke to sad news. Many wrote to us. Some left flowers. Others asked about their books. Update: the report turned out to be untrue.",
		},
		{
			name: "support and denial", claim: fire, want: "refutes", quote: "was not destroyed", contrary: "on Sunday",
			text: "The Eastfield library was destroyed by a fire on Sunday. On Monday the council said that the Eastfield library was not destroyed by a fire.",
		},
		{name: "deep in a long text", claim: fire, text: filler + "A fire destroyed the Eastfield library on Sunday. " + filler, want: "supports", quote: "A fire destroyed"},
		{
			name: "without punctuation", claim: fire, want: "supports", quote: "eastfield library",
			text: strings.Repeat("and then we went on to the weather for the week ", 20) + "the eastfield library was destroyed by a fire last night " + strings.Repeat("and now for sport and travel ", 20),
		},
		{name: "another number", claim: hiring, text: "Corvid Telecom will hire 50 workers in Leeds.", want: "not supports"},
		{name: "another subject", claim: hiring, text: "Nimbus Mobile will hire 500 workers in Leeds.", want: "not supports"},
		{name: "the same number in words", claim: hiring, text: "Corvid Telecom will hire five hundred workers in Leeds.", want: "supports"},
		{name: "another story", claim: fire, text: "The Eastfield swimming pool opens late on Fridays.", want: "none"},
	}
	eachReader(t, func(t *testing.T, models *whosays.Models) {
		for _, c := range cases {
			evidence := read(t, models, c.claim, corpus.Document{ID: "d", Source: "s", Title: c.title, Text: c.text}).Evidence
			got, e := "none", corpus.Evidence{}
			if len(evidence) > 1 {
				t.Errorf("%s: %d rows", c.name, len(evidence))
			} else if len(evidence) == 1 {
				e = evidence[0]
				got = e.Stance().String()
			}
			if c.want == "not supports" && got == "supports" || c.want != "not supports" && got != c.want {
				t.Errorf("%s: got %s (%+v), want %s", c.name, got, e.Entailment, c.want)
			}
			if !strings.Contains(e.Quote, c.quote) || !strings.Contains(e.Contrary, c.contrary) {
				t.Errorf("%s: quote %q and contrary %q lack %q and %q", c.name, e.Quote, e.Contrary, c.quote, c.contrary)
			}
		}
	})
}

func TestARoundUpSpeaksToSeveralClaims(t *testing.T) {
	claims := []corpus.Claim{
		{ID: "fire", Text: "A fire destroyed the Eastfield library"},
		{ID: "otters", Text: "Wild otters have returned to the Eastfield canal"},
	}
	week := corpus.Document{ID: "d", Source: "s", Text: "A fire destroyed the Eastfield library. Bins go out on Friday. Otters have returned to the canal after thirty years."}
	eachReader(t, func(t *testing.T, models *whosays.Models) {
		r, err := models.Read(t.Context(), claims, []corpus.Document{week}, whosays.ReadOptions{})
		if err != nil || len(r.Evidence) != 2 {
			t.Errorf("reading %+v, error %v", r, err)
		}
	})
}

func TestACrawlOnOtherStoriesGivesNoEvidence(t *testing.T) {
	documents := []corpus.Document{{ID: "own", Source: "s", Text: "A fire destroyed the Eastfield library on Sunday."}}
	for i := range 60 {
		text := []string{
			"A fire destroyed a barn in Kestwick. The farmer said that the story about arson is a hoax.",
			"The Eastfield library will not open late this winter.",
			"Floods destroyed the Dunmore footbridge.",
		}[i%3]
		documents = append(documents, corpus.Document{ID: fmt.Sprint(i), Source: "s", Text: text})
	}
	for i := range 600 {
		documents = append(documents, corpus.Document{ID: fmt.Sprint("bins", i), Source: "s", Text: "Bins go out on Friday."})
	}
	eachReader(t, func(t *testing.T, models *whosays.Models) {
		r := read(t, models, "The Eastfield library was destroyed by a fire", documents...)
		if len(r.Evidence) != 1 || r.Evidence[0].Document != "own" {
			t.Errorf("%d rows, the first of which is %+v", len(r.Evidence), r.Evidence[:min(1, len(r.Evidence))])
		}
	})
}

func TestReadNamesWhatItCannotCheck(t *testing.T) {
	r, err := liteModels().Read(t.Context(), []corpus.Claim{
		{ID: "en", Text: "The Eastfield library was destroyed by a fire"},
		{ID: "de", Text: "Die Bibliothek von Eastfield wurde durch ein Feuer zerstört"},
	}, []corpus.Document{
		{ID: "es", Source: "s", Text: "No es cierto que la Eastfield library haya sido destruida por un incendio el domingo."},
		{ID: "stray", Source: "s", Text: "A fire destroyed the Eastfield library.", ClaimID: "nowhere"},
	}, whosays.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Evidence) != 0 {
		t.Errorf("evidence %+v", r.Evidence)
	}
	got := fmt.Sprint(r.ClaimsNotChecked, r.DocumentsNotChecked, r.UnknownClaim)
	if want := "map[German:[de]] map[Spanish:[es]] [stray]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAHintTiesADocumentToOneClaim(t *testing.T) {
	r, err := liteModels().Read(t.Context(), []corpus.Claim{
		{ID: "fire", Text: "The Eastfield library was destroyed by a fire"},
		{ID: "other", Text: "Otters have returned to the canal"},
	}, []corpus.Document{{ID: "d", Source: "s", Text: "A fire destroyed the Eastfield library.", ClaimID: "other"}}, whosays.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Evidence) != 1 || r.Evidence[0].Claim != "other" || r.Evidence[0].Stance() != corpus.Neutral {
		t.Errorf("evidence %+v", r.Evidence)
	}
}

func TestReadSaysWhenAClaimHasMoreDocuments(t *testing.T) {
	var documents []corpus.Document
	for i := range 8 {
		documents = append(documents, corpus.Document{ID: fmt.Sprint(i), Source: fmt.Sprint(i), Text: "A fire destroyed the Eastfield library."})
	}
	claims := []corpus.Claim{{ID: "c", Text: "A fire destroyed the Eastfield library"}}
	for most, cut := range map[int]bool{5: true, 8: false} {
		r, err := liteModels().Read(t.Context(), claims, documents, whosays.ReadOptions{MaxDocuments: most})
		if err != nil {
			t.Fatal(err)
		}
		if len(r.Evidence) != most || len(r.Cut) > 0 != cut {
			t.Errorf("at most %d: %d rows, cut %v", most, len(r.Evidence), r.Cut)
		}
	}
}

func TestQuotesAreVerbatimInAnyOrder(t *testing.T) {
	models := liteModels()
	word := rapid.SampledFrom(strings.Fields(`the mayor closed bridge harbour ferry not reportedly hoax It said café “yes” 12 . . ? , ` + "\n\n"))
	sentence := rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(word, 0, 40).Draw(t, "words"), " ") })
	claims := []corpus.Claim{{ID: "a", Text: "The mayor closed the bridge"}, {ID: "b", Text: "The ferry left the harbour"}}
	rapid.Check(t, func(t *rapid.T) {
		documents := make([]corpus.Document, rapid.IntRange(0, 5).Draw(t, "n"))
		for i := range documents {
			documents[i] = corpus.Document{ID: fmt.Sprint(i), Source: "s", Title: sentence.Draw(t, "title"), Text: sentence.Draw(t, "text")}
		}
		first, err := models.Read(t.Context(), claims, documents, whosays.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range first.Evidence {
			d := documents[e.Document[0]-'0']
			for _, quote := range []string{e.Quote, e.Contrary} {
				if !strings.Contains(d.Text, quote) && !strings.Contains(d.Title, quote) || e.Quote == "" {
					t.Fatalf("%q is not in %+v", quote, d)
				}
			}
		}
		shuffled := slices.Clone(documents)
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(shuffled), reflect.Swapper(shuffled))
		second, err := models.Read(t.Context(), []corpus.Claim{claims[1], claims[0]}, shuffled, whosays.ReadOptions{})
		if err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("another order gives %+v, not %+v (%v)", second, first, err)
		}
	})
}

func TestASettledDocumentIsNotReadTwice(t *testing.T) {
	const claim = "The Eastfield library was destroyed by a fire"
	for text, want := range map[string]int{
		"A fire destroyed the Eastfield library on Sunday. The fire at the Eastfield library destroyed every room.":            1,
		"The Eastfield library was destroyed by a fire on Sunday. The Eastfield library was not destroyed by a fire, it says.": 2,
	} {
		if r := read(t, defaultModels(t), claim, corpus.Document{ID: "d", Source: "s", Text: text}); r.Passages != want || len(r.Evidence) != 1 {
			t.Errorf("%q: %d passages gave %+v, want %d passages", text, r.Passages, r.Evidence, want)
		}
	}
}
