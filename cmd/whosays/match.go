package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/export"
	"github.com/whosays-dev/whosays/internal/ingest"
)

func matchCommand() *cobra.Command {
	var (
		read    readFlags
		model   modelFlags
		claims  string
		top     int
		explain bool
	)
	cmd := &cobra.Command{
		Use:   "match QUERIES --claims FILE",
		Short: "Find the checked claims that each post or sentence is about",
		Long: `Has this been checked before? Read a table with the columns id and text, and
print as CSV the best matches among the claims: query, claim, rank and score.

The claims are a table with claim_id and text, and the fact-check's title if you
have it. Their embeddings are cached, so only the first search is slow.

Every query has a best match, close or not: --explain says how close. A denial
matches the claim that it denies; use check to learn which side a text takes.`,
		Example: `  whosays match posts.csv --claims checked.csv
  whosays match posts.csv --claims checked.csv --top 1 --explain`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if top < 1 {
				return fmt.Errorf("--top is %d: ask for 1 match or more", top)
			}
			if err := oneStdin(args[0], claims); err != nil {
				return err
			}
			queries, err := readTexts(cmd, &read, args[0], "id|query|query_id|tweet_id|claim_id?", "text|tweet|post|query_text")
			if err != nil {
				return err
			}
			known, err := readKnownClaims(cmd, &read, claims)
			if err != nil {
				return err
			}
			if err := read.checkColumns(); err != nil {
				return err
			}
			models := model.open()
			defer models.Close()
			matcher, err := whosays.NewMatcher(cmd.Context(), models, known)
			if err != nil {
				return err
			}
			texts := make([]string, len(queries))
			for i, q := range queries {
				texts[i] = q.Text
			}
			hits, err := matcher.Match(cmd.Context(), texts, top)
			if err != nil {
				return err
			}
			if err := printHits(cmd, queries, hits, explain); err != nil {
				return err
			}
			return warnForeign(cmd, model, len(texts), func(row int) []string { return texts[row : row+1] })
		},
	}
	read.registerTexts(cmd)
	model.register(cmd)
	cmd.Flags().StringVar(&claims, "claims", "", "`FILE` of checked claims (claim_id,text and optionally title), or of fact-checks")
	cmd.Flags().IntVar(&top, "top", 5, "matches to print for each query")
	cmd.Flags().BoolVar(&explain, "explain", false, "add each match's similarity (0 to 5) and text")
	_ = cmd.MarkFlagRequired("claims")
	return cmd
}

// readTexts reads a table of texts. Where it has no ids, rows count from 1.
func readTexts(cmd *cobra.Command, read *readFlags, path, ids, text string) (all []whosays.KnownClaim, err error) {
	id, _, _ := strings.Cut(ids, "|")
	_, err = read.eachRow(cmd, path, []string{ids, text, "title|headline?"}, func(t *ingest.Table) error {
		s := whosays.KnownClaim{ID: t.Text(id), Text: t.Text("text"), Title: t.Text("title")}
		if t.Column(id) < 0 {
			s.ID = strconv.Itoa(len(all) + 1)
		} else if s.ID == "" {
			return t.Errorf("the %s is empty: give the row one, or remove it", id)
		}
		all = append(all, s)
		return nil
	})
	return all, err
}

// readKnownClaims reads a plain table, which may have titles, or else any
// file of claims that run takes.
func readKnownClaims(cmd *cobra.Command, read *readFlags, path string) ([]whosays.KnownClaim, error) {
	opt, err := read.options()
	if err != nil {
		return nil, err
	}
	rows, err := readTexts(cmd, read, path, "claim_id|id|claim?", "text|claim_text|statement")
	if err != nil && path != "-" {
		in, reports, loadErr := whosays.Load(cmd.Context(), []whosays.File{{Path: path, Kind: whosays.Claims}}, opt)
		if loadErr != nil {
			return nil, err
		}
		read.reports = append(read.reports, reports...)
		rows, err = nil, nil
		for _, c := range in.Claims {
			rows = append(rows, whosays.KnownClaim{ID: c.ID, Text: c.Text})
		}
	}
	if err != nil {
		return nil, err
	}
	var known []whosays.KnownClaim
	seen := make(map[string]whosays.KnownClaim, len(rows))
	for _, s := range rows {
		s.Text = cmp.Or(s.Text, s.Title)
		switch first, repeated := seen[s.ID]; {
		case s.Text == "":
			return nil, fmt.Errorf("%s: claim %q has no text: write it, or remove the row", path, s.ID)
		case !repeated:
			seen[s.ID], known = s, append(known, s)
		case first.Text != s.Text:
			return nil, fmt.Errorf("%s: claim %q has two texts: give each claim its own id", path, s.ID)
		}
	}
	if len(known) == 0 {
		return nil, fmt.Errorf("%s has no claims to match against", path)
	}
	return known, nil
}

func printHits(cmd *cobra.Command, queries []whosays.KnownClaim, hits [][]whosays.Hit, explain bool) error {
	columns := []export.Column{{Name: "query"}, {Name: "claim"}, {Name: "rank", Type: export.Integer}, {Name: "score", Type: export.Number, Decimals: 4}}
	if explain {
		columns = append(columns, export.Column{Name: "similarity", Type: export.Number, Decimals: 2}, export.Column{Name: "text"})
	}
	out := echo{Writer: export.NewWriter(cmd.OutOrStdout(), export.CSV, columns), terminal: isTerminal(cmd.OutOrStdout())}
	var unmatched []string
	for i, q := range queries {
		if len(hits[i]) == 0 {
			unmatched = append(unmatched, q.ID)
		}
		for _, h := range hits[i] {
			out.Text(out.shown(q.ID))
			out.Text(out.shown(h.Claim))
			out.Integer(h.Rank)
			if out.Number(h.Score); explain {
				out.Number(h.Similarity)
				out.Text(out.shown(h.Text))
			}
			out.EndRow()
		}
	}
	err := out.Close()
	if len(unmatched) > 0 {
		cmd.PrintErrf("Nothing matches %s: %s.\n", plural(len(unmatched), "row"), some(unmatched))
	}
	return err
}
