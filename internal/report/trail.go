package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/trust"
	"github.com/whosays-dev/whosays/view"
)

// A Trail is a claim laid out for the "verdict" and "voices" templates.
type Trail struct {
	*view.ClaimDetail
	Voices []Voice
	// Sums close the list, so that the pulls shown add up to the verdict.
	Sums  []Sum
	Dated bool
	// Corrections are those in force on the claim, for a page that cannot link to the log.
	Corrections []whosays.LogEntry
}

// A Voice is an origin. Statements that repeat the side of one before them are
// folded away.
type Voice struct {
	Claim         *view.ClaimDetail
	Index         int // among all the claim's origins
	Date          time.Time
	Shown, Folded []Said
	More          int    // statements left out
	Echo          string // describes those folded and left out
	Pull          Bar
	// Backfires is set when the origin pulls against the side that it takes.
	Backfires bool
}

// A Said is a statement, cut to size. Its URL is safe to follow, or empty.
type Said struct {
	view.Statement
	Claim  *view.ClaimDetail
	Side   Badge
	Unsure bool   // the model's stance is little better than a guess
	Aside  string // its date, where the origin's does not stand for it
}

// A Sum is a pull that belongs to no single origin.
type Sum struct {
	Name, Note string
	Pull       Bar
}

// A Bar is a stretch of an SVG figure's width.
type Bar struct {
	Badge
	X, Width string
}

// TrailLimits bound the size of a trail.
type TrailLimits struct {
	Statements int // of one origin
	Quote      int // characters
}

// NewTrail lays out the origins in d.Said.
func NewTrail(d *view.ClaimDetail, limits TrailLimits) *Trail {
	t := &Trail{ClaimDetail: d}
	others := d.Total - d.Prior
	reach := 1.0 // the weight that fills half the bar
	for _, o := range d.Said.Items {
		others -= o.Weight
		reach = max(reach, math.Abs(o.Weight))
	}
	for i, o := range d.Said.Items {
		voice := newVoice(d, d.Said.Offset+i, o, limits)
		voice.Pull = pull(o.Weight, reach)
		if d.YesNo && len(voice.Shown) == 1 {
			says, pulls := voice.Shown[0].Side.Tone, voice.Pull.Tone
			voice.Backfires = says != none && pulls != none && says != pulls && !voice.Shown[0].Unsure
		}
		t.Voices, t.Dated = append(t.Voices, voice), t.Dated || !o.Date.IsZero()
	}
	if n := d.Said.Total - len(d.Said.Items); n > 0 {
		t.Sums = append(t.Sums, Sum{Count(n, "other origin"), "not shown here", pull(others, reach)})
	}
	if math.Abs(d.Prior) >= leastPull {
		note := "apart from these statements"
		if len(d.Siblings) > 0 {
			note = "with what is said of its rival claims"
		}
		t.Sums = append(t.Sums, Sum{"Starting point", note, pull(d.Prior, reach)})
	}
	t.Sums = append(t.Sums, Sum{"Total", t.measure(), pull(d.Total, reach)})
	return t
}

// sure is the probability from which a stance is shown without a caution.
const sure = 0.6

func newVoice(d *view.ClaimDetail, index int, o view.Origin, limits TrailLimits) Voice {
	v := Voice{Claim: d, Index: index, Date: o.Date}
	for i, s := range o.Statements {
		words := side(s)
		// Each side, and each correction, is shown at least once.
		repeat := slices.ContainsFunc(v.Shown, func(shown Said) bool {
			return shown.Side == words && (s.Correction == 0 || s.Correction == shown.Correction)
		})
		if len(v.Shown)+len(v.Folded) >= limits.Statements && (repeat || len(v.Shown) > limits.Statements+1) {
			v.More++
			continue
		}
		said := Said{Statement: s, Claim: d, Side: words}
		said.Quote, said.Contrary = Clip(limits.Quote, s.Quote), Clip(limits.Quote, s.Contrary)
		said.URL, said.Title = link(s.URL), Clip(160, cmp.Or(s.Title, s.URL))
		said.Unsure = s.Kind == view.KindEvidence && max(s.Scores.Supports, s.Scores.Refutes, s.Scores.Neutral) < sure
		if i > 0 && day(s.Date) != day(o.Date) {
			said.Aside = day(s.Date)
		}
		if repeat {
			v.Folded = append(v.Folded, said)
		} else {
			v.Shown = append(v.Shown, said)
		}
	}
	v.Echo = Count(len(v.Folded)+v.More, "more statement") + " from this source"
	if o.Sources > 1 {
		v.Echo = "Repeated by " + Count(o.Sources-1, "other source") + ", all counted as one origin"
	}
	return v
}

// leastPull is the least weight that does not round to zero.
const leastPull = 0.05

// pull draws a weight from the middle of a bar, a negative one to the left. A
// sum that does not fit gets no bar, since a cut one would mislead.
func pull(weight, reach float64) Bar {
	width := math.Abs(weight) / reach / 2
	if width > 0.5 {
		width = 0
	}
	size := strconv.FormatFloat(math.Abs(weight), 'f', 1, 64)
	switch {
	case weight >= leastPull:
		return Bar{Badge{yes, "+" + size}, place(0.5), place(width)}
	case weight <= -leastPull:
		return Bar{Badge{no, "−" + size}, place(0.5 - width), place(width)}
	}
	return Bar{Badge{none, "0.0"}, place(0.5), place(0)}
}

// measure says what the total is a total of.
func (t *Trail) measure() string {
	note := "in " + t.Unit
	if !t.YesNo && t.Toward != "" {
		note += ", for " + t.quoted(t.Toward)
		if t.Away != "" {
			note += " against " + t.quoted(t.Away)
		}
	}
	if t.Status == trust.Pinned.String() {
		note += ", apart from the pin"
	}
	return note
}

// Account says in a sentence or two how the verdict came about.
func (t *Trail) Account() string {
	spoke := Count(t.Sources, "source") + " spoke"
	if t.Origins < t.Sources {
		spoke += ", from " + Count(t.Origins, "independent origin")
	}
	majority := t.quoted(t.Majority)
	switch {
	case t.Status == trust.NoEvidence.String() && t.Sources > 0:
		return spoke + ", but none said anything that could be weighed."
	case t.Status == trust.NoEvidence.String() && t.NotChecked != "":
		return "The documents were not searched for this claim: its language is " + t.NotChecked + ", and the model reads only English."
	case t.Status == trust.NoEvidence.String():
		return "No source says anything about this claim. That makes it neither true nor false."
	case t.Status == trust.Pinned.String() && t.Differs:
		return "A person settled this. The majority of sources says " + majority + "."
	case t.Status == trust.Pinned.String():
		return "A person settled this, and the sources are judged against it."
	case t.Status == trust.Tie.String():
		return fmt.Sprintf("%s. They leave %s and %s level.", spoke, t.quoted(t.Value), t.quoted(t.Rival))
	case len(t.Siblings) > 0:
		return spoke + ". " + t.standing()
	case t.AgainstAll:
		return spoke + ". Every one that took a side says otherwise, so check this by hand."
	case t.Differs:
		return spoke + ". The majority says " + majority + ", and is outweighed."
	case t.Supports+t.Refutes == 0:
		return spoke + ", and none took a side."
	case t.Majority == "":
		return spoke + ". A plain vote is tied."
	}
	return spoke + ". The majority agrees."
}

// standing places a claim among the rivals in its group, whose statements bear
// on its verdict as much as its own do.
func (t *Trail) standing() string {
	switch best := t.Siblings[0]; {
	case t.Value == corpus.True:
		return "It is likelier than all its rival claims together."
	case best.Value == corpus.True && best.Status == trust.Pinned.String():
		return "A person settled that a rival claim is true."
	case best.Value == corpus.True || best.Probability < t.Probability-1e-6:
		return "A rival claim is likelier, and only one can be true."
	}
	return "No rival claim is likelier, but together they outweigh it."
}

func (t *Trail) quoted(value string) string {
	if t.YesNo {
		return value
	}
	return "“" + Clip(maxValue, value) + "”"
}

// A Scale is a bar split between the sides, with a label for each.
type Scale struct {
	Title  string
	Parts  []Bar
	Labels []string
}

// Scales sets the head count above the weighed probabilities. As in a pull, the
// side against lies to the left.
func (t *Trail) Scales() []Scale {
	if t.Supports+t.Refutes+t.Neutral == 0 || t.Value == "" {
		return nil
	}
	toward, away, p := "true", "false", t.Probability
	against, backing := "against", "for"
	switch {
	case !t.YesNo:
		toward, away = t.quoted(Clip(24, t.Value)), "others"
		against, backing = "for "+away, "for "+toward
	case t.Value == corpus.False:
		p = 1 - p
	}
	heads := Scale{"Counting statements", split(float64(t.Refutes), float64(t.Neutral), float64(t.Supports)),
		[]string{Number(t.Refutes) + " " + against, Number(t.Supports) + " " + backing}}
	if t.Neutral > 0 {
		heads.Labels = slices.Insert(heads.Labels, 1, Number(t.Neutral)+" on no side")
	}
	if t.Status == trust.Pinned.String() {
		return []Scale{heads}
	}
	p = min(max(p, 0.001), 0.999)
	title := "Weighing sources"
	if t.Unit == "votes" {
		title = "Share of the vote"
	}
	return []Scale{heads, {title, split(1-p, 0, p), []string{Percent(1-p) + " " + away, Percent(p) + " " + toward}}}
}

func split(against, neutral, backing float64) []Bar {
	var parts []Bar
	x, total := 0.0, against+neutral+backing
	for i, amount := range [...]float64{against, neutral, backing} {
		if amount > 0 {
			parts = append(parts, Bar{Badge{Tone: [...]string{no, none, yes}[i]}, place(x / total), place(amount / total)})
			x += amount
		}
	}
	return parts
}
