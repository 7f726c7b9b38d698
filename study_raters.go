package whosays

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/internal/study/protocol"
	"github.com/whosays-dev/whosays/study"
)

// AddRaters adds a rater for each name, and so many more who are only numbered.
// It adds all of them or none.
func (s Study) AddRaters(ctx context.Context, names []string, numbered int) ([]study.Rater, error) {
	if n := len(names) + numbered; numbered < 0 || n < 1 || n > protocol.MaxNewRaters {
		return nil, fault.Invalid.Errorf("add from 1 to %d raters at a time, by name or by number", protocol.MaxNewRaters)
	}
	taken := map[string]bool{}
	for _, name := range names {
		if err := protocol.CheckName(name); err != nil {
			return nil, err
		}
		taken[name] = true
	}
	var added []study.Rater
	err := s.w.store.Write(ctx, func(tx *store.Tx) error {
		raters, err := tx.Raters(ctx)
		if err != nil {
			return err
		}
		for _, r := range raters {
			taken[r.Name] = true
		}
		all := append([]string(nil), names...)
		for n := len(raters) + len(names) + 1; len(all) < len(names)+numbered; n++ {
			if name := fmt.Sprint("rater-", n); !taken[name] {
				all = append(all, name)
			}
		}
		for _, name := range all {
			r, err := tx.AddRater(ctx, name)
			if err != nil {
				return err
			}
			added = append(added, r)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return added, nil
}

// RevokeLink stops a rater's link from working. With renew set they get another,
// which takes up where they left off. Their answers stay.
func (s Study) RevokeLink(ctx context.Context, rater int64, renew bool) (r study.Rater, err error) {
	err = s.w.store.Write(ctx, func(tx *store.Tx) (err error) {
		if err := tx.EndLink(ctx, rater, renew); err != nil {
			return err
		}
		r, err = tx.Rater(ctx, rater)
		return err
	})
	return r, err
}

// RemoveRater removes a rater. One who has begun goes, with all their answers,
// only if force is set.
func (s Study) RemoveRater(ctx context.Context, rater int64, force bool) error {
	return s.w.store.Write(ctx, func(tx *store.Tx) error {
		r, err := tx.Rater(ctx, rater)
		if err != nil {
			return err
		}
		if (r.Finished > 0 || r.Underway != 0) && !force {
			return fault.Conflict.Errorf("%q has begun rating, and their answers would go too: revoke their link instead, or force their removal", r.Name)
		}
		tx.Erase()
		return tx.DeleteRater(ctx, rater)
	})
}

// Task returns where the rater with this token stands. It changes nothing, so a
// mail scanner that opens the link takes no page.
func (s Study) Task(ctx context.Context, token string) (task *study.Task, err error) {
	err = s.w.store.Read(ctx, func(tx *store.Tx) (err error) {
		task, err = taskOf(ctx, tx, token, false)
		return err
	})
	return task, err
}

// NextPage gives the rater a page, unless they have one underway or none is left.
func (s Study) NextPage(ctx context.Context, token string) (task *study.Task, err error) {
	// A token that is wrong should not queue among the writers.
	if task, err = s.Task(ctx, token); err != nil || task.Step != study.Ready {
		return task, err
	}
	err = s.w.store.Write(ctx, func(tx *store.Tx) (err error) {
		task, err = taskOf(ctx, tx, token, true)
		return err
	})
	return task, err
}

func taskOf(ctx context.Context, tx *store.Tx, token string, begin bool) (*study.Task, error) {
	rater, err := tx.RaterOf(ctx, token)
	if err != nil {
		return nil, err
	}
	settings, err := tx.StudySettings(ctx)
	if err != nil {
		return nil, err
	}
	task := &study.Task{Study: settings.Title, Instructions: settings.Instructions, Rater: rater.Name, Finished: rater.Finished, Step: study.Done}
	if task.Page = rater.Underway; task.Page == 0 {
		now := time.Now()
		unseen, err := tx.UnseenPages(ctx, rater.ID, now.Add(-protocol.Hold))
		page, ok := protocol.Choose(settings, unseen, rater.Finished, rand.IntN)
		if ok {
			task.Step = study.Ready
		}
		if err != nil || !ok || !begin {
			return task, err
		}
		task.Page = page
		if err := tx.SaveVisit(ctx, &protocol.Visit{Rater: rater.ID, Page: page, Started: now, Touched: now}); err != nil {
			return nil, err
		}
	}
	visit, err := tx.Visit(ctx, rater.ID, task.Page)
	if err != nil {
		return nil, err
	}
	if task.Step = visit.Step(); task.Step == study.StageB || task.Step == study.Missing {
		task.Ratings = visit.Ratings
	}
	task.Title, task.Sentences, err = tx.StudyPageText(ctx, task.Page)
	return task, err
}

// Answer stores the answer of the rater with this token. Sending it twice is
// harmless.
func (s Study) Answer(ctx context.Context, token string, answer study.Answer) error {
	return s.w.store.Write(ctx, func(tx *store.Tx) error {
		rater, err := tx.RaterOf(ctx, token)
		if err != nil {
			return err
		}
		visit, err := tx.Visit(ctx, rater.ID, answer.Page)
		if err != nil {
			return err
		}
		finished := visit.Step() == study.Done
		if err := visit.Take(answer); err != nil || finished {
			return err
		}
		if answer.Step == study.StageB {
			if err := tx.SaveRating(ctx, visit, answer.Rating()); err != nil {
				return err
			}
		}
		visit.Touched = time.Now()
		return tx.SaveVisit(ctx, visit)
	})
}
