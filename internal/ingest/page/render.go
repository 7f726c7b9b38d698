package page

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A renderer writes the text of a tree as a browser would lay it out.
type renderer struct {
	text     strings.Builder
	headings []Span
	gap      string // what must come before the next word
	skipCode bool
}

func (p *Page) render(root *html.Node, skipCode bool) {
	r := renderer{skipCode: skipCode}
	r.node(root, false)
	p.Text, p.Headings = r.text.String(), r.headings
}

func (r *renderer) node(n *html.Node, preformatted bool) {
	if n.Type == html.TextNode {
		r.words(n.Data, preformatted)
		return
	}
	gap, heading := "", false
	switch n.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Iframe, atom.Textarea:
		return
	case atom.Del, atom.S, atom.Strike: // a correction strikes out what the page no longer says
		return
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		gap, heading = "\n\n", true
	case atom.Br:
		if gap = "\n"; r.gap == gap {
			gap = "\n\n"
		}
		r.widen(gap)
		return
	case atom.Td, atom.Th:
		gap = " "
	case atom.Pre:
		if r.skipCode {
			return
		}
		gap, preformatted = "\n\n", true
	case atom.P, atom.Div, atom.Li, atom.Tr, atom.Blockquote, atom.Section, atom.Article, atom.Main, atom.Header, atom.Footer,
		atom.Aside, atom.Ul, atom.Ol, atom.Dt, atom.Dd, atom.Table, atom.Caption, atom.Figure, atom.Figcaption, atom.Hr,
		atom.Address, atom.Summary, atom.Details, atom.Center, atom.Form:
		gap = "\n\n"
	}
	r.widen(gap)
	start, found := r.text.Len(), len(r.headings)
	for child := range n.ChildNodes() {
		r.node(child, preformatted)
	}
	if text := r.text.String(); heading && len(text) > start {
		start = len(text) - len(strings.TrimLeft(text[start:], " \n"))
		r.headings = append(r.headings[:found], Span{start, len(text)})
	}
	r.widen(gap)
}

func (r *renderer) widen(gap string) {
	if len(gap) > len(r.gap) || gap == "\n" && r.gap == " " {
		r.gap = gap
	}
}

func (r *renderer) words(s string, preformatted bool) {
	for s != "" {
		if c, size := utf8.DecodeRuneInString(s); unicode.IsSpace(c) {
			if s = s[size:]; c != '\n' || !preformatted {
				r.widen(" ")
			} else if r.gap == "\n" {
				r.widen("\n\n")
			} else {
				r.widen("\n")
			}
			continue
		}
		end := strings.IndexFunc(s, unicode.IsSpace)
		if end < 0 {
			end = len(s)
		}
		if r.text.Len() > 0 {
			r.text.WriteString(r.gap)
		}
		r.text.WriteString(strings.ReplaceAll(s[:end], "\u00ad", "")) // a soft hyphen would split the word
		s, r.gap = s[end:], ""
	}
}
