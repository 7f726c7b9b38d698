package ingest

import (
	"slices"
	"strings"

	"github.com/whosays-dev/whosays/internal/ingest/cell"
)

// Columns are asked for as "name|other|other", with a final "?" if optional.
// Names are compared by cell.Key, and an earlier one is preferred.
const (
	raterNames = "worker|worker_id|annotator|annotator_id|rater|rater_id|labeler|labeller|coder|judge|respondent|participant|" +
		"participant_id|user|user_id|username"
	outletNames = "source|source_id|source_name|metadata.source|outlet|publisher|domain|site|website"
	// Beside an annotator, a domain is a topic.
	sourceNames = "source|source_id|" + raterNames + "|" + outletNames + "|provider|model|completed_by"
	claimNames  = "claim_id|claim|item_id|task_id|question_id|object_id|entity_id|statement_id|example_id|instance_id|unit_id|" +
		"item|task|question|object|entity|hit_id|id"
	valueNames    = "value|label|answer|response|choice|vote|annotation|judgment|judgement|class|verdict|rating"
	propertyNames = "property|attribute|field"
	textNames     = "text|body|content|article|article_body|full_text|page_content|passage|snippet|tweet|post"
	urlNames      = "url|link|uri|canonical_url|metadata.url"
	dateNames     = "date|published|published_at|date_published|publish_date|pub_date|timestamp|datetime|updated_at|created_at"
)

// synonyms returns the other usual names of a column that a command asks for.
func synonyms(name string) string {
	switch name {
	case "claim":
		return "hypothesis|claim_text|statement"
	case "evidence":
		return "premise|passage|evidence_text|context"
	case "label":
		return "stance|gold_label|verdict"
	case "text":
		return "sentence|query|claim_text|statement|" + textNames + "|claim"
	case "id":
		return "query_id|tweet_id|sentence_id|qid"
	case "sentence1":
		return "sentence_a|text1|text_a|s1"
	case "sentence2":
		return "sentence_b|text2|text_b|s2"
	case "source":
		return outletNames
	}
	return ""
}

// A field is a column that a reader wants, and where a table has it.
type field struct {
	name     string
	keys     []string
	optional bool
	column   int    // -1 if the table lacks it
	mapped   string // the name in Options.Columns that found it
}

type fields []*field

func newFields(specs ...string) fields {
	all := make(fields, len(specs))
	for i, spec := range specs {
		f := &field{optional: strings.Contains(spec, "?"), column: -1}
		for name := range strings.SplitSeq(strings.ReplaceAll(spec, "?", ""), "|") {
			if f.name == "" {
				f.name = name
			}
			if name != "" {
				f.keys = append(f.keys, specKey(name))
			}
		}
		all[i] = f
	}
	return all
}

// specKey is cell.Key, quick for the plain names that specs mostly have.
func specKey(name string) string {
	for i := range len(name) {
		if name[i]-'a' > 'z'-'a' && name[i] != '_' {
			return cell.Key(name)
		}
	}
	return strings.ReplaceAll(name, "_", "")
}

func (f *field) found() bool { return f.column >= 0 }

func (all fields) get(name string) *field {
	for _, f := range all {
		if f.name == name {
			return f
		}
	}
	return &field{name: name, column: -1}
}

// bind finds a column for each field that has none, and reports whether all
// those required have one. The user's mapping chooses first, then the standard
// names, then their synonyms.
func (all fields) bind(header []string, mapping map[string][]string) bool {
	keys := make([]string, len(header))
	for i, name := range header {
		keys[i] = cell.Key(name)
	}
	take := func(f *field, column int) bool {
		free := column >= 0 && !f.found() && !slices.ContainsFunc(all, func(g *field) bool { return g.column == column })
		if free {
			f.column = column
		}
		return free
	}
	for _, f := range all {
		for _, name := range all.mappings(f, mapping) {
			column := slices.IndexFunc(header, func(h string) bool { return cell.Trim(h) == name })
			if key := cell.Key(name); column < 0 && key != "" {
				column = slices.Index(keys, key)
			}
			if name == "" {
				f.keys = nil
			} else if take(f, column) {
				f.mapped = name
			}
		}
	}
	for _, depth := range []int{1, 100} {
		for _, f := range all {
			for _, key := range f.keys[:min(depth, len(f.keys))] {
				take(f, slices.Index(keys, key))
			}
		}
	}
	return all.lacking() == nil
}

// mappings returns what the user calls f. Claim and claim_id stand for each
// other, as do value and truth.
func (all fields) mappings(f *field, mapping map[string][]string) []string {
	names := mapping[f.name]
	for _, pair := range [][2]string{{"claim_id", "claim"}, {"claim", "claim_id"}, {"truth", "value"}, {"value", "truth"}} {
		if f.name == pair[0] && !slices.ContainsFunc(all, func(g *field) bool { return g.name == pair[1] }) {
			names = slices.Concat(names, mapping[pair[1]])
		}
	}
	return names
}

// rival returns an unused column that could as well have been f, which was found
// only by a synonym.
func (all fields) rival(f *field, header []string) string {
	if f.mapped != "" || len(f.keys) == 0 || slices.Contains([]string{f.keys[0], "claim"}, cell.Key(header[f.column])) {
		return ""
	}
	for column, name := range header {
		used := slices.ContainsFunc(all, func(g *field) bool { return g.column == column })
		if key := cell.Key(name); !used && key != "id" && key != "url" && slices.Contains(f.keys, key) {
			return cell.Trim(name)
		}
	}
	return ""
}

// lacking returns the first required field that has no column.
func (all fields) lacking() *field {
	for _, f := range all {
		if !f.optional && !f.found() {
			return f
		}
	}
	return nil
}

// isOneOf reports whether a column's name is among the names of spec.
func isOneOf(name, spec string) bool {
	return slices.Contains(newFields(spec)[0].keys, cell.Key(name))
}

// has reports whether header has a column with one of the names of spec.
func has(header []string, spec string) bool {
	f := newFields(spec)
	return f.bind(header, nil)
}
