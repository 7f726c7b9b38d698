// Package evidence finds what documents say about claims.
//
// Each stage is dearer than the last and sees less: an index proposes documents
// for each claim, word overlap and the lite reader pick a few sentences from
// each, the embedder drops documents about something else, and the neural
// reader reads what is left. A document then gets one stance on the claim.
package evidence

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/stance"
)

// DefaultMaxDocuments is the most documents read for one claim, unless set.
const DefaultMaxDocuments = 200

// A Finder searches and reads documents.
type Finder struct {
	// Skimmer is a lite reader. It chooses what Reader gets to see.
	Skimmer *stance.Reader
	// Reader is needed only by Plan.Read. Lite says that it is a lite one.
	Reader *stance.Reader
	Lite   bool
	// MaxDocuments bounds the documents that the search gives to one claim.
	MaxDocuments int
	// Vectors names a GloVe-format file that gives the dense similarity in
	// place of the embedder.
	Vectors string
}

// Counts says what became of the claims and documents.
type Counts struct {
	Claims    int `json:"claims"`
	Documents int `json:"documents"`
	Sentences int `json:"sentences"`
	// ClaimsNotChecked and DocumentsNotChecked list IDs by the language that
	// kept them from being read.
	ClaimsNotChecked    map[string][]string `json:"claims_not_checked,omitempty"`
	DocumentsNotChecked map[string][]string `json:"documents_not_checked,omitempty"`
	// UnknownClaim lists the documents whose claim_id names no claim with text.
	UnknownClaim []string `json:"documents_for_unknown_claims,omitempty"`
	// Cut lists the claims that may have more documents than were read.
	Cut []string `json:"claims_cut_at_max_documents,omitempty"`
	// Candidates counts the pairs of a claim and a document that were skimmed.
	Candidates int `json:"candidates"`
	// Passages counts the sentences that the reader was given.
	Passages int `json:"passages"`
	Evidence int `json:"evidence"`
	// Copies counts the documents with evidence that repeat another's text.
	Copies int `json:"copies"`
}

// A Plan is the outcome of the stages that need no neural model.
type Plan struct {
	Counts
	finder     Finder
	library    *library
	candidates []candidate
}

// A candidate is a document that may bear on a claim.
type candidate struct {
	claim, document int32
	hinted          bool
	// cover is the most of the claim's wording that the document has in one place.
	// closeness is the embedder's view of the match or, without one, cover again.
	cover, closeness float64
	excerpts         []excerpt
}

// Plan searches and skims the documents. Their order does not matter.
func (f Finder) Plan(ctx context.Context, claims []corpus.Claim, documents []corpus.Document) (*Plan, error) {
	p := &Plan{finder: f}
	var err error
	if p.library, err = newLibrary(ctx, claims, documents, &p.Counts); err != nil {
		return nil, err
	}
	proposed, err := p.library.propose(ctx, cmp.Or(f.MaxDocuments, DefaultMaxDocuments))
	if err != nil {
		return nil, err
	}
	if p.candidates, err = p.library.skim(ctx, f.Skimmer, coverGate(f.Lite), proposed); err != nil {
		return nil, err
	}
	p.Candidates = len(p.candidates)
	p.Passages = len(p.Excerpts())
	return p, nil
}

// Excerpts returns the passages that Read would give to the reader, at most.
func (p *Plan) Excerpts() []stance.Passage {
	var passages []stance.Passage
	for _, c := range p.candidates {
		for _, e := range c.excerpts {
			passages = append(passages, e.Passage)
		}
	}
	return passages
}

// Read carries out the plan, and returns one row for each document that bears
// on a claim, sorted by claim and then by document.
func (p *Plan) Read(ctx context.Context) ([]corpus.Evidence, error) {
	if !p.finder.Lite {
		if err := p.dropStrangers(ctx); err != nil {
			return nil, err
		}
	}
	caution := p.dropBystanders()
	// The skimmer's readings stand when it is the reader.
	if p.finder.Reader == p.finder.Skimmer {
		p.Passages = len(p.Excerpts())
	} else if err := p.reread(ctx, caution); err != nil {
		return nil, err
	}

	slices.SortFunc(p.candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.claim, b.claim), cmp.Compare(a.document, b.document))
	})
	var findings []finding
	for _, c := range p.candidates {
		if f, ok := conclude(c, caution); ok {
			findings = append(findings, f)
		}
	}
	p.Evidence, p.Cut = len(findings), p.library.cut(findings)
	return p.describe(ctx, findings)
}

// ScoringTime is about how long the default models take to read the plan's
// passages in int8 on as many AVX-512 cores as this machine has cores. The
// embedder sees them all, and leaves a document about one claim.
func (p *Plan) ScoringTime() time.Duration {
	const embedding, entailing = 4 * time.Microsecond, 45 * time.Microsecond // a byte, on one core
	var all int
	longest := make([]int, len(p.library.documents))
	for _, c := range p.candidates {
		var bytes int
		for _, e := range c.excerpts {
			bytes += len(e.Claim.Text()) + len(e.Premise())
		}
		all, longest[c.document] = all+bytes, max(longest[c.document], bytes)
	}
	total := embedding * time.Duration(all)
	for _, bytes := range longest {
		total += entailing * time.Duration(bytes)
	}
	return total / time.Duration(runtime.GOMAXPROCS(0))
}
