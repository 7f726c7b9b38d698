package protocol

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/text"
	"github.com/whosays-dev/whosays/study"
)

// Limits on a page. A rater reads all of it, twice.
const (
	MaxPageBytes = 1 << 20
	MaxSentences = 5000
)

// linkGone stands where a page spelled out an address.
const linkGone = "[link removed]"

// A Draft is a page that is ready to be stored.
type Draft struct {
	study.Page
	Sentences []study.Sentence
}

// address matches a spelled-out link, less the punctuation that follows it.
var address = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(?:https?|ftp)://[^\s>]*>|\b(?:(?:https?|ftp)://|www\.)(?:\([^\s()]*\)|[^\s()])*(?:\([^\s()]*\)|[^\s().,;:!?'"”’\]])`)
})

// Prepare splits a page's text into sentences, takes out the addresses that it
// spells out, and marks the suggested key sentences. A page without a title is
// named by its first words.
func Prepare(page study.Page, body string, keys int) (Draft, error) {
	if len(body) > MaxPageBytes {
		return Draft{}, fault.TooLarge.Errorf("the page has %d bytes of text, and the limit is %d: split it", len(body), MaxPageBytes)
	}
	d := Draft{Page: page}
	paragraph, spans := 1, text.Sentences(body)
	for i, span := range spans {
		if i > 0 && strings.Contains(body[spans[i-1].End:span.Start], "\n") {
			paragraph++
		}
		if s := withoutLinks(span.In(body)); hasWords(s) {
			d.Sentences = append(d.Sentences, study.Sentence{
				Position: len(d.Sentences) + 1, Paragraph: paragraph, Heading: text.IsHeading(body, spans, i), Text: s,
			})
		}
	}
	switch {
	case len(d.Sentences) == 0:
		return Draft{}, fault.Invalid.Errorf("the page has no sentence to rate")
	case len(d.Sentences) > MaxSentences:
		return Draft{}, fault.TooLarge.Errorf("the page has %d sentences, and the limit is %d: split it", len(d.Sentences), MaxSentences)
	}
	if d.Title = shorten(withoutLinks(withoutSource(d.Title, d.Source)), MaxName); !hasWords(d.Title) {
		d.Title = shorten(d.Sentences[0].Text, 80)
	}
	for _, i := range Suggest(d.Title, d.Sentences, cmp.Or(keys, DefaultKeys)) {
		d.Sentences[i].Key = true
	}
	return d, nil
}

func withoutLinks(s string) string {
	s = strings.Join(strings.Fields(strings.ToValidUTF8(s, "\uFFFD")), " ")
	return address().ReplaceAllLiteralString(s, linkGone)
}

// withoutSource takes the site's name off either end of a title, as in
// "Copper cures pain | The Daily Post". Raters are not to know the source.
func withoutSource(title, source string) string {
	letters := func(s string) string {
		words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		return strings.TrimPrefix(strings.Join(words, ""), "the")
	}
	name, _, _ := strings.Cut(source, ".")
	// "BBC News" stands for bbc.co.uk, but a longer phrase is the headline.
	names := func(part string) bool {
		n := len(strings.Fields(part))
		return letters(name) != "" && (letters(part) == letters(name) || letters(part) == letters(source) ||
			n <= 3 && len(letters(name)) >= 3 && strings.HasPrefix(letters(part), letters(name)))
	}
	for _, bar := range []string{" | ", " - ", " – ", " — ", " · "} {
		if rest, end, ok := strings.CutLast(title, bar); ok && names(end) {
			return rest
		}
		if start, rest, ok := strings.Cut(title, bar); ok && names(start) {
			return rest
		}
	}
	return title
}

func hasWords(s string) bool {
	return strings.ContainsFunc(strings.ReplaceAll(s, linkGone, ""), unicode.IsLetter)
}

func shorten(s string, limit int) string {
	if runes := []rune(s); len(runes) > limit {
		return strings.TrimSpace(string(runes[:limit-1])) + "…"
	}
	return s
}

// Digest is the same for a page that is added twice. The same text from another
// source or under another title is another page.
func (d Draft) Digest() string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q", d.Source, d.Title)
	for _, s := range d.Sentences {
		fmt.Fprintf(h, " %q", s.Text)
	}
	return hex.EncodeToString(h.Sum(nil))
}

// CheckKeys reports a choice of key sentences that a page of so many sentences
// cannot have.
func CheckKeys(positions []int, sentences int) error {
	if len(positions) == 0 {
		return fault.Invalid.Errorf("pick at least one key sentence")
	}
	for _, p := range positions {
		if p < 1 || p > sentences {
			return fault.Invalid.Errorf("there is no sentence %d: the page has %d", p, sentences)
		}
	}
	return nil
}

// Paragraphs groups sentences for display.
func Paragraphs(sentences []study.Sentence) [][]study.Sentence {
	var paragraphs [][]study.Sentence
	start := 0
	for i := range sentences {
		if i+1 == len(sentences) || sentences[i+1].Paragraph != sentences[i].Paragraph {
			paragraphs, start = append(paragraphs, sentences[start:i+1]), i+1
		}
	}
	return paragraphs
}
