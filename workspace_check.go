package whosays

import (
	"context"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/view"
)

// Known returns what a page can be checked against: the workspace's yes/no
// claims with their verdicts, and the ratings of its study.
func (w *Workspace) Known(ctx context.Context) (Known, error) {
	v, err := w.View(ctx)
	if err != nil {
		return Known{}, err
	}
	claims, err := v.Claims(view.ClaimQuery{})
	if err != nil {
		return Known{}, err
	}
	var known Known
	for _, c := range claims.Items {
		claim := JudgedClaim{ID: c.ID, Text: c.Text, Status: c.Status, Sources: c.Sources}
		if claim.judge(c.Value, c.Probability) {
			claim.hear(sides{supports: c.Supports, refutes: c.Refutes})
			known.Claims = append(known.Claims, claim)
		}
	}
	known.Ratings, err = w.Study().Ratings(ctx)
	return known, err
}

// A keptChecker is the checker for one state of the verdicts and the ratings.
type keptChecker struct {
	turn    chan struct{} // held while it is looked at or built
	fit     string
	ratings int64
	checker *Checker
}

// Check marks each sentence of a page by what the workspace knows. It is bounded
// as [Workspace.Weigh] is.
func (w *Workspace) Check(ctx context.Context, page *Page) (*CheckedPage, error) {
	if size := len(page.Title) + len(page.Text); size > maxTextBytes {
		return nil, fault.TooLarge.Errorf("the page has %d bytes of text, and the most is %d: check it in parts", size, maxTextBytes)
	}
	leave, err := w.admit(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	checker, err := w.currentChecker(ctx)
	if err != nil {
		return nil, err
	}
	return checker.Check(ctx, page)
}

func (w *Workspace) currentChecker(ctx context.Context) (*Checker, error) {
	kept := &w.checker
	leave, err := take(ctx, kept.turn)
	if err != nil {
		return nil, err
	}
	defer leave()
	var (
		fit     string
		ratings int64
	)
	err = w.store.Read(ctx, func(tx *store.Tx) (err error) {
		if fit, err = tx.Revision(ctx); err == nil {
			ratings, err = tx.StudyRevision(ctx)
		}
		return err
	})
	if err != nil || kept.checker != nil && kept.fit == fit && kept.ratings == ratings {
		return kept.checker, err
	}
	known, err := w.Known(ctx)
	if err != nil {
		return nil, err
	}
	if len(known.Claims)+len(known.Ratings) == 0 {
		return nil, fault.Conflict.Errorf("the workspace has nothing to check a page against: add claims with their text, or collect ratings")
	}
	models, err := w.Models(ctx)
	if err != nil {
		return nil, err
	}
	checker, err := NewChecker(ctx, models, known)
	if err != nil {
		return nil, err
	}
	kept.fit, kept.ratings, kept.checker = fit, ratings, checker
	return checker, nil
}
