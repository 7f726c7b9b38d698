package protocol

import (
	"math"
	"slices"

	"github.com/whosays-dev/whosays/internal/text"
	"github.com/whosays-dev/whosays/study"
)

// DefaultKeys is how many key sentences the paper took from each page.
const DefaultKeys = 30

// fewestTerms is the least that a sentence needs to state something.
const fewestTerms = 3

// Suggest returns the indexes of at most n sentences, in the page's order, that
// best cover what it talks about. It passes over headings, questions, fragments
// and repeats, unless there is nothing else.
//
// A term weighs more the more sentences use it, and more again in the title.
// Each pick halves the weight of its terms, so that later picks add something
// (after SumBasic, Nenkova and Vanderwende, 2005).
func Suggest(title string, sentences []study.Sentence, n int) []int {
	// Terms are numbered, since each pick scores every candidate again.
	numbers := map[string]int{}
	var weight []float64
	terms := make([][]int, len(sentences))
	scale := make([]float64, len(sentences))
	var candidates, rest []int
	seen := map[string]bool{}
	for i, s := range sentences {
		words := text.Terms(s.Text)
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			if _, ok := numbers[word]; !ok {
				numbers[word], weight = len(weight), append(weight, 0)
			}
			weight[numbers[word]]++
			terms[i] = append(terms[i], numbers[word])
		}
		end := text.LastMark(s.Text)
		if scale[i] = 1 / math.Sqrt(float64(len(terms[i])+1)); end != '.' {
			scale[i] /= 4 // often a caption, a menu item or an unmarked heading
		}
		switch folded := text.Fold(s.Text); {
		case seen[folded]:
		case s.Heading || end == '?' || len(terms[i]) < fewestTerms:
			rest, seen[folded] = append(rest, i), true
		default:
			candidates, seen[folded] = append(candidates, i), true
		}
	}
	if len(candidates) == 0 {
		candidates = rest
	}
	for _, word := range text.Terms(title) {
		if t, ok := numbers[word]; ok {
			weight[t] *= 2
		}
	}
	for t, uses := range weight {
		weight[t] = math.Log(uses + 0.1) // next to nothing for a term that is used once
	}

	var picked []int
	for len(picked) < n && len(candidates) > 0 {
		best, top := 0, -1.0
		for c, i := range candidates {
			score := 0.0
			for _, t := range terms[i] {
				score += weight[t]
			}
			if score *= scale[i]; score > top {
				best, top = c, score
			}
		}
		for _, t := range terms[candidates[best]] {
			weight[t] /= 2
		}
		picked = append(picked, candidates[best])
		candidates = slices.Delete(candidates, best, best+1)
	}
	slices.Sort(picked)
	return picked
}
