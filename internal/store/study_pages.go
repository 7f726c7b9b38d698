package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/study/protocol"
	"github.com/whosays-dev/whosays/study"
)

// StudySettings returns the rating study's settings.
func (tx *Tx) StudySettings(ctx context.Context) (s study.Settings, err error) {
	err = tx.QueryRowContext(ctx, `SELECT title, instructions, target, pages_each FROM study`).
		Scan(&s.Title, &s.Instructions, &s.Target, &s.PagesEach)
	return s, err
}

// SetStudySettings replaces them.
func (tx *Tx) SetStudySettings(ctx context.Context, s study.Settings) error {
	_, err := tx.ExecContext(ctx, `UPDATE study SET title = ?, instructions = ?, target = ?, pages_each = ?`,
		s.Title, s.Instructions, s.Target, s.PagesEach)
	return err
}

// StudyRevision returns a number that changes whenever a sentence's rating does.
func (tx *Tx) StudyRevision(ctx context.Context) (revision int64, err error) {
	err = tx.QueryRowContext(ctx, `SELECT revision FROM study`).Scan(&revision)
	return revision, err
}

// changeRatings runs a statement that may add, change or remove ratings.
func (tx *Tx) changeRatings(ctx context.Context, query string, args ...any) error {
	_, err := tx.ExecContext(ctx, query, args...)
	if err == nil {
		_, err = tx.ExecContext(ctx, `UPDATE study SET revision = revision + 1`)
	}
	return err
}

// AddStudyPage stores a page, unless the study has it, and returns its ID.
func (tx *Tx) AddStudyPage(ctx context.Context, d protocol.Draft) (id int64, added bool, err error) {
	// Looked up first, since a refused insert would use up a number.
	digest := d.Digest()
	err = tx.QueryRowContext(ctx, `SELECT id FROM study_pages WHERE digest = ?`, digest).Scan(&id)
	if !errors.Is(err, sql.ErrNoRows) {
		return id, false, err
	}
	err = tx.QueryRowContext(ctx, `INSERT INTO study_pages (title, source, url, digest, open) VALUES (?, ?, ?, ?, ?) RETURNING id`,
		d.Title, d.Source, d.URL, digest, d.Open).Scan(&id)
	if err != nil {
		return 0, false, err
	}
	return id, true, tx.repeat(ctx, `INSERT INTO study_sentences VALUES (?, ?, ?, ?, ?, ?)`, len(d.Sentences), func(i int) []any {
		s := d.Sentences[i]
		return []any{id, s.Position, s.Paragraph, s.Heading, s.Key, s.Text}
	})
}

// StudyPages returns the study's pages, the oldest first.
func (tx *Tx) StudyPages(ctx context.Context) ([]study.Page, error) { return tx.studyPages(ctx, ``) }

// StudyPage returns one of them, or fault.NotFound.
func (tx *Tx) StudyPage(ctx context.Context, id int64) (study.Page, error) {
	pages, err := tx.studyPages(ctx, `WHERE p.id = ?`, id)
	return only(pages, err, fault.NotFound.Errorf("the study has no page %d", id))
}

func (tx *Tx) studyPages(ctx context.Context, where string, args ...any) ([]study.Page, error) {
	var p study.Page
	return collect(ctx, tx, &p, []any{&p.ID, &p.Title, &p.Source, &p.URL, &p.Open, &p.Keys, &p.Locked, &p.Finished, &p.Underway, &p.Before, &p.After},
		`SELECT p.id, title, source, url, open,
			(SELECT count(*) FROM study_sentences WHERE page = p.id AND is_key),
			EXISTS (SELECT 1 FROM study_ratings WHERE page = p.id),
			count(*) FILTER (WHERE stage_c > 0), count(*) FILTER (WHERE stage_c = 0),
			coalesce(avg(stage_a) FILTER (WHERE stage_c > 0), 0), coalesce(avg(stage_c) FILTER (WHERE stage_c > 0), 0)
		FROM study_pages p LEFT JOIN study_visits ON page = p.id `+where+` GROUP BY p.id ORDER BY p.id`, args...)
}

// StudyPageText returns a page's title and all its sentences, in order.
func (tx *Tx) StudyPageText(ctx context.Context, page int64) (title string, sentences []study.Sentence, err error) {
	if err := tx.QueryRowContext(ctx, `SELECT title FROM study_pages WHERE id = ?`, page).Scan(&title); err != nil {
		return "", nil, err
	}
	var s study.Sentence
	sentences, err = collect(ctx, tx, &s, []any{&s.Position, &s.Paragraph, &s.Heading, &s.Key, &s.Text},
		`SELECT position, paragraph, heading, is_key, text FROM study_sentences WHERE page = ? ORDER BY position`, page)
	return title, sentences, err
}

// SetKeySentences makes the sentences at positions a page's key sentences.
func (tx *Tx) SetKeySentences(ctx context.Context, page int64, positions []int) error {
	list, err := json.Marshal(positions)
	if err == nil {
		_, err = tx.ExecContext(ctx, `UPDATE study_sentences SET is_key = position IN (SELECT value FROM json_each(?)) WHERE page = ?`, string(list), page)
	}
	return err
}

// RetitleStudyPage changes a page's title, which its ratings carry.
func (tx *Tx) RetitleStudyPage(ctx context.Context, page int64, title string) error {
	return tx.changeRatings(ctx, `UPDATE study_pages SET title = ? WHERE id = ?`, title, page)
}

// OpenStudyPage starts or stops the handing out of a page.
func (tx *Tx) OpenStudyPage(ctx context.Context, page int64, open bool) error {
	_, err := tx.ExecContext(ctx, `UPDATE study_pages SET open = ? WHERE id = ?`, open, page)
	return err
}

// DeleteStudyPage removes a page, and all answers on it.
func (tx *Tx) DeleteStudyPage(ctx context.Context, page int64) error {
	return tx.changeRatings(ctx, `DELETE FROM study_pages WHERE id = ?`, page)
}

// collect returns a copy of row, which fields point into, for each row of a query.
func collect[T any](ctx context.Context, tx *Tx, row *T, fields []any, query string, args ...any) ([]T, error) {
	rows := []T{}
	err := tx.each(ctx, fields, func() error {
		rows = append(rows, *row)
		return nil
	}, query, args...)
	return rows, err
}

// only returns the row that a query found, or the error absent.
func only[T any](rows []T, err, absent error) (row T, _ error) {
	switch {
	case err != nil:
		return row, err
	case len(rows) == 0:
		return row, absent
	}
	return rows[0], nil
}
