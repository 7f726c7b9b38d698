package protocol

import (
	"slices"
	"strings"
	"time"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/study"
)

// A Visit is one rater's work on one page. A rating of 0 is not yet given.
type Visit struct {
	Rater, Page   int64
	Before, After int
	// Missing is nil until the rater says whether the sentences leave out anything
	// important. Comment says what.
	Missing *bool
	Comment string
	// Ratings has a place for each key sentence, in the page's order.
	Ratings          []study.Rating
	Started, Touched time.Time
}

// Step returns the first step that has no answer, or Done.
func (v *Visit) Step() study.Step {
	switch {
	case v.Before == 0:
		return study.StageA
	case Unrated(v.Ratings) < len(v.Ratings):
		return study.StageB
	case v.Missing == nil:
		return study.Missing
	case v.After == 0:
		return study.StageC
	}
	return study.Done
}

// Unrated returns the index of the first sentence without a rating, or their
// number if there is none.
func Unrated(ratings []study.Rating) int {
	if i := slices.IndexFunc(ratings, func(r study.Rating) bool { return !r.Given() }); i >= 0 {
		return i
	}
	return len(ratings)
}

// Take applies an answer. Steps come in order, and a sentence's rating can be
// changed until stage B ends. Any answer can be sent again unchanged, so a client
// that lost the reply can retry. An answer out of turn is fault.Conflict.
func (v *Visit) Take(a study.Answer) error {
	if err := checkAnswer(a); err != nil {
		return err
	}
	step, repeat := v.Step(), false
	switch a.Step {
	case study.StageA:
		if repeat = v.Before == a.Credibility; step == study.StageA {
			v.Before = a.Credibility
			return nil
		}
	case study.StageB:
		i := slices.IndexFunc(v.Ratings, func(r study.Rating) bool { return r.Position == a.Position })
		if i < 0 {
			return fault.Conflict.Errorf("sentence %d is not one of this page's key sentences", a.Position)
		}
		rating := a.Rating()
		if repeat = v.Ratings[i] == rating; (step == study.StageB || step == study.Missing) && i <= Unrated(v.Ratings) {
			v.Ratings[i] = rating
			return nil
		}
	case study.Missing:
		comment := strings.TrimSpace(a.Comment)
		if repeat = v.Missing != nil && *v.Missing == *a.Missing && v.Comment == comment; step == study.Missing {
			v.Missing, v.Comment = a.Missing, comment
			return nil
		}
	case study.StageC:
		if repeat = v.After == a.Credibility; step == study.StageC {
			v.After = a.Credibility
			return nil
		}
	}
	if repeat {
		return nil
	}
	return fault.Conflict.Errorf("that answer was not saved, because it is out of turn: steps come in order, and a finished stage cannot be changed")
}

func checkAnswer(a study.Answer) error {
	onScale := func(rating int) bool { return rating >= 1 && rating <= 5 }
	switch a.Step {
	case study.StageA, study.StageC:
		if !onScale(a.Credibility) || a.NotApplicable {
			return fault.Invalid.Errorf("rate the page's credibility from 1 to 5")
		}
	case study.StageB:
		if a.NotApplicable && a.Credibility != 0 || !a.NotApplicable && !onScale(a.Credibility) {
			return fault.Invalid.Errorf(`rate the sentence's credibility from 1 to 5, or choose "not applicable"`)
		}
		if !onScale(a.Importance) {
			return fault.Invalid.Errorf("rate the sentence's importance from 1 to 5")
		}
	case study.Missing:
		if a.Missing == nil {
			return fault.Invalid.Errorf("say whether anything important is missing")
		}
		return fits("the comment", a.Comment, MaxComment)
	default:
		return fault.Invalid.Errorf("%.20q is not a step: choose A, B, missing or C", a.Step)
	}
	return nil
}
