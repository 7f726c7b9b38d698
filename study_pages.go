package whosays

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/parallel"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/internal/study/protocol"
	"github.com/whosays-dev/whosays/study"
)

// A Study is the rating study of a workspace. Raters rate a page (stage A), its
// key sentences (stage B) and the page again (stage C). Every change is on disk
// when its method returns.
type Study struct{ w *Workspace }

// Study returns the workspace's study, which is empty until pages are added.
func (w *Workspace) Study() Study { return Study{w} }

// Status returns the study's settings, pages and raters.
func (s Study) Status(ctx context.Context) (*study.Status, error) {
	var status study.Status
	err := s.w.store.Read(ctx, func(tx *store.Tx) (err error) {
		if status.Settings, err = tx.StudySettings(ctx); err != nil {
			return err
		}
		if status.Pages, err = tx.StudyPages(ctx); err != nil {
			return err
		}
		status.Raters, err = tx.Raters(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, p := range status.Pages {
		if status.Finished += p.Finished; p.Open {
			status.Wanted += max(0, status.Settings.Target-p.Finished)
		}
	}
	for _, r := range status.Raters {
		status.Ratings += r.Ratings
	}
	return &status, nil
}

// Configure replaces the study's settings.
func (s Study) Configure(ctx context.Context, settings study.Settings) error {
	if err := protocol.CheckSettings(settings); err != nil {
		return err
	}
	return s.w.store.Write(ctx, func(tx *store.Tx) error { return tx.SetStudySettings(ctx, settings) })
}

// AddPages adds a page for each document, or none if one cannot be rated.
func (s Study) AddPages(ctx context.Context, documents []corpus.Document, opt study.AddOptions) ([]study.AddedPage, error) {
	switch {
	case len(documents) == 0:
		return nil, fault.Invalid.Errorf("there is no page to add")
	case opt.Keys < 0:
		return nil, fault.Invalid.Errorf("cannot suggest %d key sentences", opt.Keys)
	}
	drafts, errs := make([]protocol.Draft, len(documents)), make([]error, len(documents))
	err := parallel.For(ctx, len(documents), func(i int) {
		d := documents[i]
		drafts[i], errs[i] = protocol.Prepare(study.Page{Title: d.Title, Source: d.Source, URL: d.URL, Open: opt.Open}, d.Text, opt.Keys)
		if errs[i] != nil {
			errs[i] = fmt.Errorf("%.80s: %w", cmp.Or(d.Title, d.URL, d.ID, fmt.Sprint("page ", i+1)), errs[i])
		}
	})
	if err = cmp.Or(err, cmp.Or(errs...)); err != nil {
		return nil, err
	}
	added := make([]study.AddedPage, len(drafts))
	err = s.w.store.Write(ctx, func(tx *store.Tx) error {
		for i, d := range drafts {
			id, isNew, err := tx.AddStudyPage(ctx, d)
			if err != nil {
				return err
			}
			added[i].New = isNew
			if added[i].Page, err = tx.StudyPage(ctx, id); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return added, nil
}

// Page returns one page in full.
func (s Study) Page(ctx context.Context, id int64) (*study.PageDetail, error) {
	d := study.PageDetail{Missing: []study.Comment{}}
	err := s.w.store.Read(ctx, func(tx *store.Tx) (err error) {
		if d.Page, err = tx.StudyPage(ctx, id); err != nil {
			return err
		}
		_, sentences, err := tx.StudyPageText(ctx, id)
		if err != nil {
			return err
		}
		for _, x := range sentences {
			d.Sentences = append(d.Sentences, study.SentenceDetail{Sentence: x})
		}
		answers, err := readAnswers(ctx, tx, []study.Page{d.Page})
		if err != nil {
			return err
		}
		for _, r := range answers.ratings {
			count(&d.Sentences[r.Position-1], r.Rating)
		}
		for _, v := range answers.visits {
			if v.Missing != nil && (*v.Missing || v.Comment != "") {
				d.Missing = append(d.Missing, study.Comment{Rater: answers.raters[v.Rater], Text: v.Comment})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &d, nil
}

// count adds a rating to the means of its sentence.
func count(x *study.SentenceDetail, r study.Rating) {
	if r.NotApplicable {
		x.NotApplicable++
	} else {
		x.Ratings++
		x.Credibility += (float64(r.Credibility) - x.Credibility) / float64(x.Ratings)
	}
	x.Importance += (float64(r.Importance) - x.Importance) / float64(x.Ratings+x.NotApplicable)
}

// ChangePage picks a page's key sentences, retitles it, or opens or closes it.
func (s Study) ChangePage(ctx context.Context, id int64, change study.PageChange) error {
	return s.w.store.Write(ctx, func(tx *store.Tx) error {
		page, err := tx.StudyPage(ctx, id)
		if err == nil && change.Keys != nil {
			err = pickKeys(ctx, tx, page, change.Keys)
		}
		if title := strings.Join(strings.Fields(change.Title), " "); err == nil && title != "" {
			if err = protocol.CheckTitle(title); err == nil {
				err = tx.RetitleStudyPage(ctx, id, title)
			}
		}
		if err == nil && change.Open != nil {
			err = tx.OpenStudyPage(ctx, id, *change.Open)
		}
		return err
	})
}

func pickKeys(ctx context.Context, tx *store.Tx, page study.Page, positions []int) error {
	if page.Locked {
		return fault.Conflict.Errorf("raters have begun on the key sentences of page %d, so they cannot change", page.ID)
	}
	_, sentences, err := tx.StudyPageText(ctx, page.ID)
	if err == nil {
		err = protocol.CheckKeys(positions, len(sentences))
	}
	if err != nil {
		return err
	}
	return tx.SetKeySentences(ctx, page.ID, positions)
}

// RemovePage removes a page. One that a rater has been given goes, with its
// ratings, only if force is set.
func (s Study) RemovePage(ctx context.Context, id int64, force bool) error {
	return s.w.store.Write(ctx, func(tx *store.Tx) error {
		page, err := tx.StudyPage(ctx, id)
		if err != nil {
			return err
		}
		if page.Finished+page.Underway > 0 && !force {
			return fault.Conflict.Errorf("raters have worked on page %d, and their answers would go with it: close it instead, or force its removal", id)
		}
		tx.Erase()
		return tx.DeleteStudyPage(ctx, id)
	})
}
