package trust

import (
	"context"
	"math"
	"slices"
)

// tieMargin is the gap between two probabilities, or two counts of votes, that
// rounding alone can explain.
const tieMargin = 1e-6

// conclude turns a method's estimate into the result.
func conclude(ctx context.Context, t *table, e *estimate, opt Options) (*Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	res := &Result{
		Options:          opt,
		Claims:           make([]Verdict, len(t.claims)),
		AssertionWeights: make([]float32, t.counts.Assertions),
		EvidenceWeights:  make([]float64, t.counts.Evidence),
		Counts:           t.counts,
		Convergence:      e.convergence,
		Copies:           e.copies,
		Model:            e.model,
	}
	groups := t.groupOutcomes(e.score)
	p := e.score
	for _, members := range t.groups {
		t.settleGroup(p, p, members)
	}
	t.sweep(ctx, t.shards(0), func(_, from, to int) {
		j := judge{table: t, estimate: e, result: res, groups: groups, explain: e.explainer()}
		for c := from; c < to; c++ {
			res.Claims[c] = j.verdict(c, slots(t, p, c))
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	jobs := []func(){
		func() { res.Sources = describeSources(t, e, p) },
		func() { res.Review = rankReview(t, e, res.Claims) },
	}
	each(ctx, len(jobs), func(i int) { jobs[i]() })
	for i := range res.Claims {
		v := &res.Claims[i]
		if v.Differs() {
			res.Counts.DiffersFromMajority++
		}
		if v.AgainstAll {
			res.Counts.AgainstAll++
		}
	}
	// The result outlives the rows and the input, and needs only the slots.
	layout := &table{vocabulary: t.vocabulary, firstSlot: t.firstSlot, labels: t.labels, spelling: t.spelling, yesNo: t.yesNo}
	res.distribution = func(claim int, yield func(string, float64) bool) {
		for k, q := range slots(layout, p, claim) {
			if name := layout.name(claim, k); name != "" && res.Claims[claim].Status != NoEvidence && !yield(name, q) {
				return
			}
		}
	}
	return res, ctx.Err()
}

// An outcome is how a claim fared against the rest of its group.
type outcome struct {
	heard        bool    // some member has a row or a gold answer
	leads        bool    // no member is more probable
	majority     int     // its side in the plain vote, or neither
	logOdds      float64 // from its own rows
	logOddsShift float64 // what the other members add to its log odds
}

// groupOutcomes returns the outcome of each claim that is in a group.
func (t *table) groupOutcomes(score []float64) map[int]outcome {
	outcomes := map[int]outcome{}
	for _, members := range t.groups {
		odds, votes := make([]float64, len(members)), make([]float64, len(members))
		heard := false
		for i, c := range members {
			s := slots(t, score, int(c))
			if odds[i] = s[yes] - s[no]; t.pinned[c] == no {
				odds[i] = -math.MaxFloat32
			}
			for v := range t.ballots(int(c), true) {
				votes[i] += v.share * (v.b - v.rest)
			}
			heard = heard || len(t.rowsOf(int(c))) > 0 || t.pinned[c] != neither
		}
		first, _ := topTwo(odds)
		popular, next := topTwo(votes)
		// Sums of the members before and after each one give the sum of the others.
		after := slices.Repeat([]float64{-math.MaxFloat32}, len(members)+1)
		for i := len(members) - 1; i >= 0; i-- {
			after[i] = logAdd(after[i+1], odds[i])
		}
		before := -math.MaxFloat32
		for i, c := range members {
			o := outcome{heard: heard, leads: odds[first]-odds[i] < tieMargin, majority: no}
			o.logOdds = slots(t, score, int(c))[yes] - slots(t, score, int(c))[no]
			if others := logAdd(before, after[i+1]); others > -math.MaxFloat32 {
				o.logOddsShift = -others
			}
			before = logAdd(before, odds[i])
			if votes[popular]-votes[i] < tieMargin {
				if o.majority = yes; votes[popular]-votes[next] < tieMargin {
					o.majority = neither
				}
			}
			outcomes[int(c)] = o
		}
	}
	return outcomes
}

// logAdd returns log(exp(a) + exp(b)).
func logAdd(a, b float64) float64 { return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b))) }

// topTwo returns the places of the largest and the next largest of two or more values.
func topTwo(values []float64) (first, second int) {
	first, second = 0, 1
	if values[1] > values[0] {
		first, second = 1, 0
	}
	for k := 2; k < len(values); k++ {
		switch {
		case values[k] > values[first]:
			first, second = k, first
		case values[k] > values[second]:
			second = k
		}
	}
	return first, second
}

// A judge writes the verdicts of a run of claims.
type judge struct {
	*table
	estimate       *estimate
	result         *Result
	groups         map[int]outcome
	explain        explainer
	score, scratch []float64
}

func (j *judge) zeros(n int) []float64 {
	j.scratch = resize(j.scratch, n)
	clear(j.scratch)
	return j.scratch
}

// verdict judges a claim, and turns its scores in p into its posterior. That of
// a claim in a group is there already.
func (j *judge) verdict(claim int, p []float64) Verdict {
	j.score = append(j.score[:0], p...)
	if j.groupOf(claim) == nil {
		softmax(p, p, j.pinned[claim])
	}
	rows := j.rowsOf(claim)
	v := Verdict{Claim: j.claims[claim], Sources: countSources(rows), YesNo: j.yesNo[claim]}
	lead, rival := topTwo(p)
	if j.pinned[claim] != neither && j.groupOf(claim) == nil {
		if rival, _ = topTwo(j.score); rival == lead {
			_, rival = topTwo(j.score)
		}
	}
	if j.name(claim, lead) == "" {
		lead, rival = rival, lead
	}
	tied := math.Abs(p[lead]-p[rival]) < tieMargin
	heard := len(rows) > 0 || j.pinned[claim] != neither
	majority, votesForLead := j.plainVote(claim, len(p), lead)
	var shift float64
	var favourite bool // of its group, and yet more likely false than true
	if j.groupOf(claim) != nil {
		o := j.groups[claim]
		heard, majority, shift, favourite = o.heard, o.majority, o.logOddsShift, o.leads && lead == no
		j.score[no], j.score[yes] = 0, o.logOdds
		// In a group, support for a loser is no sign that the sources were overruled.
		votesForLead = 1
	}
	switch {
	case j.gold != nil && j.gold[claim]:
		v.Status = Pinned
	case !heard:
		return v
	case tied:
		v.Status = Tie
	case favourite, p[lead] < UnopposedAt, p[lead] < DecidedAt && slices.ContainsFunc(rows, func(r row) bool { return r.takesSide() && int(r.choice) != lead }):
		v.Status = Contested
	default:
		v.Status = Decided
	}
	v.Value, v.Rival, v.Probability = j.name(claim, lead), j.name(claim, rival), p[lead]
	if majority != neither {
		v.Majority = j.name(claim, majority)
	}
	v.AgainstAll = votesForLead == 0 && v.Status != Tie && slices.ContainsFunc(rows, row.takesSide)
	v.Origins = j.origins(claim, v.Sources)
	if j.yesNo[claim] {
		lead, rival = yes, no
	}
	v.Prior = j.weigh(claim, lead, rival)
	if !j.estimate.counted {
		v.Prior += shift
	}
	return v
}

func countSources(rows []row) (n int32) {
	for i, r := range rows {
		if i == 0 || r.source != rows[i-1].source {
			n++
		}
	}
	return n
}

// plainVote returns the slot with the most votes, or neither, and the votes for lead.
func (j *judge) plainVote(claim, slotCount, lead int) (majority int, votesForLead float64) {
	votes := j.zeros(slotCount)
	for i, to := j.span(claim); i < to; i++ {
		if choice := j.rows[i].choice; choice != neither {
			votes[choice] += j.share(i)
		}
	}
	first, second := topTwo(votes)
	if votes[first]-votes[second] < tieMargin {
		first = neither
	}
	return first, votes[lead]
}

// weigh records the weights of the claim's rows, and returns its prior.
func (j *judge) weigh(claim, a, b int) float64 {
	rows := j.rowsOf(claim)
	weights := j.zeros(len(rows))
	prior := j.explain(claim, a, b, j.score[a]-j.score[b], weights)
	for i, r := range rows {
		if e := int(r.input) - j.counts.Assertions; e >= 0 {
			j.result.EvidenceWeights[e] = weights[i]
		} else {
			j.result.AssertionWeights[r.input] = float32(weights[i])
		}
	}
	return prior
}

// origins counts the claim's sources, taking as one those that share a text or
// belong to one group of copies.
func (j *judge) origins(claim int, sources int32) int32 {
	clique := j.estimate.clique
	if j.counts.Evidence == 0 && clique == nil {
		return sources
	}
	type link struct {
		origin string
		clique int32
	}
	rows := j.rowsOf(claim)
	var sets disjointSets
	var seen map[link]int
	join := func(l link, i int) {
		if seen == nil {
			seen, sets = map[link]int{}, newDisjointSets(len(rows))
		}
		if first, ok := seen[l]; !ok {
			seen[l] = i
		} else if sets.join(first, i) {
			sources--
		}
	}
	first := 0 // the first row of the current source
	for i, r := range rows {
		if r.source != rows[first].source {
			first = i
		}
		if e := j.evidence(r); e != nil && e.Origin != "" {
			join(link{origin: e.Origin}, first)
		}
		if clique != nil && clique[r.source] != 0 {
			join(link{clique: clique[r.source]}, first)
		}
	}
	return sources
}
