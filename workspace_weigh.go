package whosays

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/ingest"
	"github.com/whosays-dev/whosays/trust"
	"github.com/whosays-dev/whosays/view"
)

// The bounds on Weigh and Check.
const (
	maxPassages   = 200     // in one call of Weigh
	maxClaimBytes = 1000    // in the claim of one call of Weigh
	maxTextBytes  = 1 << 20 // in the passages of one call, or in one page
	maxQueued     = 32      // calls that are waiting for a model or using one

	// The models use every core, so more would only make each call slower.
	maxRunning = 2
)

// A Passage is retrieved text with its source.
type Passage struct {
	ID     string `json:"id,omitempty" doc:"Yours; returned as it is"`
	Source string `json:"source,omitempty" doc:"Its name in the workspace"`
	URL    string `json:"url,omitempty" doc:"Gives the source if that is left out. It is not fetched"`
	Title  string `json:"title,omitempty"`
	Text   string `json:"text"`
}

// A Weighing is the verdict of some passages on a claim.
type Weighing struct {
	Value       string  `json:"value" doc:"true or false; empty if no passage takes a side"`
	Probability float64 `json:"probability" doc:"Of the value"`
	Status      string  `json:"status" enum:"decided,contested,tie,no_evidence"`
	Majority    string  `json:"majority" doc:"The plain vote; empty when that is tied"`
	Sources     int     `json:"sources" doc:"Those that take a side"`
	Origins     int     `json:"origins" doc:"Those sources, with copies counted once"`
	Prior       float64 `json:"prior" doc:"The log odds of true before any passage. The weights add to it"`

	Passages []WeighedPassage `json:"passages" doc:"In the order given"`
}

// A WeighedPassage is what one passage adds to a Weighing.
type WeighedPassage struct {
	ID     string  `json:"id,omitempty"`
	Source string  `json:"source" doc:"As the workspace names it, after merges"`
	Known  bool    `json:"known" doc:"Whether the fit has a record of the source. If not, its trust is the prior"`
	Trust  float64 `json:"trust"`
	Low    float64 `json:"low" doc:"Of a 90% interval"`
	High   float64 `json:"high"`

	Stance string `json:"stance" enum:"supports,refutes,neutral"`
	view.Scores
	Weight   float64 `json:"weight" doc:"Its pull toward true, in log odds. A neutral passage has none"`
	Quote    string  `json:"quote" doc:"The sentence that decided the stance, verbatim"`
	Contrary string  `json:"contrary,omitempty" doc:"A sentence that takes the other side"`
	// NotChecked is set for a passage that was not read, and so is neutral.
	NotChecked string `json:"not_checked,omitempty" doc:"Its language, if the model does not read that"`
}

// Weigh reads each passage's stance on claim, and gives a verdict by the trust
// that the stored fit has in their sources. It refits and stores nothing. A
// source that the fit has never seen gets the prior.
//
// Retrieval brings in text on other subjects, so a passage that takes no side
// has no weight here, although in a run it can have some.
//
// Nothing is cut to fit. A claim of over 1,000 bytes is ErrInvalid, over 200
// passages or 1 MiB of text is ErrTooLarge, and a call that finds 32 others
// waiting for the models or using them is ErrBusy.
func (w *Workspace) Weigh(ctx context.Context, claim string, passages []Passage) (*Weighing, error) {
	s, err := w.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	documents, err := passageDocuments(claim, passages)
	if err != nil {
		return nil, err
	}
	model, err := s.model()
	if err != nil {
		return nil, err
	}
	if model == nil {
		return nil, fault.Conflict.Errorf("the workspace has no fit to weigh by: add inputs to it with the method %s", trust.Auto)
	}
	for i, d := range documents {
		// Retrieval libraries often call a page's address its source.
		documents[i].Source = s.view.Canonical(d.Source)
		if site := s.view.Canonical(ingest.SourceOf(d.Source)); !model.Knows(documents[i].Source) && model.Knows(site) {
			documents[i].Source = site
		}
	}
	leave, err := w.admit(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	claims := []corpus.Claim{{ID: weighedClaim, Text: claim}}
	reading, err := w.open(w.chosen(s.settings.Models)).Read(ctx, claims, documents, ReadOptions{})
	if err != nil {
		return nil, err
	}
	if languages := slices.Collect(maps.Keys(reading.ClaimsNotChecked)); len(languages) > 0 {
		return nil, fault.Invalid.Errorf("the claim's language is %s, and the model reads only English", languages[0])
	}
	return s.judge(ctx, model, documents, passages, reading)
}

const weighedClaim = "claim"

// passageDocuments checks a call's size, and numbers its passages from 0.
func passageDocuments(claim string, passages []Passage) ([]corpus.Document, error) {
	switch {
	case strings.TrimSpace(claim) == "":
		return nil, fault.Invalid.Errorf("the claim is empty")
	case len(claim) > maxClaimBytes:
		return nil, fault.Invalid.Errorf("the claim has %d bytes, and the most is %d: split it into shorter claims", len(claim), maxClaimBytes)
	case len(passages) > maxPassages:
		return nil, fault.TooLarge.Errorf("there are %d passages, and the most for one call is %d", len(passages), maxPassages)
	}
	documents, size := make([]corpus.Document, len(passages)), 0
	for i, p := range passages {
		source := cmp.Or(strings.TrimSpace(p.Source), ingest.SourceOf(p.URL))
		if source == "" {
			return nil, fault.Invalid.Errorf("passage %d has no source: give it a source or a url", i+1)
		}
		if size += len(p.Title) + len(p.Text); size > maxTextBytes {
			return nil, fault.TooLarge.Errorf("the passages have more than %d bytes, which is the most for one call", maxTextBytes)
		}
		documents[i] = corpus.Document{ID: strconv.Itoa(i), Source: source, Title: p.Title, Text: p.Text, ClaimID: weighedClaim}
	}
	return documents, nil
}

func (s *snapshot) judge(ctx context.Context, model *trust.Model, documents []corpus.Document, passages []Passage, reading *Reading) (*Weighing, error) {
	// A second claim, on which every source is neutral, draws out the trust of
	// those that take no side on the first.
	const rollCall = weighedClaim + " roll call"
	obs := trust.Observations{Claims: []corpus.Claim{{ID: weighedClaim}}, Assertions: &corpus.Assertions{}}
	for _, d := range documents {
		obs.Assertions.Add(corpus.Assertion{Source: d.Source, Claim: rollCall})
		if prior, ok := s.view.Prior(d.Source); ok && !model.Knows(d.Source) {
			obs.Priors = append(obs.Priors, prior)
		}
	}
	obs.Evidence = slices.DeleteFunc(slices.Clone(reading.Evidence), func(e corpus.Evidence) bool { return e.Stance() == corpus.Neutral })
	fit, err := model.Judge(ctx, obs)
	if err != nil {
		return nil, err
	}
	v := fit.Claims[0]
	out := &Weighing{
		Value: v.Value, Probability: v.Probability, Status: v.Status.String(), Majority: v.Majority,
		Sources: int(v.Sources), Origins: int(v.Origins), Prior: v.Prior, Passages: make([]WeighedPassage, len(passages)),
	}
	byDocument := map[string]*WeighedPassage{}
	for i, d := range documents {
		source := fit.Sources[slices.IndexFunc(fit.Sources, func(s trust.Source) bool { return s.Name == d.Source })]
		out.Passages[i] = WeighedPassage{
			ID: passages[i].ID, Source: d.Source, Known: model.Knows(d.Source), Trust: source.Trust, Low: source.Low, High: source.High,
			Stance: corpus.Neutral.String(), Neutral: 1,
		}
		byDocument[d.ID] = &out.Passages[i]
	}
	for _, e := range reading.Evidence {
		p := byDocument[e.Document]
		p.Stance, p.Scores, p.Quote, p.Contrary = e.Stance().String(), view.Scores(e.Entailment), e.Quote, e.Contrary
	}
	for i, e := range obs.Evidence {
		byDocument[e.Document].Weight = fit.EvidenceWeights[i]
	}
	for language, ids := range reading.DocumentsNotChecked {
		for _, id := range ids {
			byDocument[id].NotChecked = language
		}
	}
	return out, nil
}
