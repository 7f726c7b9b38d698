package stance

import "github.com/whosays-dev/whosays/internal/text"

// Texts remembers the analysis of a document's sentences, which takes longer
// than comparing them with a claim. It is for one goroutine, and its zero value works.
type Texts struct {
	sentences map[string][]text.Span
	wordings  map[string]wording
	contents  map[string]content
}

// Sentence is NewSentence.
func (t *Texts) Sentence(s string) Sentence { return Sentence{once(&t.wordings, s, newWording)} }

func once[T any](known *map[string]T, s string, analyse func(string) T) T {
	result, ok := (*known)[s]
	if !ok {
		if *known == nil {
			*known = map[string]T{}
		}
		result = analyse(s)
		(*known)[s] = result
	}
	return result
}
