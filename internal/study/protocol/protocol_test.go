package protocol

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/study"
)

func TestPrepare(t *testing.T) {
	const heading = "Copper bracelets and pain"
	d, err := Prepare(study.Page{}, heading+"\n\nDo copper bracelets ease joint pain? A trial found that copper bracelets do nothing for pain (see https://example.org/a_(b)?c=1). Wow!\n\n"+
		"WWW.example.org/shop\n\nSellers at <http://example.org> claim that copper soaks into sore joints.", 0)
	if err != nil {
		t.Fatal(err)
	}
	want := []study.Sentence{
		{Position: 1, Paragraph: 1, Heading: true, Text: heading},
		{Position: 2, Paragraph: 2, Text: "Do copper bracelets ease joint pain?"},
		{Position: 3, Paragraph: 2, Key: true, Text: "A trial found that copper bracelets do nothing for pain (see [link removed])."},
		{Position: 4, Paragraph: 2, Text: "Wow!"},
		{Position: 5, Paragraph: 4, Key: true, Text: "Sellers at [link removed] claim that copper soaks into sore joints."},
	}
	if d.Title != heading || !slices.Equal(d.Sentences, want) || len(Paragraphs(d.Sentences)) != 3 {
		t.Errorf("got %q and\n%+v", d.Title, d.Sentences)
	}
}

func TestATitleDoesNotGiveAwayItsSource(t *testing.T) {
	for _, c := range []struct{ title, source, want string }{
		{"Copper cures pain | The Daily Post", "dailypost.co.uk", "Copper cures pain"},
		{"Copper - a cure? - BBC News", "bbc.co.uk", "Copper - a cure?"},
		{"example.org — Copper cures pain", "example.org", "Copper cures pain"},
		{"Copper cures pain - or does it?", "dailypost.co.uk", "Copper cures pain - or does it?"},
		{"Copper bracelets do nothing for pain - a trial", "copper.org", "Copper bracelets do nothing for pain - a trial"},
		{"Copper cures pain | Health", "", "Copper cures pain | Health"},
	} {
		if d, err := Prepare(study.Page{Title: c.title, Source: c.source}, "Copper does nothing.", 0); err != nil || d.Title != c.want {
			t.Errorf("%q from %s became %q: %v", c.title, c.source, d.Title, err)
		}
	}
}

func TestPrepareRefuses(t *testing.T) {
	for body, want := range map[string]fault.Kind{
		"https://example.org":                         fault.Invalid,
		strings.Repeat("x", MaxPageBytes+1):           fault.TooLarge,
		strings.Repeat("It is. \n\n", MaxSentences+1): fault.TooLarge,
	} {
		if _, err := Prepare(study.Page{}, body, 0); !errors.Is(err, want) {
			t.Errorf("%.20q: got %v, want %v", body, err, want)
		}
	}
}

func FuzzPrepare(f *testing.F) {
	f.Add("See www.example.org. Why?\n\n\xff It works (http://a.b/(c)).")
	f.Fuzz(func(t *testing.T, body string) {
		d, err := Prepare(study.Page{}, body, 2)
		if err != nil {
			return
		}
		keys := 0
		for _, s := range d.Sentences {
			if address().MatchString(s.Text) {
				t.Errorf("a link is left in %q", s.Text)
			}
			if s.Key {
				keys++
			}
		}
		if keys < 1 || keys > 2 || d.Title == "" {
			t.Errorf("%d key sentences under the title %q", keys, d.Title)
		}
	})
}

func TestSuggestCoversThePageWithoutRepeatingItself(t *testing.T) {
	var sentences []study.Sentence
	for _, s := range []string{
		"Subscribe to our weekly newsletter today.",
		"Zinc lozenges shorten a cold by two days.",
		"Zinc lozenges shorten a cold by two days.",
		"Trials say zinc lozenges shorten a cold.",
		"Nasal sprays can destroy the sense of smell.",
		"Regulators warned that nasal sprays harm the sense of smell.",
	} {
		sentences = append(sentences, study.Sentence{Text: s})
	}
	if got := Suggest("Zinc for a cold", sentences, 2); len(got) != 2 || got[0] != 1 && got[0] != 3 || got[1] < 4 {
		t.Errorf("got %v, want one sentence on lozenges and one on sprays", got)
	}
	if got := Suggest("", sentences, 30); !slices.Equal(got, []int{0, 1, 3, 4, 5}) {
		t.Errorf("got %v, want all but the repeat", got)
	}
}

func TestSharingStaysLevelAndReachesTheTarget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := study.Settings{Target: rapid.IntRange(1, 5).Draw(t, "target"), PagesEach: rapid.IntRange(0, 4).Draw(t, "each")}
		taken := make([]int, rapid.IntRange(1, 8).Draw(t, "pages"))
		for range s.Target * len(taken) { // raters, who each take some pages and leave
			seen := map[int64]bool{}
			for range rapid.IntRange(1, 10).Draw(t, "stamina") {
				var unseen []Load
				for p, n := range taken {
					if !seen[int64(p)] {
						unseen = append(unseen, Load{int64(p), n})
					}
				}
				if page, ok := Choose(s, unseen, len(seen), rand.IntN); ok {
					seen[page] = true
					taken[page]++
				}
			}
			if slices.Max(taken)-slices.Min(taken) > 1 || s.PagesEach > 0 && len(seen) > s.PagesEach {
				t.Fatalf("pages have %v raters, and the last took %d", taken, len(seen))
			}
		}
		if slices.Min(taken) != s.Target || slices.Max(taken) != s.Target {
			t.Fatalf("pages have %v raters, want %d each", taken, s.Target)
		}
	})
}

func TestStagesComeInOrder(t *testing.T) {
	v := Visit{Ratings: []study.Rating{{Position: 2}, {Position: 5}}}
	page := func(step study.Step, rating int) study.Answer { return study.Answer{Step: step, Credibility: rating} }
	sentence := func(position, rating int) study.Answer {
		return study.Answer{Step: study.StageB, Position: position, Credibility: rating, NotApplicable: rating == 0, Importance: 3}
	}
	missing := study.Answer{Step: study.Missing, Missing: new(true), Comment: " the dose "}
	for i, c := range []struct {
		answer study.Answer
		err    error
		next   study.Step
	}{
		{sentence(2, 4), fault.Conflict, study.StageA},
		{page(study.StageA, 0), fault.Invalid, study.StageA},
		{page("D", 4), fault.Invalid, study.StageA},
		{page(study.StageA, 4), nil, study.StageB},
		{page(study.StageA, 4), nil, study.StageB},
		{page(study.StageA, 2), fault.Conflict, study.StageB},
		{sentence(5, 4), fault.Conflict, study.StageB},
		{sentence(3, 4), fault.Conflict, study.StageB},
		{sentence(2, 6), fault.Invalid, study.StageB},
		{study.Answer{Step: study.StageB, Position: 2, Credibility: 3, NotApplicable: true, Importance: 1}, fault.Invalid, study.StageB},
		{study.Answer{Step: study.StageB, Position: 2, Credibility: 3}, fault.Invalid, study.StageB},
		{sentence(2, 4), nil, study.StageB},
		{missing, fault.Conflict, study.StageB},
		{sentence(5, 0), nil, study.Missing},
		{sentence(2, 1), nil, study.Missing},
		{page(study.StageC, 3), fault.Conflict, study.Missing},
		{study.Answer{Step: study.Missing}, fault.Invalid, study.Missing},
		{missing, nil, study.StageC},
		{sentence(2, 5), fault.Conflict, study.StageC},
		{page(study.StageC, 3), nil, study.Done},
		{page(study.StageC, 1), fault.Conflict, study.Done},
		{missing, nil, study.Done},
		{sentence(2, 1), nil, study.Done},
	} {
		if err := v.Take(c.answer); !errors.Is(err, c.err) || v.Step() != c.next {
			t.Fatalf("answer %d: got %v at %s, want %v at %s", i, err, v.Step(), c.err, c.next)
		}
	}
	if got, want := fmt.Sprintln(v.Before, v.Ratings, v.Comment, v.After), "4 [{2 1 false 3} {5 0 true 3}] the dose 3\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
