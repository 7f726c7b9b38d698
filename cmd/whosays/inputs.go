package main

import (
	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays/internal/ingest"
)

// readFlags settle what a table leaves open, for every command that reads one.
type readFlags struct {
	opt      ingest.Options
	columns  []string
	verdicts []string
	reports  []ingest.Report // of the files read so far
}

// registerTexts adds the flags for a table of texts.
func (r *readFlags) registerTexts(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringArrayVar(&r.columns, "column", nil, "map a column, as `standard=yours`: source=annotator (repeatable; date= ignores that column)")
	f.StringVar(&r.opt.Encoding, "encoding", "", "`name` of the encoding of text that is not UTF-8, such as windows-1252")
	f.StringVar(&r.opt.Separator, "separator", "", "`character` between cells, or tab (default: as the file shows)")
	f.StringVar(&r.opt.Sheet, "sheet", "", "`name` of the workbook's sheet (default: the first with the right columns)")
}

// registerRatings adds those and the flags for a table of ratings.
func (r *readFlags) registerRatings(cmd *cobra.Command) {
	r.registerTexts(cmd)
	f := cmd.Flags()
	f.StringVar(&r.opt.Decimal, "decimal", "", "decimal `mark`, where the file does not show it: point or comma")
	f.StringVar(&r.opt.Scale, "scale", "", "`range` of ratings, trust or confidence, worst to best, such as 0-100")
	f.StringSliceVar(&r.opt.Missing, "missing", nil, "`words` that mean no value (default NA, N/A, NaN, null and the like; '' for none)")
}

// register adds the flags for every kind of input.
func (r *readFlags) register(cmd *cobra.Command) {
	r.registerRatings(cmd)
	f := cmd.Flags()
	f.StringVar(&r.opt.DateOrder, "date-order", "", "`order` of dates such as 03/04/2024: day-first or month-first")
	f.StringVar(&r.opt.Wide, "wide", "", "assertions are a wide table whose `rows` are claims or sources")
	f.BoolVar(&r.opt.NoHeader, "no-header", false, "the first row of a table of assertions is data")
	f.StringArrayVar(&r.verdicts, "verdict", nil, "map a fact-checker's rating, as `words=verdict`: true, false or mixed (repeatable)")
}

// checkColumns returns an error for a --column that fits none of the files read.
func (r *readFlags) checkColumns() error {
	opt, err := r.options()
	if err != nil {
		return err
	}
	return opt.CheckUsed(r.reports)
}

func (r *readFlags) options() (ingest.Options, error) {
	return r.opt.WithMappings(r.columns, r.verdicts)
}

// inputFlags name the files of a run by their kind.
type inputFlags struct {
	named []*namedFiles
}

type namedFiles struct {
	kind  ingest.Kind
	usage string
	paths []string
}

func (in *inputFlags) register(cmd *cobra.Command) {
	in.named = []*namedFiles{
		{kind: ingest.Claims, usage: "`file` of claims (claim_id,text), or of past fact-checks"},
		{kind: ingest.Documents, usage: "`path` of documents: a table (source or url, text), a folder of pages, WARC or a feed"},
		{kind: ingest.Assertions, usage: "`file` of assertions (source,claim,value or source,claim_id,stance), or a labelling tool's export"},
		{kind: ingest.Evidence, usage: "`file` of another model's scores (source,claim_id,supports,refutes,neutral)"},
		{kind: ingest.Gold, usage: "`file` of known answers (claim,value or claim_id,truth)"},
		{kind: ingest.Priors, usage: "`file` of what you already believe of sources (source,trust)"},
	}
	for _, n := range in.named {
		cmd.Flags().StringArrayVar(&n.paths, string(n.kind), nil, n.usage)
	}
}

// files returns the flags' files, and then the bare paths.
func (in *inputFlags) files(paths []string) []ingest.File {
	var files []ingest.File
	for _, n := range append(in.named, &namedFiles{paths: paths}) {
		for _, path := range n.paths {
			files = append(files, ingest.File{Path: path, Kind: n.kind})
		}
	}
	return files
}
