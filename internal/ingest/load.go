package ingest

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/ingest/review"
)

// A loader gathers the inputs of one run.
type loader struct {
	ctx     context.Context
	opt     Options
	out     corpus.Inputs
	reports []*Report

	// Where each key was first seen, to tell a repeat from a conflict.
	claims, gold, priors map[string]place
	documents            map[[32]byte]bool
	documentReports      []*Report           // by document
	pageChecks           map[*Report]*Report // the report on the fact-checks in a report's pages
	reviewed             map[review.Review]bool
	checkers             map[string]bool
	verdicts             map[string]review.Verdict // Options.Verdicts, by cell.Key
}

// A place is an index in one of the loader's lists, and the row that filled it.
type place struct {
	index int
	path  string
	line  int
}

// Load reads files, and reports on each. With an error come the reports on
// those read before it.
func Load(ctx context.Context, files []File, opt Options) (*corpus.Inputs, []Report, error) {
	l := &loader{
		ctx: ctx, opt: opt,
		claims: map[string]place{}, gold: map[string]place{}, priors: map[string]place{}, documents: map[[32]byte]bool{},
		pageChecks: map[*Report]*Report{}, reviewed: map[review.Review]bool{}, checkers: map[string]bool{},
	}
	err := l.loadAll(files)
	reports := make([]Report, len(l.reports))
	for i, r := range l.reports {
		reports[i] = *r
	}
	if err != nil {
		return nil, reports, err
	}
	return &l.out, reports, nil
}

func (l *loader) loadAll(files []File) error {
	if err := l.opt.Check(); err != nil {
		return err
	}
	piped := 0
	for _, f := range files {
		if _, err := ParseKind(string(f.Kind)); err != nil {
			return err
		}
		if f.Path == "-" && f.Reader == nil {
			if piped++; piped > 1 {
				return f.errorAt(0, "it can be read only once: give the other input as a file")
			}
		}
	}
	for _, f := range files {
		if err := l.load(f); err != nil {
			return f.locate(err)
		}
	}
	l.separateDocumentIDs()
	if merged := MergeSourceCase(&l.out); merged != nil {
		for old, name := range merged {
			if l.checkers[old] {
				l.checkers[name] = true
			}
			delete(l.checkers, old)
		}
		name := slices.Min(slices.Collect(maps.Keys(merged)))
		l.reports[len(l.reports)-1].note("sources that differ only in letter case, width or a full stop were taken for one, such as %s and %s", quote(name), quote(merged[name]))
	}
	l.addCheckerPriors()
	return checkIDs(&l.out)
}

func (l *loader) load(f File) error {
	if tree, ok := folderOf(f); ok {
		return l.readFolder(f, tree)
	}
	in, err := open(l.ctx, f, l.opt)
	if err != nil {
		return err
	}
	defer in.close()
	return l.read(in, false)
}

func (l *loader) readTable(in *input, inFolder bool) error {
	t, found, err := in.findTable(layouts(in.Kind, l.opt, inFolder)...)
	if err != nil {
		return err
	}
	return l.reported(in, func(*input) error {
		err := found.read(l, t)
		if r := in.report; r.Kind != "" && r.Rows == 0 && r.Skipped == nil {
			r.note("it has a header and no rows")
		}
		return cmp.Or(t.err, err)
	})
}
