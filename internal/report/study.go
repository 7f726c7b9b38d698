package report

import (
	"io"

	"github.com/whosays-dev/whosays/internal/export"
	"github.com/whosays-dev/whosays/internal/study/writeup"
	"github.com/whosays-dev/whosays/study"
)

// A StudySection is one topic of an analysis, with its verdict as a badge.
type StudySection struct {
	writeup.Section
	Badge Badge
}

// StudySections returns what the template "analysis" shows.
func StudySections(a *study.Analysis) []StudySection {
	badges := map[string]Badge{
		study.Supported: {yes, "Supported"}, study.NotSupported: {no, "Not supported"}, study.Untestable: {none, "Untestable"},
	}
	var sections []StudySection
	for _, s := range writeup.Sections(a) {
		sections = append(sections, StudySection{s, badges[s.Verdict]})
	}
	return sections
}

// Study writes an analysis of ratings, with its plots, as one page.
func Study(w io.Writer, a *study.Analysis) error {
	return writeAlone(w, "study.html", "Analysis of ratings", StudySections(a))
}

// RaterLinks writes the links that work as CSV, which a mail merge can take.
// The server is at origin, such as https://study.example.org.
func RaterLinks(out io.Writer, origin string, raters []study.Rater) error {
	w := export.NewWriter(out, export.CSV, export.TextColumns("rater", "link"))
	for _, r := range raters {
		if r.Path() != "" {
			w.Text(r.Name)
			w.Text(origin + r.Path())
			w.EndRow()
		}
	}
	return w.Close()
}
