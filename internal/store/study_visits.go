package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/study/protocol"
	"github.com/whosays-dev/whosays/study"
)

// UnseenPages returns the open pages that a rater has not had. An unfinished visit
// holds a place if it was touched since heldSince.
func (tx *Tx) UnseenPages(ctx context.Context, rater int64, heldSince time.Time) ([]protocol.Load, error) {
	var l protocol.Load
	return collect(ctx, tx, &l, []any{&l.Page, &l.Taken},
		`SELECT id, (SELECT count(*) FROM study_visits WHERE page = id AND (stage_c > 0 OR touched >= ?))
		FROM study_pages WHERE open AND id NOT IN (SELECT page FROM study_visits WHERE rater = ?) ORDER BY id`,
		heldSince.Unix(), rater)
}

// Visit returns a rater's work on a page, or fault.NotFound.
func (tx *Tx) Visit(ctx context.Context, rater, page int64) (*protocol.Visit, error) {
	visits, err := tx.visits(ctx, `WHERE rater = ? AND page = ?`, rater, page)
	v, err := only(visits, err, fault.NotFound.Errorf("page %d is not among your tasks", page))
	if err != nil {
		return nil, err
	}
	var r study.Rating
	v.Ratings, err = collect(ctx, tx, &r, []any{&r.Position, &r.Credibility, &r.NotApplicable, &r.Importance},
		`SELECT s.position, coalesce(credibility, 0), importance NOT NULL AND credibility IS NULL, coalesce(importance, 0)
		FROM study_sentences s LEFT JOIN study_ratings r ON r.rater = ? AND r.page = s.page AND r.position = s.position
		WHERE s.page = ? AND is_key ORDER BY s.position`, rater, page)
	return &v, err
}

// Visits returns the visits to a page, or to all pages for 0, by page and then by
// rater. They hold no ratings of sentences.
func (tx *Tx) Visits(ctx context.Context, page int64) ([]protocol.Visit, error) {
	if page == 0 {
		return tx.visits(ctx, ``)
	}
	return tx.visits(ctx, `WHERE page = ?`, page)
}

func (tx *Tx) visits(ctx context.Context, where string, args ...any) (visits []protocol.Visit, err error) {
	var (
		v                protocol.Visit
		started, touched int64
	)
	err = tx.each(ctx, []any{&v.Rater, &v.Page, &v.Before, &v.After, &v.Missing, &v.Comment, &started, &touched}, func() error {
		v.Started, v.Touched = time.Unix(started, 0).UTC(), time.Unix(touched, 0).UTC()
		visits = append(visits, v)
		return nil
	}, `SELECT rater, page, stage_a, stage_c, missing, comment, started, touched FROM study_visits `+where+` ORDER BY page, rater`, args...)
	return visits, err
}

// SaveVisit stores a visit, but for its ratings of sentences.
func (tx *Tx) SaveVisit(ctx context.Context, v *protocol.Visit) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO study_visits VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
		ON CONFLICT (rater, page) DO UPDATE SET stage_a = ?3, stage_c = ?4, missing = ?5, comment = ?6, touched = ?8`,
		v.Rater, v.Page, v.Before, v.After, v.Missing, v.Comment, v.Started.Unix(), v.Touched.Unix())
	return err
}

// SaveRating stores one of a visit's ratings.
func (tx *Tx) SaveRating(ctx context.Context, v *protocol.Visit, r study.Rating) error {
	return tx.changeRatings(ctx, `INSERT OR REPLACE INTO study_ratings VALUES (?, ?, ?, ?, ?)`,
		v.Rater, v.Page, r.Position, sql.Null[int]{V: r.Credibility, Valid: !r.NotApplicable}, r.Importance)
}

// A StudyRating is a rating with its sentence.
type StudyRating struct {
	study.Rating
	Rater, Page int64
	Text        string
}

// StudyRatings returns the ratings on a page, or on all pages for 0, by page,
// position and rater.
func (tx *Tx) StudyRatings(ctx context.Context, page int64) ([]StudyRating, error) {
	where, args := ``, []any{}
	if page != 0 {
		where, args = `WHERE page = ?`, append(args, page)
	}
	var r StudyRating
	return collect(ctx, tx, &r, []any{&r.Page, &r.Position, &r.Rater, &r.Credibility, &r.NotApplicable, &r.Importance, &r.Text},
		`SELECT page, position, rater, coalesce(credibility, 0), credibility IS NULL, importance, text
		FROM study_ratings JOIN study_sentences USING (page, position) `+where+` ORDER BY page, position, rater`, args...)
}
