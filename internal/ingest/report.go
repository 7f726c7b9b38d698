package ingest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxExamples bounds the places that a Skip names.
const maxExamples = 20

// A Report says how one file, or the pages of one folder, were read.
type Report struct {
	Path string `json:"path"`
	// Kind is what the file was taken for, and is empty if it was not used.
	Kind   Kind   `json:"kind,omitempty"`
	Format string `json:"format,omitempty"`
	// Rows counts what was kept: claims, documents, assertions and so on.
	Rows int `json:"rows"`
	// Columns gives the file's name for each standard column that it has.
	Columns map[string]string `json:"columns,omitempty"`
	Skipped []Skip            `json:"skipped,omitempty"`
	Notes   []string          `json:"notes,omitempty"`

	mapped []string // the names in Options.Columns that matched
}

// A Skip counts what was passed over for one reason.
type Skip struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	// Examples are the first few lines, files or words concerned.
	Examples []string `json:"examples,omitempty"`
}

// SkippedCount returns the number of things skipped, for all reasons.
func (r Report) SkippedCount() (n int) {
	for _, s := range r.Skipped {
		n += s.Count
	}
	return n
}

// Summary says in one line, without the path, what the file was taken for.
func (r Report) Summary() string {
	if r.Kind == "" && r.Format == "folder" {
		return "a folder" // whose tables have reports of their own
	} else if r.Kind == "" {
		return "not used"
	}
	what := string(r.Kind)
	switch r.Kind {
	case Gold:
		what = "known answers"
	case Evidence:
		what = "evidence rows"
	}
	if r.Rows == 1 {
		what = strings.TrimSuffix(what, "s")
	}
	line := fmt.Sprintf("%d %s (%s)", r.Rows, what, r.Format)
	if n := r.SkippedCount(); n > 0 {
		line += fmt.Sprintf(", %d skipped", n)
	}
	return line
}

// Details returns a line for each reason to skip, and then the notes. They
// quote the user's text, which a terminal must be guarded against.
func (r Report) Details() []string {
	var lines []string
	for _, s := range r.Skipped {
		line := fmt.Sprintf("skipped %d: %s", s.Count, s.Reason)
		if len(s.Examples) > 0 {
			line += " (" + list(s.Examples, 5) + ")"
		}
		lines = append(lines, line)
	}
	return append(lines, r.Notes...)
}

// count adds one to the Skip for reason, and returns it if it has room for an
// example.
func (r *Report) count(reason string) *Skip {
	i := slices.IndexFunc(r.Skipped, func(s Skip) bool { return s.Reason == reason })
	if i < 0 {
		i, r.Skipped = len(r.Skipped), append(r.Skipped, Skip{Reason: reason})
	}
	if r.Skipped[i].Count++; len(r.Skipped[i].Examples) < maxExamples {
		return &r.Skipped[i]
	}
	return nil
}

func (r *Report) skip(reason, example string) {
	if s := r.count(reason); s != nil && example != "" && !slices.Contains(s.Examples, example) {
		s.Examples = append(s.Examples, strings.Clone(example))
	}
}

func (r *Report) skipLine(reason string, line int) {
	if s := r.count(reason); s != nil {
		s.Examples = append(s.Examples, "line "+strconv.Itoa(line))
	}
}

func (r *Report) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

// list joins the first n items.
func list(items []string, n int) string {
	if len(items) > n {
		return strings.Join(items[:n], ", ") + ", ..."
	}
	return strings.Join(items, ", ")
}

// quote shows a cell in a message.
func quote(s string) string {
	if short := fmt.Sprintf("%.60s", s); short != s {
		s = short + "..."
	}
	return strconv.Quote(s)
}
