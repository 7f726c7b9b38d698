package whosays

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/ingest"
	"github.com/whosays-dev/whosays/internal/store"
)

// ImportCorrections makes again the corrections in force in a log that
// [Workspace.Export] wrote, with their notes and authors. It passes over those
// that w has already, and returns in skipped why each of the others found nothing
// to correct. After any error the workspace is as it was.
func (w *Workspace) ImportCorrections(ctx context.Context, log File) (made []LogEntry, skipped []string, err error) {
	corrections, err := readCorrections(ctx, log)
	if err != nil {
		return nil, nil, fault.Invalid.Mark(err)
	}
	_, err = w.change(ctx, func(d *draft) error {
		made, skipped = []LogEntry{}, []string{}
		had, err := d.tx.Corrections(ctx)
		if err != nil {
			return err
		}
		v, err := w.View(ctx)
		if err != nil {
			return err
		}
		for _, c := range corrections {
			if slices.ContainsFunc(had, func(e LogEntry) bool { return *e.Correction == c.Correction }) {
				continue
			}
			entry, err := d.correct(ctx, v, c.Correction)
			if errors.Is(err, ErrNotFound) {
				skipped = append(skipped, fmt.Sprintf("entry %s: %v", c.id, err))
				continue
			} else if err != nil {
				return fmt.Errorf("%s, entry %s: %w", log.Path, c.id, err)
			}
			// Later entries call a merged source by its new name.
			if made = append(made, entry); c.Kind == store.MergeSources {
				in, _ := d.current()
				r, _, err := d.fit(ctx, in, d.reading.restore())
				if err != nil {
					return err
				}
				v = r.View()
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return made, skipped, nil
}

// A loggedCorrection is a correction with its number in an exported log.
type loggedCorrection struct {
	id string
	Correction
}

func readCorrections(ctx context.Context, log File) (corrections []loggedCorrection, err error) {
	t, err := ingest.OpenTable(ctx, log, LoadOptions{}, "id?", "action?", "undone_by?", "by?", "note?",
		"kind?", "claim?", "source?", "document?", "stance?", "value?", "into?", "trust?", "strength?")
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if t.Column("id") < 0 || t.Column("action") < 0 {
		return nil, fmt.Errorf("%s has no id and action columns: give the log that an export of a workspace holds", log.Path)
	}
	text := func(column string) string { return strings.Clone(t.Text(column)) }
	for t.Next() {
		if t.Text("action") != store.ActionCorrect || t.Text("undone_by") != "" {
			continue
		}
		c := Correction{
			Kind: text("kind"), Claim: text("claim"), Source: text("source"), Document: text("document"),
			Stance: text("stance"), Value: text("value"), Into: text("into"), Note: text("note"), By: text("by"),
		}
		if c.Kind == store.SetPrior {
			if c.Trust = t.Number("trust"); t.Text("strength") != "" {
				c.Strength = t.Number("strength")
			}
		}
		corrections = append(corrections, loggedCorrection{text("id"), c})
	}
	return corrections, t.Err()
}
