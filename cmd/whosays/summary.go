package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/report"
	"github.com/whosays-dev/whosays/trust"
)

// shown is the most rows that the summary gives to one list.
const shown = 12

// printSummary tells a person what a run read and found.
func printSummary(out io.Writer, r *whosays.Result, dir string) error {
	w := bufio.NewWriter(out)
	printFiles(w, r.Files, shown)
	printLines(w, report.Notes(r))
	if r.Reading != nil {
		if m := r.Reading.Models.Entailer; m != nil {
			fmt.Fprintf(w, "Found %s of evidence; scored %s, and %s more were cached.\n",
				plural(len(r.Reading.Evidence), "piece"), plural(m.Scored, "pair"), commas(m.Cached))
		} else {
			fmt.Fprintf(w, "Found %s of evidence with the lite reader.\n", plural(len(r.Reading.Evidence), "piece"))
		}
	}
	if n := len(r.Fit.Copies); n > 0 {
		fmt.Fprintf(w, "Found %s of sources that copy one another.\n", plural(n, "group"))
	}
	printVerdicts(w, r)
	printSources(w, r.Fit.Sources)
	if dir != "" {
		fmt.Fprintf(w, "\nResults are in %s.\n", safe(dir))
	}
	return w.Flush()
}

func printLines(w io.Writer, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(w, safe(line))
	}
}

func printFiles(w io.Writer, files []whosays.FileReport, most int) {
	for _, f := range files[:min(most, len(files))] {
		fmt.Fprintf(w, "%s: %s\n", safe(f.Path), safe(f.Summary()))
		for _, line := range f.Details() {
			fmt.Fprintln(w, " ", safe(line))
		}
	}
	if len(files) > most {
		fmt.Fprintf(w, "… and %s; --dry-run lists them all.\n", plural(len(files)-most, "more file"))
	}
}

func printVerdicts(w io.Writer, r *whosays.Result) {
	if len(r.Fit.Claims) == 0 {
		fmt.Fprintln(w, "\nThere are no claims yet.")
		return
	}
	var parts []string
	s := r.View().Summary()
	counts := map[trust.Status]int{
		trust.Decided: s.Decided, trust.Contested: s.Contested, trust.Tie: s.Tie, trust.Pinned: s.Pinned, trust.NoEvidence: s.NoEvidence,
	}
	for _, status := range []trust.Status{trust.Decided, trust.Contested, trust.Tie, trust.Pinned, trust.NoEvidence} {
		if counts[status] > 0 {
			words := map[trust.Status]string{trust.Tie: "tied", trust.NoEvidence: "without evidence"}
			parts = append(parts, commas(counts[status])+" "+cmp.Or(words[status], status.String()))
		}
	}
	fmt.Fprintf(w, "\n%s: %s.", plural(len(r.Fit.Claims), "claim"), strings.Join(parts, ", "))
	if n := r.Fit.Counts.DiffersFromMajority; n > 0 {
		fmt.Fprintf(w, " Against the plain majority (*): %s.", commas(n))
	}
	fmt.Fprint(w, "\n\n")

	// Surprises come first, and then the claims that most sources spoke on.
	leading := top(r.Fit.Claims, shown, func(a, b *trust.Verdict) bool {
		if a.Differs() != b.Differs() {
			return a.Differs()
		}
		return a.Sources > b.Sources
	})
	t := newTable(w)
	fmt.Fprintln(t, "  Verdict\tSure\tSources\tClaim")
	for _, v := range leading {
		verdict, sure, sources := shorten(safe(v.Value), 24), report.Percent(v.Probability), commas(v.Sources)
		switch v.Status {
		case trust.NoEvidence:
			verdict, sure = "no evidence", ""
		case trust.Tie:
			verdict, sure = "tie", ""
		case trust.Pinned:
			sure = "known"
		}
		if v.Differs() {
			verdict += " *"
		}
		if v.Origins < v.Sources {
			sources += fmt.Sprintf(" (%s)", plural(v.Origins, "origin"))
		}
		claim := v.Claim
		if i := slices.IndexFunc(r.Inputs.Claims, func(c corpus.Claim) bool { return c.ID == v.Claim }); i >= 0 {
			claim = cmp.Or(r.Inputs.Claims[i].Text, claim)
		}
		claim = shorten(safe(claim), 76)
		if v.AgainstAll {
			claim += " (against every source)"
		}
		fmt.Fprintf(t, "  %s\t%s\t%s\t%s\n", verdict, sure, sources, claim)
	}
	t.Flush()
	if more := len(r.Fit.Claims) - len(leading); more > 0 {
		fmt.Fprintf(w, "  … and %s more\n", commas(more))
	}
}

// printSources shows the sources most surely above and below the rest.
func printSources(w io.Writer, sources []trust.Source) {
	if len(sources) == 0 {
		return
	}
	chosen := top(sources, shown/2, func(a, b *trust.Source) bool { return a.Low > b.Low })
	for _, s := range top(sources, shown, func(a, b *trust.Source) bool { return a.High < b.High }) {
		if len(chosen) < shown && !slices.Contains(chosen, s) {
			chosen = append(chosen, s)
		}
	}
	slices.SortStableFunc(chosen, func(a, b *trust.Source) int { return cmp.Compare(b.Trust, a.Trust) })

	fmt.Fprintf(w, "\n%s", plural(len(sources), "source"))
	if len(sources) > shown {
		fmt.Fprint(w, ", the most and least trusted")
	}
	fmt.Fprint(w, ". Trust is agreement with these verdicts, not honesty.\n\n")
	t := newTable(w)
	fmt.Fprintln(t, "  Trust\t90% interval\tClaims\tSource")
	for _, s := range chosen {
		name := shorten(safe(s.Name), 60)
		if len(s.Flags) > 0 {
			name += fmt.Sprintf(" %v", s.Flags)
		}
		fmt.Fprintf(t, "  %.2f\t%.2f to %.2f\t%s\t%s\n", s.Trust, s.Low, s.High, commas(s.Claims), name)
	}
	t.Flush()
}

// top returns the n first of all by before, in one pass. Equals keep their order.
func top[T any](all []T, n int, before func(a, b *T) bool) []*T {
	var kept []*T
	for i := range all {
		at := len(kept)
		for at > 0 && before(&all[i], kept[at-1]) {
			at--
		}
		if at < n {
			kept = slices.Insert(kept[:min(len(kept), n-1)], at, &all[i])
		}
	}
	return kept
}
