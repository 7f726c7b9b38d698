package stance

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestCues(t *testing.T) {
	for sentence, want := range map[string]string{
		"It was all a hoax":                   "hoax",
		"This is not a hoax":                  "confirmation",
		"The office did not deny it":          "inquiry",
		"That isn’t confirmed":                "hedge",
		"No, a hoax":                          "negation hoax",
		"It is not only large":                "",
		"The ferry will run again in May":     "",
		"THE FERRY MAY STOP":                  "modal",
		"There is no evidence for the rumour": "denial hearsay",
	} {
		var got []string
		for _, m := range newWording(sentence).cues {
			got = append(got, cueNames[m.value])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q has the cues %v, want %q", sentence, got, want)
		}
	}
}

func TestAClaimsOwnWordingIsNoVerdict(t *testing.T) {
	sentence := NewSentence("The mayor denied the report.")
	if v := sentence.Verdict(NewClaim("The mayor took a bribe")); v == 0 {
		t.Error("a denial is no verdict")
	}
	if v := sentence.Verdict(NewClaim("The mayor denied taking a bribe")); v != 0 {
		t.Errorf("repeating the claim's denial is a verdict of %v", v)
	}
}

func TestExpand(t *testing.T) {
	got := expand("a(|b) (c|d)")
	slices.Sort(got)
	if want := []string{"a c", "a d", "ab c", "ab d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzReadingsAreProbabilities(f *testing.F) {
	weights, err := Shipped(true)
	if err != nil {
		f.Fatal(err)
	}
	f.Add("The bridge is closed", "", "No, it isn't: 3 in 4 say so.")
	f.Add("", "?", "")
	f.Add("\xff not", "é", "hoax. a. b. c. d.")
	f.Fuzz(func(t *testing.T, claim, context, text string) {
		r := NewReader(weights, nil).Skim(Passage{NewClaim(claim), context, text}, new(Texts))
		if sum := r.Supports + r.Refutes + r.Reports + r.Silent; !(math.Abs(sum-1) < 1e-9) {
			t.Errorf("%+v sums to %v", r, sum)
		}
	})
}
