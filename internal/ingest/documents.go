package ingest

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"
	"strings"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/ingest/cell"
	"github.com/whosays-dev/whosays/internal/ingest/page"
)

func (l *loader) readDocuments(t *Table) error {
	f := t.fields
	text, source, url, author := f.get("text"), f.get("source"), f.get("url"), f.get("author")
	id, title, claim := f.get("id"), f.get("title"), f.get("claim_id")
	present := func(f *field) string {
		if s := t.at(f.column); !l.opt.missing(s) {
			return s
		}
		return ""
	}
	dates, isHTML := t.dates(), isOneOf(t.title(text), "html|raw_html")
	for t.Next() {
		d := corpus.Document{
			ID: t.name(id), Source: t.name(source), URL: present(url), ClaimID: cell.Name(present(claim)),
			Title: present(title), Text: present(text), // as written, since quotes are verbatim
		}
		if d.URL == "" && page.IsURL(d.Source) {
			d.URL, d.Source = d.Source, "" // an address, not a name
		}
		if d.Source == "" {
			d.Source = cmp.Or(page.Source(d.URL), t.name(author))
		}
		var unreadable error
		switch tag := openingTag(d.Text); {
		case isHTML && d.Text != "", tag == "!doctype", tag == "html":
			d, unreadable = withArticle(d)
		case slices.Contains([]string{"p", "div", "article", "section", "body", "h1", "h2", "h3", "figure"}, tag):
			d.Text, unreadable = page.Fragment(d.Text)
			t.in.report.note("some texts were HTML, and were read without their tags")
		}
		switch {
		case unreadable != nil:
			t.skip(unreadable.Error())
		case d.Text == "" && d.Title == "":
			t.skip("no text")
		case d.Source == "":
			t.skip("no source, and no URL that names one")
		case l.addDocument(t.in.report, d):
			last := len(l.out.Documents) - 1
			l.out.Documents[last].Date = cmp.Or(dates.read(last), d.Date)
		default:
			t.skip(repeatedRow)
		}
	}
	return dates.settle(func(i int) { l.out.Documents[i].Date = cell.Swap(l.out.Documents[i].Date) })
}

// openingTag returns the first tag's name if text is markup from end to end, as
// a content system exports it. Prose that merely holds a tag is not.
func openingTag(text string) string {
	if !strings.HasPrefix(text, "<") || !strings.HasSuffix(text, ">") {
		return ""
	}
	return strings.ToLower(text[1:strings.IndexAny(text, "> \t\r\n")])
}

// withArticle replaces a document's text, which is a page of HTML, by its article.
func withArticle(d corpus.Document) (corpus.Document, error) {
	p, err := page.HTML([]byte(d.Text), "", d.URL)
	if err == nil {
		d.Text, d.Date = p.Text, p.Date
		d.Title, d.URL, d.Source = cmp.Or(d.Title, p.Title), cmp.Or(d.URL, p.URL), cmp.Or(d.Source, p.Source)
	}
	return d, err
}

// addDocument adds d, unless the very same has been added. One with no ID gets
// its URL or a digest, which do not depend on the order of the input.
func (l *loader) addDocument(r *Report, d corpus.Document) bool {
	sum := digest(d.Source, d.Title, d.Text)
	d.ID = cmp.Or(d.ID, d.URL, hex.EncodeToString(sum[:6]))
	key := digest(string(sum[:]), d.ID, d.ClaimID)
	if l.documents[key] {
		return false
	}
	l.documents[key] = true
	l.out.Documents, l.documentReports = append(l.out.Documents, d), append(l.documentReports, r)
	r.Rows++
	return true
}

func digest(parts ...string) (sum [sha256.Size]byte) {
	h := sha256.New()
	for _, p := range parts {
		_, _ = io.WriteString(h, p)
		_, _ = h.Write([]byte{0})
	}
	h.Sum(sum[:0])
	return sum
}

// withDigest returns name, made particular to the content of d.
func withDigest(name string, d corpus.Document) string {
	sum := digest(d.Source, d.Title, d.Text)
	return name + "#" + hex.EncodeToString(sum[:4])
}

// separateDocumentIDs renames all the documents that share an ID and differ.
func (l *loader) separateDocumentIDs() {
	documents := l.out.Documents
	first, shared := make(map[string]int, len(documents)), map[string]bool{}
	for i, d := range documents {
		if j, seen := first[d.ID]; !seen {
			first[d.ID] = i
		} else if documents[j].Text != d.Text || documents[j].Title != d.Title || documents[j].Source != d.Source {
			shared[d.ID] = true
		}
	}
	for i, d := range documents {
		if shared[d.ID] {
			documents[i].ID = withDigest(d.ID, d)
			l.documentReports[i].note("different documents had the same id or URL, and each now ends in # and a digest of its text")
		}
	}
}
