package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/study"
)

// AddRater stores a rater with a new private link. A name that is taken is
// fault.Conflict.
func (tx *Tx) AddRater(ctx context.Context, name string) (study.Rater, error) {
	r := study.Rater{Name: name, Token: rand.Text()}
	err := tx.QueryRowContext(ctx, `INSERT INTO study_raters (name, token) VALUES (?, ?) ON CONFLICT (name) DO NOTHING RETURNING id`,
		r.Name, r.Token).Scan(&r.ID)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.Conflict.Errorf("the study already has a rater named %q, so no rater was added", name)
	}
	return r, err
}

// Raters returns the study's raters, the oldest first.
func (tx *Tx) Raters(ctx context.Context) ([]study.Rater, error) { return tx.raters(ctx, ``) }

// Rater returns one of them, or fault.NotFound.
func (tx *Tx) Rater(ctx context.Context, id int64) (study.Rater, error) {
	raters, err := tx.raters(ctx, `WHERE id = ?`, id)
	return only(raters, err, fault.NotFound.Errorf("the study has no rater %d", id))
}

// RaterOf returns the rater whose link holds token, or fault.NotFound.
func (tx *Tx) RaterOf(ctx context.Context, token string) (study.Rater, error) {
	raters, err := tx.raters(ctx, `WHERE token = ?`, token)
	return only(raters, err, fault.NotFound.Errorf("this link is not valid: check that it is whole, or ask the researcher for a new one"))
}

func (tx *Tx) raters(ctx context.Context, where string, args ...any) ([]study.Rater, error) {
	var r study.Rater
	return collect(ctx, tx, &r, []any{&r.ID, &r.Name, &r.Token, &r.Finished, &r.Ratings, &r.Underway},
		`SELECT id, name, coalesce(token, ''),
			(SELECT count(*) FROM study_visits WHERE rater = id AND stage_c > 0),
			(SELECT count(*) FROM study_ratings WHERE rater = id),
			coalesce((SELECT page FROM study_visits WHERE rater = id AND stage_c = 0), 0)
		FROM study_raters `+where+` ORDER BY id`, args...)
}

// EndLink stops a rater's link from working, and gives them another if renew is
// set. Their answers stay.
func (tx *Tx) EndLink(ctx context.Context, rater int64, renew bool) error {
	_, err := tx.ExecContext(ctx, `UPDATE study_raters SET token = ? WHERE id = ?`, sql.NullString{String: rand.Text(), Valid: renew}, rater)
	return err
}

// DeleteRater removes a rater, and all their answers.
func (tx *Tx) DeleteRater(ctx context.Context, rater int64) error {
	return tx.changeRatings(ctx, `DELETE FROM study_raters WHERE id = ?`, rater)
}
