// Package protocol holds the rules of a rating study: what raters are shown,
// which page each gets next, and the order of the stages. It does no I/O.
//
// Stage A rates a page. Stage B rates its key sentences in order, and asks
// whether anything important is missing. Stage C rates the page again.
package protocol

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/study"
)

// Limits, in characters but for the counts.
const (
	MaxName    = 200
	MaxComment = 4000
	MaxTarget  = 10_000
	// MaxNewRaters is how many can be added in one go.
	MaxNewRaters = 1000
)

// Hold is how long an idle rater's unfinished page counts toward its target.
// After that someone else may take the place; the first can still finish.
const Hold = 2 * time.Hour

// CheckSettings reports a setting that is out of range.
func CheckSettings(s study.Settings) error {
	switch {
	case strings.TrimSpace(s.Title) == "":
		return fault.Invalid.Errorf("the study needs a title")
	case s.Target < 1 || s.Target > MaxTarget:
		return fault.Invalid.Errorf("the target is %d raters a page; choose from 1 to %d", s.Target, MaxTarget)
	case s.PagesEach < 0:
		return fault.Invalid.Errorf("the limit of pages for a rater is %d; choose 0 for no limit", s.PagesEach)
	}
	return cmp.Or(CheckTitle(s.Title), fits("the text of the instructions", s.Instructions, MaxComment))
}

// CheckTitle reports a title, of a study or a page, that is too long.
func CheckTitle(title string) error { return fits("the title", title, MaxName) }

func fits(what, s string, limit int) error {
	if n := utf8.RuneCountInString(s); n > limit {
		return fault.Invalid.Errorf("%s has %d characters, and the limit is %d", what, n, limit)
	}
	return nil
}

// CheckName reports a name that could not tell a rater apart in an export.
func CheckName(name string) error {
	if name == "" || name != strings.TrimSpace(name) || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.Invalid.Errorf("%.60q cannot be a rater's name: use one line of text", name)
	}
	return fits("a rater's name", name, MaxName)
}

// A Load says how far an open page is from its target.
type Load struct {
	Page int64
	// Taken counts its finished visits, and those that hold a place.
	Taken int
}

// Choose returns the page that a rater gets next, from those that they have not
// seen: one of the least taken, so that the counts stay level. Lots are drawn
// among those with draw, so that raters do not all meet pages in one order.
func Choose(s study.Settings, unseen []Load, finished int, draw func(n int) int) (page int64, ok bool) {
	if len(unseen) == 0 || s.PagesEach > 0 && finished >= s.PagesEach {
		return 0, false
	}
	least := slices.MinFunc(unseen, func(a, b Load) int { return cmp.Compare(a.Taken, b.Taken) }).Taken
	if least >= s.Target {
		return 0, false
	}
	level := slices.DeleteFunc(slices.Clone(unseen), func(l Load) bool { return l.Taken > least })
	return level[draw(len(level))].Page, true
}
