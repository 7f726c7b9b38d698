package credibility

import (
	"slices"
	"strings"
	"unicode"

	"github.com/whosays-dev/whosays/internal/text"
)

// key is equal for texts that differ only in case, accents, spacing, quotation
// marks and the closing stop.
func key(s string) string {
	s = strings.Map(func(r rune) rune {
		switch {
		case r == '"' || r == '\'':
			return -1
		case unicode.Is(unicode.Dash, r):
			return '-'
		}
		return r
	}, text.Fold(text.Mend(s)))
	return strings.TrimRight(strings.Join(strings.Fields(s), " "), ".! ")
}

// withoutFootnotes drops marks such as [1] and [2, 3] from the end of a sentence.
func withoutFootnotes(s string) string {
	for {
		rest, mark, ok := strings.CutLast(strings.TrimRight(s, ". "), "[")
		if !ok || strings.TrimLeft(mark, "0123456789,-– ") != "]" {
			return s
		}
		s = rest
	}
}

// isNegation reports whether a folded word negates.
func isNegation(w string) bool {
	switch w {
	case "not", "no", "never", "cannot", "none", "neither", "nor", "nothing", "nobody", "nowhere", "without",
		"dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "werent", "hasnt", "havent", "wont", "cant":
		return true
	}
	return strings.HasSuffix(w, "n't")
}

// spellOutNot writes "don't" as "do not" in folded text.
func spellOutNot(s string) string {
	for _, pair := range [...][2]string{{"can't", "can not"}, {"cannot", "can not"}, {"won't", "will not"}, {"n't", " not"}} {
		s = strings.ReplaceAll(s, pair[0], pair[1])
	}
	return s
}

// withoutCommas drops a comma after a word, and those between thousands.
func withoutCommas(word string) string {
	groups := strings.Split(strings.TrimSuffix(word, ","), ",")
	if slices.ContainsFunc(groups[1:], func(g string) bool { return len(g)-len(strings.TrimLeft(g, "0123456789")) != 3 }) {
		return strings.Join(groups, ",")
	}
	return strings.Join(groups, "")
}

func negations(s string) int {
	n := 0
	for _, p := range text.Words(s) {
		if isNegation(text.Fold(p.In(s))) {
			n++
		}
	}
	return n
}

func isNumber(term string) bool { return '0' <= term[0] && term[0] <= '9' }

// A wording holds what embeddings blur: a text's exact terms, figures and negations.
type wording struct {
	text      string
	plain     []string // the words, without articles and with one form of "be"
	skeleton  []string // the terms in order, with "#" for each figure
	terms     []string // distinct and sorted, without figures and negations
	figures   []string // numbers, and names with digits such as "B12"
	negations int
}

func newWording(s string) wording {
	s = text.Mend(s)
	w := wording{text: s, negations: negations(s)}
	for word := range strings.FieldsSeq(key(spellOutNot(text.Fold(s)))) {
		last := len(w.plain) - 1
		switch word = withoutCommas(word); {
		case word == "a" || word == "an" || word == "the":
		case word == "been" && last >= 0 && (w.plain[last] == "has" || w.plain[last] == "have"):
			w.plain[last] = "is"
		case word == "are" || word == "was" || word == "were":
			w.plain = append(w.plain, "is")
		default:
			w.plain = append(w.plain, word)
		}
	}
	for _, term := range text.Terms(s) {
		switch {
		case isNegation(term) || term == "noth" || term == "nobodi": // stems
		case strings.ContainsAny(term, "0123456789"):
			w.skeleton, w.figures = append(w.skeleton, "#"), append(w.figures, term)
		default:
			w.skeleton, w.terms = append(w.skeleton, term), append(w.terms, term)
		}
	}
	slices.Sort(w.terms)
	w.terms = slices.Compact(w.terms)
	return w
}

// lacking counts the items of a that b lacks.
func lacking(a, b []string) int {
	n := 0
	for _, s := range a {
		if !slices.Contains(b, s) {
			n++
		}
	}
	return n
}

// contains reports whether whole has a run of the words of part, in any form.
func contains(whole, part []string) bool {
	same := func(a, b string) bool {
		if a == b {
			return true
		}
		terms := text.Terms(a)
		return len(terms) > 0 && slices.Equal(terms, text.Terms(b))
	}
	for ; len(whole) >= len(part); whole = whole[1:] {
		if slices.EqualFunc(whole[:len(part)], part, same) {
			return true
		}
	}
	return false
}

// isSwap reports whether b is a with two parts exchanged around a third, as in
// "smoking causes cancer" and "cancer causes smoking". To move one part is no swap.
func isSwap(a, b []string) bool {
	if !slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))) {
		return false
	}
	for len(a) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return !contains(slices.Concat(a, a), b)
}

// conjunctions counts the words that can join two statements.
func (w wording) conjunctions() (n int) {
	for _, word := range w.plain {
		switch word {
		case "and", "but", "because", "so", "which", "while", "therefore":
			n++
		}
	}
	return n + strings.Count(w.text, ";")
}

// A contrast is what the words alone show of a sentence and a known statement.
type contrast struct {
	sameWords bool // but for articles and tense
	// quotes is set when the sentence has the statement's words in one run.
	quotes  bool
	swapped bool
	// compound is set when the sentence has a conjunction, and joins when it has
	// more of them than the statement.
	compound, joins bool
	// nearCopy is set when four in five of their terms are shared.
	nearCopy bool
	// kept is the share of the statement's terms that the sentence has, and
	// covered the share of the sentence's that the statement has.
	kept, covered float64
	negated       bool // one has more negations than the other
	otherFigure   bool
	otherName     bool
}

func contrastOf(known, sentence wording) contrast {
	shared := float64(len(known.terms) - lacking(known.terms, sentence.terms))
	c := contrast{
		sameWords: slices.Equal(known.plain, sentence.plain),
		quotes:    contains(sentence.plain, known.plain),
		swapped:   isSwap(known.plain, sentence.plain),
		compound:  sentence.conjunctions() > 0,
		joins:     sentence.conjunctions() > known.conjunctions(),
		nearCopy:  2*shared >= 0.8*float64(len(known.terms)+len(sentence.terms)),
		kept:      shared / float64(max(len(known.terms), 1)),
		covered:   shared / float64(max(len(sentence.terms), 1)),
		negated:   known.negations != sentence.negations,
	}
	// A paraphrase may round a figure. A copy that changes one means it.
	a, b := text.Numbers(known.text), text.Numbers(sentence.text)
	forth, back := text.CompareNumbers(a, b), text.CompareNumbers(b, a)
	c.otherFigure = forth.Shared < forth.Total && back.Shared < back.Total ||
		c.nearCopy && lacking(known.figures, sentence.figures) > 0 && lacking(sentence.figures, known.figures) > 0 ||
		slices.Equal(known.skeleton, sentence.skeleton) && !slices.Equal(known.figures, sentence.figures)
	c.otherName = c.kept < 1 && c.covered < 1 && text.CompareEntities(text.Entities(known.text), text.Entities(sentence.text)).Replaced > 0
	return c
}

// Particulars is equal for two similar sentences that could say the same thing:
// they have the same figures, and as many negations.
func Particulars(s string) string {
	w := newWording(s)
	slices.Sort(w.figures)
	return strings.Join(slices.Compact(w.figures), " ") + strings.Repeat("!", w.negations)
}
