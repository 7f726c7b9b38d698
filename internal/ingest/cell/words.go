// Package cell reads the text of one cell as a name, a word, a number or a
// date, in the spellings that people and spreadsheets use.
package cell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/whosays-dev/whosays/corpus"
)

// Trim removes the spaces and invisible padding around a cell.
func Trim(s string) string {
	if s == "" || s[0]-'!' <= '~'-'!' && s[len(s)-1]-'!' <= '~'-'!' {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\ufeff' || r == '\u200b'
	})
}

// Name returns the one spelling of names that look the same: accents are
// composed and no-break spaces are spaces.
func Name(s string) string {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return strings.ReplaceAll(norm.NFC.String(s), "\u00a0", " ")
		}
	}
	return s
}

// Key reduces a word or column name to its lower-case letters and digits.
func Key(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(s))
}

// Missing reports whether s is empty, or is how a program writes "no value".
func Missing(s string) bool {
	switch s {
	case "", "NA", "N/A", "n/a", "N/a", "NaN", "nan", "<NA>", "NaT", "NULL", "null", `\N`,
		"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!",
		"#NV", "#WERT!", "#BEZUG!", "#N/D", "#N/B", "#VALEUR!", "#¡VALOR!", "#¡DIV/0!": // as Excel writes them in other languages
		return true
	}
	return false
}

// word folds case and width, and drops a closing full stop.
func word(s string) string {
	return strings.TrimSuffix(strings.ToLower(norm.NFKC.String(Trim(s))), ".")
}

// Boolean reads true and false, as spreadsheets write them in any language.
func Boolean(s string) (truth, ok bool) {
	switch word(s) {
	case "true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar":
		return true, true
	case "false", "falsch", "faux", "falso", "onwaar":
		return false, true
	}
	return false, false
}

// Truth reads yes and 1, their opposites, and the words of Boolean.
func Truth(s string) (truth, ok bool) {
	switch word(s) {
	case "t", "yes", "y", "1", "1.0", "1,0":
		return true, true
	case "f", "no", "n", "0", "0.0", "0,0":
		return false, true
	}
	return Boolean(s)
}

// Stance reads the stance words of the common data sets, and the words of Truth.
func Stance(s string) (corpus.Stance, bool) {
	if stance, ok := stanceWord(s); ok {
		return stance, true
	}
	if truth, ok := Truth(s); truth {
		return corpus.Supports, true
	} else if ok {
		return corpus.Refutes, true
	}
	return stanceWord(Key(s))
}

func stanceWord(s string) (corpus.Stance, bool) {
	switch s {
	case "for", "supports", "support", "supported", "supporting", "agree", "agrees", "pro", "favor", "favour",
		"confirms", "entailment", "entails":
		return corpus.Supports, true
	case "against", "refutes", "refute", "refuted", "refuting", "disagree", "disagrees", "con", "deny", "denies",
		"contradiction", "contradicts":
		return corpus.Refutes, true
	case "observing", "neutral", "discuss", "discusses", "comment", "query", "unrelated", "nei", "notenoughinfo":
		return corpus.Neutral, true
	}
	return corpus.Neutral, false
}
