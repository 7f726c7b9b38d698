package evidence

import (
	"cmp"
	"context"
	"math"
	"os"
	"slices"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/parallel"
	"github.com/whosays-dev/whosays/internal/search"
	"github.com/whosays-dev/whosays/internal/stance"
	"github.com/whosays-dev/whosays/internal/text"
)

// describe turns findings into evidence, with the origins and similarities that
// the truth models weigh it by.
func (p *Plan) describe(ctx context.Context, findings []finding) ([]corpus.Evidence, error) {
	origins, err := p.origins(ctx, findings)
	if err != nil {
		return nil, err
	}
	passages := make([]stance.Passage, len(findings))
	for i, f := range findings {
		passages[i] = f.deciding.Passage
	}
	similarities, err := p.finder.similarities(ctx, passages, p.library.rarity)
	if err != nil {
		return nil, err
	}
	rows := make([]corpus.Evidence, len(findings))
	for i, f := range findings {
		d := p.library.documents[f.document]
		rows[i] = corpus.Evidence{
			Claim: p.library.claims[f.claim].id, Source: d.Source, Document: d.ID,
			Quote: f.deciding.quote, Contrary: f.contrary, Origin: origins[f.document],
			Entailment: f.Entailment, Similarity: similarities[i],
		}
	}
	return rows, nil
}

// origins names each group of copies after its earliest document.
func (p *Plan) origins(ctx context.Context, findings []finding) (map[int32]string, error) {
	documents := p.library.documents
	cited := make([]int32, len(findings))
	for i, f := range findings {
		cited[i] = f.document
	}
	slices.SortFunc(cited, func(a, b int32) int {
		undated := func(d int32) bool { return documents[d].Date.IsZero() }
		if undated(a) != undated(b) {
			return -documents[a].Date.Compare(documents[b].Date)
		}
		return cmp.Or(documents[a].Date.Compare(documents[b].Date), cmp.Compare(a, b))
	})
	cited = slices.Compact(cited)
	texts := make([]string, len(cited))
	for i, d := range cited {
		texts[i] = cmp.Or(documents[d].Text, documents[d].Title)
	}
	firsts, err := text.NearDuplicates(ctx, texts)
	origins := map[int32]string{}
	for i, first := range firsts {
		if first != i {
			name := cmp.Or(documents[cited[first]].ID, documents[cited[first]].Source)
			origins[cited[i]], origins[cited[first]] = name, name
			p.Copies++
		}
	}
	return origins, err
}

// similarities measures how alike each passage and its claim are.
func (f Finder) similarities(ctx context.Context, passages []stance.Passage, rarity func(string) float64) ([]corpus.Similarity, error) {
	dense, err := f.dense(ctx, passages)
	if err != nil {
		return nil, err
	}
	// One sentence often speaks to several claims, and is analysed once.
	var uses [][]int
	place := map[[2]string]int{}
	for i, p := range passages {
		at, ok := place[[2]string{p.Context, p.Text}]
		if !ok {
			at, uses = len(uses), append(uses, nil)
			place[[2]string{p.Context, p.Text}] = at
		}
		uses[at] = append(uses[at], i)
	}
	all := make([]corpus.Similarity, len(passages))
	err = parallel.For(ctx, len(uses), func(at int) {
		premise := passages[uses[at][0]].Premise()
		terms, entities := text.Terms(premise), text.Entities(premise)
		for _, i := range uses[at] {
			claim := passages[i].Claim
			all[i] = corpus.Similarity{
				TFIDF:    tfidfCosine(text.Terms(claim.Text()), terms, rarity),
				Dense:    dense[i],
				Entities: text.EntityJaccard(claim.Entities(), entities),
				Names:    text.EntitySimilarity(claim.Entities(), entities),
			}
		}
	})
	return all, err
}

// dense gives zeros when there is neither an embedder nor a file of vectors.
func (f Finder) dense(ctx context.Context, passages []stance.Passage) ([]float64, error) {
	if f.Vectors == "" {
		return f.Reader.Closeness(ctx, passages)
	}
	file, err := os.Open(f.Vectors)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var texts []string
	for _, p := range passages {
		texts = append(texts, p.Claim.Text(), p.Premise())
	}
	sif, err := text.ReadSIF(ctx, file, f.Vectors, texts)
	if err != nil {
		return nil, err
	}
	cosines := make([]float64, len(passages))
	return cosines, parallel.For(ctx, len(passages), func(i int) {
		cosines[i] = search.Dot(sif.Vector(texts[2*i]), sif.Vector(texts[2*i+1]))
	})
}

func tfidfCosine(a, b []string, rarity func(string) float64) float64 {
	counts := map[string][2]float64{}
	for side, terms := range [][]string{a, b} {
		for _, term := range terms {
			n := counts[term]
			n[side]++
			counts[term] = n
		}
	}
	// Summed by occurrence, not over the map, so that the rounding never varies.
	var dot, aa, bb float64
	for _, term := range a {
		w := rarity(term) * rarity(term)
		dot, aa = dot+w*counts[term][1], aa+w*counts[term][0]
	}
	for _, term := range b {
		bb += rarity(term) * rarity(term) * counts[term][1]
	}
	if dot == 0 {
		return 0
	}
	return min(dot/math.Sqrt(aa*bb), 1)
}
