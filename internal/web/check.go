package web

import (
	"io"
	"net/http"
	"strings"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/api"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/report"
)

// A checkView is the form, with a checked page or the reason that there is none.
type checkView struct {
	Text, Error string
	Page        *report.Marked
}

func (s *Server) checkForm(w http.ResponseWriter, _ *http.Request) error {
	return s.render(w, "check", page{Title: "Check a page", Nav: "check", Data: checkView{}})
}

func (s *Server) check(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(r); err != nil {
		return err
	}
	text := formLines(r, "text")
	checked, err := s.checkText(r, text)
	switch {
	case err != nil:
		// The form comes back filled in, so that nothing has to be pasted again.
		data := checkView{Text: text, Error: sentence(err.Error())}
		return s.render(w, "check", page{Title: "Check a page", Nav: "check", Status: api.Status(err), Data: data})
	case r.FormValue("download") != "":
		return download(w, "checked.html", func(out io.Writer) error { return report.Page(out, checked) })
	}
	marked := report.NewMarked(checked)
	return s.render(w, "check", page{Title: marked.Heading, Nav: "check", Data: checkView{Text: text, Page: marked}})
}

func (s *Server) checkText(r *http.Request, text string) (*whosays.CheckedPage, error) {
	switch words := strings.Fields(text); {
	case len(words) == 0:
		return nil, fault.Invalid.Errorf("paste the text of a page")
	case len(words) == 1 && strings.Contains(words[0], "://"):
		return nil, fault.Invalid.Errorf("this server fetches no links: open the page, copy its text and paste that")
	}
	p, err := whosays.LoadPage(r.Context(), whosays.File{Path: "the page", Reader: strings.NewReader(text)}, whosays.LoadOptions{})
	if err != nil {
		return nil, err
	}
	return s.ws.Check(r.Context(), p)
}
