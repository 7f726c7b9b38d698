// Package whosays takes claims and what many sources wrote or asserted, and says
// which claims are true, which sources to trust, and why.
//
// The main job is three calls: [Load] reads files, [Run] judges them, and
// [Result.Save] writes the result files. [Models] holds the neural models, so
// that many calls can share them. Each job below has an example.
//
//   - Judge claims and sources once: [Run].
//   - Keep inputs, explain verdicts and correct them: [Workspace].
//   - Weigh retrieved passages by a stored fit: [Workspace.Weigh].
//   - Mark a page with what is known: [Checker].
//   - Find a past check of a claim: [Matcher].
//   - Run a rating study: [Study].
//
// Package corpus has the inputs' types, view the explanations', and study those
// of a rating study. Package trust has the truth models alone.
package whosays

import (
	"context"

	"github.com/whosays-dev/whosays/internal/progress"
)

// Version is the version of this module.
const Version = "0.1.0"

// Progress says how far a task has come.
type Progress = progress.Step

// WithProgress returns a context under which long calls report to listen. It may
// be called from several goroutines at once.
func WithProgress(ctx context.Context, listen func(Progress)) context.Context {
	return progress.With(ctx, listen)
}
