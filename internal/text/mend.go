package text

import (
	"html"
	"regexp"
	"strings"
)

// damage matches an HTML entity, quotation marks in UTF-8 that were read as
// Windows-1252, an "n't" that was split off or mistyped, and Markdown's _word_.
var damage = regexp.MustCompile("&(?:amp;)?#?[0-9A-Za-z]{2,8};|â€[™˜œ\u009d]| ?n(?:['’´`]|\\\\')t\\b|\\b_+\\pL+_+\\b")

// Mend undoes what scrapers and tokenisers do to prose, which can hide a
// negation: "don&#39;t" and "do n't" become "don't". Offsets into s are lost.
func Mend(s string) string {
	if !strings.ContainsAny(s, "&_`\\") && !strings.Contains(s, " n'") && (isASCII(s) || !strings.ContainsAny(s, "â´") && !strings.Contains(s, " n’")) {
		return s
	}
	return damage.ReplaceAllStringFunc(s, func(found string) string {
		switch {
		case found[0] == '&':
			return html.UnescapeString(strings.Replace(found, "&amp;", "&", 1))
		case found[0] == '_':
			return strings.Trim(found, "_")
		case found == "â€™" || found == "â€˜":
			return "'"
		case strings.HasPrefix(found, "â"):
			return `"`
		}
		return "n't"
	})
}
