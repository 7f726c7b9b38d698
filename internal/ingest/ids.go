package ingest

import (
	"fmt"
	"iter"
	"strings"

	"github.com/whosays-dev/whosays/corpus"
)

// checkIDs refuses inputs of which one kind has the id 1.0 where another has 1.
// A data frame writes whole numbers so once their column has had an empty cell.
// Ids are text, so the two would silently not meet.
func checkIDs(in *corpus.Inputs) error {
	if err := checkFloatIDs("claim", []idColumn{
		{Claims, idsOf(in.Claims, func(c corpus.Claim) string { return c.ID })},
		{Assertions, idsIn(&in.Assertions.Claims)},
		{Documents, idsOf(in.Documents, func(d corpus.Document) string { return d.ClaimID })},
		{Evidence, idsOf(in.Evidence, func(e corpus.Evidence) string { return e.Claim })},
		{Gold, idsOf(in.Gold, func(a corpus.Answer) string { return a.Claim })},
	}); err != nil {
		return err
	}
	return checkFloatIDs("source", []idColumn{
		{Assertions, idsIn(&in.Assertions.Sources)},
		{Evidence, idsOf(in.Evidence, func(e corpus.Evidence) string { return e.Source })},
		{Priors, idsOf(in.Priors, func(p corpus.Prior) string { return p.Source })},
	})
}

type idColumn struct {
	kind Kind
	ids  iter.Seq[string]
}

func idsOf[T any](rows []T, id func(T) string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, row := range rows {
			if !yield(id(row)) {
				return
			}
		}
	}
}

func idsIn(names *corpus.Names) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range int32(names.Len()) {
			if !yield(names.At(i)) {
				return
			}
		}
	}
}

func checkFloatIDs(what string, columns []idColumn) error {
	for _, floats := range columns {
		wholes := wholesOf(floats.ids)
		for _, other := range columns {
			if len(wholes) == 0 || other.kind == floats.kind {
				continue
			}
			var found string
			for id := range other.ids {
				if wholes[id] && found == "" {
					found = id
				} else if digits, ok := wholeOf(id); ok && wholes[digits] {
					found = "" // it knows both spellings, so they are two ids
					break
				}
			}
			if found != "" {
				return fmt.Errorf("%s %s is written %s.0 in the %s and %s in the %s, as a data frame does to whole numbers: ids are text, so write them alike",
					what, found, found, floats.kind, found, other.kind)
			}
		}
	}
	return nil
}

// wholesOf returns the digits of each id, or nothing unless all are like 1.0.
func wholesOf(ids iter.Seq[string]) map[string]bool {
	wholes := map[string]bool{}
	for id := range ids {
		if digits, ok := wholeOf(id); ok {
			wholes[digits] = true
		} else if id != "" {
			return nil
		}
	}
	return wholes
}

func wholeOf(id string) (string, bool) {
	digits, ok := strings.CutSuffix(id, ".0")
	return digits, ok && digits != "" && strings.Trim(digits, "0123456789") == ""
}
