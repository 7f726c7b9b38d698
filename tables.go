package whosays

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/export"
	"github.com/whosays-dev/whosays/trust"
)

// A resultTable is one of the tables that Save writes.
type resultTable struct {
	name     string
	onlyAuto bool
	columns  []export.Column
	// write stops early when the context is cancelled.
	write func(context.Context, *Result, *export.Writer)
}

func resultTables() []resultTable {
	return []resultTable{
		{"claims", false, columns("claim value probability.6 status majority sources# origins# rival prior.4 text"), writeClaims},
		{"sources", false, columns("source trust.4 low.4 high.4 claims# flags"), writeSources},
		{"evidence", false, columns("claim source document quote stance supports.4 refutes.4 neutral.4 weight.4 contrary origin url date"), writeEvidence},
		{"weights", true, columns("claim source value weight.4"), writeWeights},
		{"copies", true, columns("group# source kind shared# similarity.4"), writeCopies},
		{"review", true, columns("rank# claim gain.4 value probability.6 status text"), writeReview},
	}
}

// stopped looks at the context once in so many rows.
func stopped(ctx context.Context, row int) bool { return row%4096 == 0 && ctx.Err() != nil }

func writeVerdict(w *export.Writer, v *trust.Verdict) {
	w.Text(v.Value)
	if v.Status == trust.NoEvidence {
		w.Empty()
	} else {
		w.Number(v.Probability)
	}
	w.Text(v.Status.String())
}

func writeClaims(ctx context.Context, r *Result, w *export.Writer) {
	texts := r.claimTexts()
	w.Each(ctx, len(r.Fit.Claims), func(w *export.Writer, from, to int) {
		for i := from; i < to; i++ {
			v := &r.Fit.Claims[i]
			w.Text(v.Claim)
			writeVerdict(w, v)
			w.Text(v.Majority)
			w.Integer(int(v.Sources))
			w.Integer(int(v.Origins))
			w.Text(v.Rival)
			w.Number(v.Prior)
			w.Text(texts[v.Claim])
			w.EndRow()
		}
	})
}

func writeSources(_ context.Context, r *Result, w *export.Writer) {
	for _, s := range r.Fit.Sources {
		w.Text(s.Name)
		w.Number(s.Trust)
		w.Number(s.Low)
		w.Number(s.High)
		w.Integer(s.Claims)
		flags := make([]string, len(s.Flags))
		for i, f := range s.Flags {
			flags[i] = string(f)
		}
		w.Text(strings.Join(flags, " "))
		w.EndRow()
	}
}

func writeEvidence(ctx context.Context, r *Result, w *export.Writer) {
	documents := make(map[[2]string]*corpus.Document, len(r.Inputs.Documents))
	for i, d := range r.Inputs.Documents {
		documents[[2]string{d.Source, d.ID}] = &r.Inputs.Documents[i]
	}
	weights := r.Fit.EvidenceWeights
	order := make([]int, len(r.Evidence))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &r.Evidence[i], &r.Evidence[j]
		if a.Claim != b.Claim {
			return cmp.Compare(a.Claim, b.Claim)
		}
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Document, b.Document), cmp.Compare(a.Quote, b.Quote),
			cmp.Compare(a.Supports, b.Supports), cmp.Compare(a.Refutes, b.Refutes), cmp.Compare(weights[i], weights[j]))
	})
	for n := 0; n < len(order) && !stopped(ctx, n); n++ {
		e := &r.Evidence[order[n]]
		for _, s := range [...]string{e.Claim, e.Source, e.Document, e.Quote, e.Stance().String()} {
			w.Text(s)
		}
		for _, x := range [...]float64{e.Supports, e.Refutes, e.Neutral, weights[order[n]]} {
			w.Number(x)
		}
		var url, date string
		if d := documents[[2]string{e.Source, e.Document}]; d != nil {
			if url = d.URL; !d.Date.IsZero() {
				date = d.Date.Format(time.DateOnly)
			}
		}
		for _, s := range [...]string{e.Contrary, e.Origin, url, date} {
			w.Text(s)
		}
		w.EndRow()
	}
}

func writeCopies(_ context.Context, r *Result, w *export.Writer) {
	for i, group := range r.Fit.Copies {
		for _, source := range group.Sources {
			w.Integer(i + 1)
			w.Text(source)
			w.Text(string(group.Kind))
			w.Integer(group.Shared)
			w.Number(group.Similarity)
			w.EndRow()
		}
	}
}

func writeReview(_ context.Context, r *Result, w *export.Writer) {
	texts := r.claimTexts()
	for i, review := range r.Fit.Review {
		v := &r.Fit.Claims[review.Claim]
		w.Integer(i + 1)
		w.Text(v.Claim)
		w.Number(review.Gain)
		writeVerdict(w, v)
		w.Text(texts[v.Claim])
		w.EndRow()
	}
}
