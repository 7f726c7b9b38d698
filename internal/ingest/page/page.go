// Package page turns a saved page into its article, title, date and address,
// and works out who speaks at an address.
package page

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	markup "github.com/yuin/goldmark/renderer/html"

	"github.com/whosays-dev/whosays/internal/ingest/cell"
	"github.com/whosays-dev/whosays/internal/ingest/table"
)

// Limits on one page. A long novel is 3 MB, and a heavy page has 20,000 tags.
const (
	MaxBytes = 32 << 20
	MaxTags  = 400_000
)

// A Page is the readable content of one page.
type Page struct {
	Title string
	// Text has a blank line between blocks.
	Text     string
	Headings []Span
	// URL is the canonical address. It, Source and Date are zero when the page
	// does not show them.
	URL    string
	Source string
	Date   time.Time
	// LinkedData holds the page's JSON-LD scripts.
	LinkedData []string
}

// A Span is a range of bytes in Page.Text.
type Span struct{ Start, End int }

// Text reads plain text, which may start with front matter or with its URL.
func Text(data []byte) (*Page, error) {
	p, body, err := frontMatter(data)
	if err != nil {
		return nil, err
	}
	if first, rest, _ := strings.Cut(body, "\n"); p.URL == "" && IsURL(cell.Trim(first)) {
		p.URL, body = cell.Trim(first), rest
	}
	p.Text = cell.Trim(body)
	p.locate(p.URL)
	return p, nil
}

// Markdown reads Markdown, leaving out its markup and its blocks of code.
func Markdown(data []byte) (*Page, error) {
	p, body, err := frontMatter(data)
	if err != nil {
		return nil, err
	}
	if err := checkMarkdown(body); err != nil {
		return nil, err
	}
	// The HTML is only ever read for its text, so raw tags do no harm.
	converter := goldmark.New(goldmark.WithRendererOptions(markup.WithUnsafe()))
	var converted bytes.Buffer
	if err := converter.Convert(withoutTables(withoutStruck(body)), &converted); err != nil {
		return nil, err
	}
	root, err := parseHTML(converted.Bytes())
	if err != nil {
		return nil, err
	}
	p.render(root, true)
	if p.Title == "" && len(p.Headings) > 0 && p.Headings[0].Start == 0 {
		p.Title = p.Text[:p.Headings[0].End]
	}
	p.locate(p.URL)
	return p, nil
}

// withoutStruck drops what is ~~struck out~~ within a line.
func withoutStruck(body string) string {
	if !strings.Contains(body, "~~") {
		return body
	}
	return regexp.MustCompile(`~~[^~\s](?:[^~\n]*[^~\s])?~~`).ReplaceAllString(body, "")
}

// withoutTables makes a paragraph of each row of a table. The library's own
// extension would add half a millisecond to the start of every command.
func withoutTables(body string) []byte {
	out := make([]byte, 0, len(body))
	for line := range strings.Lines(body) {
		switch {
		case !strings.HasPrefix(line, "|"):
			out = append(out, line...)
		case strings.Trim(line, "|:- \n") != "":
			out = append(out, "\n"+strings.TrimSpace(strings.ReplaceAll(line, "|", " "))+"\n\n"...)
		}
	}
	return out
}

// checkMarkdown refuses what would take the parser quadratic time: a paragraph
// or a line's prefix with a great many marks.
func checkMarkdown(body string) error {
	const maxMarks = 10_000
	total := 0
	for paragraph := range strings.SplitSeq(body, "\n\n") {
		marks := 0
		for line := range strings.Lines(paragraph) {
			text := strings.TrimLeft(line, " \t>*+-")
			if strings.TrimSpace(text) != "" && len(line)-len(text) > 500 {
				return errors.New("its lists or quotations are nested past the limit of 500 columns: save it as plain text")
			}
			if len(text) < len(line) || strings.HasPrefix(line, "|") {
				marks = 0 // a list item or a table row is parsed by itself
			}
			for _, mark := range []string{"[", "*", "_", "`", "<"} {
				marks += strings.Count(text, mark)
			}
			if total++; marks > maxMarks {
				return fmt.Errorf("a paragraph has more than the limit of %d marks: save it as plain text", maxMarks)
			}
		}
	}
	if total > MaxTags {
		return fmt.Errorf("it has more than the limit of %d lines: split it", MaxTags)
	}
	return nil
}

// frontMatter reads the "name: value" lines between two "---" at the top.
func frontMatter(data []byte) (p *Page, body string, err error) {
	if !utf8.Valid(data) {
		valid := bytes.IndexFunc(data, func(r rune) bool { return r == utf8.RuneError })
		return nil, "", &table.Error{Line: 1 + bytes.Count(data[:valid], []byte("\n")), Message: table.NotUTF8}
	}
	p, body = &Page{}, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	opening, rest, _ := strings.Cut(body, "\n")
	matter, rest, closed := strings.Cut(rest, "\n---")
	if first, _, _ := strings.Cut(matter, "\n"); cell.Trim(opening) != "---" || !closed || !strings.Contains(first, ":") {
		return p, body, nil
	}
	for line := range strings.Lines(matter) {
		name, value, _ := strings.Cut(line, ":")
		value = strings.Trim(cell.Trim(value), `"'`)
		switch key := cell.Key(name); {
		case key == "title":
			p.Title = value
		case key == "url" || key == "link" || key == "canonicalurl" || key == "source" && IsURL(value):
			p.URL = value
		case key == "source":
			p.Source = value
		case key == "date" || key == "published":
			p.Date = Date(value)
		}
	}
	return p, rest, nil
}

// Date reads a page's date, and gives none for one that is in doubt.
func Date(s string) time.Time {
	if date, order, ok := cell.Date(cell.Trim(s)); ok && order != cell.EitherOrder && date.Year() > 1 {
		return date
	}
	return time.Time{}
}

func (p *Page) locate(address string) {
	if p.URL = Unwrap(address); p.Source == "" {
		p.Source = Source(p.URL)
	}
}
