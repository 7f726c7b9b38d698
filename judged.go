package whosays

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/ingest"
	"github.com/whosays-dev/whosays/trust"
)

// JudgedClaims returns the yes/no claims of a run that have a text, for a Checker.
func (r *Result) JudgedClaims() []JudgedClaim {
	var claims []JudgedClaim
	texts := r.claimTexts()
	for _, v := range r.Fit.Claims {
		c := JudgedClaim{ID: v.Claim, Text: texts[v.Claim], Status: v.Status.String(), Sources: int(v.Sources)}
		if c.judge(v.Value, v.Probability) {
			claims = append(claims, c)
		}
	}
	heard := newHearing(claims)
	if len(heard) == 0 {
		return claims
	}
	for _, e := range r.Evidence {
		heard.add(e.Claim, e.Stance().String())
	}
	for row := range r.Inputs.Assertions.Len() {
		a := r.Inputs.Assertions.At(row)
		heard.add(a.Claim, cmp.Or(a.Value, a.Stance.String()))
	}
	heard.tell(claims)
	return claims
}

// sides counts the statements on a claim.
type sides struct{ supports, refutes, all int }

func (c *JudgedClaim) unsettled() bool {
	return c.Status == trust.Contested.String() || c.Status == trust.Tie.String()
}

func (c *JudgedClaim) hear(s sides) {
	// A fact-checker who takes no side has found a claim mixed, and so disputes it.
	mixed := ingest.IsFactCheck(c.ID) && s.supports+s.refutes < c.Sources
	c.Unopposed = c.unsettled() && min(s.supports, s.refutes) == 0 && !mixed
}

// A hearing counts the statements on the unsettled claims.
type hearing map[string]*sides

func newHearing(claims []JudgedClaim) hearing {
	h := hearing{}
	for _, c := range claims {
		if c.unsettled() {
			h[c.ID] = new(sides)
		}
	}
	return h
}

// add takes a stance, or a value such as "true".
func (h hearing) add(claim, says string) {
	s := h[claim]
	if s == nil {
		return
	}
	s.all++
	stance, _ := ingest.ParseStance(says)
	switch truth, isValue := ingest.ParseTruth(says); {
	case stance == corpus.Supports, isValue && truth:
		s.supports++
	case stance == corpus.Refutes, isValue:
		s.refutes++
	}
}

func (h hearing) tell(claims []JudgedClaim) {
	for i, c := range claims {
		// Some methods save no table of assertions, and a source unheard may object.
		if s := h[c.ID]; s != nil && (s.all >= c.Sources || c.Sources == 1) {
			claims[i].hear(*s)
		}
	}
}

// read adds the rows of a result table, if the run wrote it.
func (h hearing) read(ctx context.Context, path, column string) error {
	if _, err := os.Stat(path); len(h) == 0 || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	t, err := ingest.OpenTable(ctx, File{Path: path}, LoadOptions{}, "claim", column)
	if err != nil {
		return err
	}
	defer t.Close()
	for t.Next() {
		h.add(t.Text("claim"), t.Text(column))
	}
	return t.Err()
}

// judge fills in Truth from the leading value, and reports whether c is a
// sentence that is true or false.
func (c *JudgedClaim) judge(value string, probability float64) bool {
	if c.Text == "" && strings.Contains(c.ID, " ") {
		c.Text = c.ID // a table of assertions can spell its claims out
	}
	switch strings.ToLower(value) {
	case corpus.True:
		c.Truth = probability
	case corpus.False:
		c.Truth = 1 - probability
	case "":
		c.Truth, c.Status = 0.5, trust.NoEvidence.String()
	default:
		return false
	}
	return c.Text != ""
}

// LoadJudgedClaims reads the JudgedClaims of the results that [Result.Save] wrote
// to dir. It counts the other claims: those with no text, or with other values.
func LoadJudgedClaims(ctx context.Context, dir string) (claims []JudgedClaim, others int, err error) {
	path, err := claimsTable(dir)
	if err != nil {
		return nil, 0, err
	}
	t, err := ingest.OpenTable(ctx, File{Path: path}, LoadOptions{}, "claim", "value", "probability", "status", "sources", "text?")
	if err != nil {
		return nil, 0, err
	}
	defer t.Close()
	for t.Next() {
		c := JudgedClaim{ID: strings.Clone(t.Text("claim")), Text: strings.Clone(t.Text("text")), Status: strings.Clone(t.Text("status")), Sources: int(t.Number("sources"))}
		var probability float64
		if t.Text("value") != "" {
			if probability = t.Number("probability"); probability < 0 || probability > 1 {
				return nil, 0, t.Errorf("the probability is %v: give one from 0 to 1", probability)
			}
		}
		if c.judge(t.Text("value"), probability) {
			claims = append(claims, c)
		} else {
			others++
		}
	}
	heard := newHearing(claims)
	beside := func(name string) string { return filepath.Join(filepath.Dir(path), name+filepath.Ext(path)) }
	err = cmp.Or(t.Err(), heard.read(ctx, beside("evidence"), "stance"), heard.read(ctx, beside("weights"), "value"))
	heard.tell(claims)
	return claims, others, err
}

func claimsTable(dir string) (string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return dir, nil //nolint:nilerr // the table's reader words the error
	}
	for _, ext := range []string{"csv", "jsonl", "parquet", "xlsx"} {
		path := filepath.Join(dir, "claims."+ext)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fault.Invalid.Errorf("%s has no claims.csv: give a folder that whosays run --out wrote", dir)
}
