package whosays

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/trust"
	"github.com/whosays-dev/whosays/view"
)

// Options are the settings of a run. The zero value works.
type Options struct {
	// Models reads the documents. Nil means the default models, opened for this
	// run alone and only if there are documents.
	Models *Models
	Read   ReadOptions
	Fit    trust.Options
	// Saved, when set, judges the inputs by an earlier fit and Fit is not used.
	Saved *trust.Model
}

// A Result is what a run concluded, with what it concluded it from.
type Result struct {
	Inputs *corpus.Inputs
	// Files says what each input file was taken for. Run leaves it for the caller
	// to set from [Load], so that run.json can record it.
	Files []FileReport
	// Reading is nil when there were no documents, or the method has no use for them.
	Reading *Reading
	// Evidence is the reading's and then the inputs', as Fit.EvidenceWeights has it.
	Evidence []corpus.Evidence
	Fit      *trust.Result

	read ReadOptions
	view *view.View // set by a workspace, which knows what was corrected
}

// Run reads the documents for evidence, and then estimates the claims' truth and
// the sources' trust together. It does not modify in.
func Run(ctx context.Context, in *corpus.Inputs, opt Options) (*Result, error) {
	if err := opt.Check(in); err != nil {
		return nil, err
	}
	r := &Result{Inputs: in, Evidence: in.Evidence, read: opt.Read}
	if opt.ReadsDocuments(in) {
		if opt.Models == nil {
			opt.Models = NewModels(ModelOptions{})
			defer opt.Models.Close()
		}
		var err error
		if r.Reading, err = opt.Models.Read(ctx, in.Claims, in.Documents, opt.Read); err != nil {
			return nil, err
		}
		r.Evidence = slices.Concat(r.Reading.Evidence, in.Evidence)
	}

	observed := trust.Observations{Claims: in.Claims, Assertions: &in.Assertions, Evidence: r.Evidence, Gold: in.Gold, Priors: in.Priors}
	var err error
	if opt.Saved != nil {
		r.Fit, err = opt.Saved.Judge(ctx, observed)
	} else {
		r.Fit, err = trust.Fit(ctx, observed, opt.Fit)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// ReadsDocuments reports whether a run on in would read any documents.
func (o Options) ReadsDocuments(in *corpus.Inputs) bool {
	return len(in.Documents) > 0 && (o.Saved != nil || o.Fit.Method.ReadsEvidence())
}

// Check returns the error that Run would give before it did any work.
func (o Options) Check(in *corpus.Inputs) error {
	worded := func(c corpus.Claim) bool { return strings.TrimSpace(c.Text) != "" }
	switch {
	case o.Read.MaxDocuments < 0:
		return errors.New("the most documents for a claim cannot be negative")
	case o.ReadsDocuments(in) && !slices.ContainsFunc(in.Claims, worded):
		return errors.New("there are documents, and no claims to look for in them; add a table with the columns claim_id and text")
	}
	return o.Fit.Validate()
}

// View returns the result arranged for people. The result must not change afterwards.
func (r *Result) View() *view.View {
	if r.view != nil {
		return r.view
	}
	return view.New(view.NewData(r.Inputs, r.Evidence, r.Fit))
}
