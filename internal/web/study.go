package web

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/api"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/report"
	"github.com/whosays-dev/whosays/internal/study/protocol"
	"github.com/whosays-dev/whosays/study"
)

// maxStudyUpload bounds the pages of one upload, which are held in memory.
const maxStudyUpload = 64 << 20

func (s *Server) routeStudy() {
	s.handle("GET /study", s.study)
	s.handle("POST /study/settings", s.configureStudy)
	s.handle("POST /study/upload", s.uploadStudyPages)
	s.handle("POST /study/paste", s.pasteStudyPage)
	s.handle("GET /study/page", s.studyPage)
	s.handle("POST /study/page", s.changeStudyPage)
	s.handle("POST /study/raters", s.addRaters)
	s.handle("POST /study/rater", s.changeRater)
	s.handle("GET /study/analysis", s.studyAnalysis)
	s.handle("GET /study/export/{name}", s.exportStudy)

	for pattern, handler := range map[string]func(http.ResponseWriter, *http.Request) error{
		"GET " + raterPrefix + "{token}":       s.task,
		"POST " + raterPrefix + "{token}":      s.answer,
		"POST " + raterPrefix + "{token}/next": s.nextPage,
	} {
		s.handle(pattern, func(w http.ResponseWriter, r *http.Request) error { return api.ForRater(handler(w, r)) })
	}
}

func (s *Server) study(w http.ResponseWriter, r *http.Request) error {
	status, err := s.ws.Study().Status(r.Context())
	if err != nil {
		return err
	}
	base := origin(r)
	address, _ := netip.ParseAddr(base.Hostname())
	return s.render(w, "study", page{Title: "Rating study", Nav: "study", Data: map[string]any{
		"Status": status, "Origin": base.String(), "Local": address.IsLoopback() || base.Hostname() == "localhost",
		"Keys": protocol.DefaultKeys, "Added": whole(r, "added"), "Known": whole(r, "known"), "Skipped": whole(r, "skipped"),
	}})
}

// origin returns the address at which the researcher reaches the server, which is
// the best guess at where raters do.
func origin(r *http.Request) *url.URL {
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		return &url.URL{Scheme: "https", Host: r.Host}
	}
	return &url.URL{Scheme: "http", Host: r.Host}
}

func (s *Server) configureStudy(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(r); err != nil {
		return err
	}
	target, targetErr := formNumber(r, "target")
	each, eachErr := formNumber(r, "pages_each")
	if err := cmp.Or(targetErr, eachErr); err != nil {
		return err
	}
	return backTo(w, r, "/study", s.ws.Study().Configure(r.Context(), study.Settings{
		Title: strings.TrimSpace(r.FormValue("title")), Instructions: formLines(r, "instructions"), Target: target, PagesEach: each,
	}))
}

func (s *Server) uploadStudyPages(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxStudyUpload)
	if err := r.ParseMultipartForm(maxStudyUpload); err != nil {
		return fault.Invalid.Mark(err)
	}
	var files []whosays.File
	for _, header := range r.MultipartForm.File["files"] {
		content, err := header.Open()
		if err != nil {
			return err
		}
		defer content.Close()
		files = append(files, whosays.File{Path: header.Filename, Reader: content, Kind: whosays.Documents})
	}
	in, reports, err := whosays.Load(r.Context(), files, whosays.LoadOptions{})
	if err != nil {
		return fault.Invalid.Mark(err)
	}
	skipped := 0
	for _, file := range reports {
		skipped += file.SkippedCount()
	}
	return s.addStudyPages(w, r, in.Documents, skipped)
}

func (s *Server) pasteStudyPage(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(r); err != nil {
		return err
	}
	d, err := api.PastedPage{Title: r.FormValue("title"), Source: r.FormValue("source"), Text: r.FormValue("text")}.Document(r.Context())
	if err != nil {
		return err
	}
	return s.addStudyPages(w, r, []corpus.Document{d}, 0)
}

func (s *Server) addStudyPages(w http.ResponseWriter, r *http.Request, documents []corpus.Document, skipped int) error {
	keys, err := formNumber(r, "sentences")
	if err != nil {
		return err
	}
	pages, err := s.ws.Study().AddPages(r.Context(), documents, study.AddOptions{Keys: keys, Open: r.FormValue("open") != ""})
	if err != nil {
		return err
	}
	if len(pages) == 1 && pages[0].New && skipped == 0 {
		return backTo(w, r, "/study/page?id="+strconv.FormatInt(pages[0].ID, 10), nil)
	}
	added := 0
	for _, p := range pages {
		if p.New {
			added++
		}
	}
	counts := url.Values{"added": {strconv.Itoa(added)}, "known": {strconv.Itoa(len(pages) - added)}, "skipped": {strconv.Itoa(skipped)}}
	return backTo(w, r, "/study?"+counts.Encode(), nil)
}

func (s *Server) studyPage(w http.ResponseWriter, r *http.Request) error {
	p, err := s.ws.Study().Page(r.Context(), int64(whole(r, "id")))
	if err != nil {
		return err
	}
	return s.render(w, "study_page", page{Title: p.Title, Nav: "study", Data: p})
}

func (s *Server) changeStudyPage(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(r); err != nil {
		return err
	}
	id, action := int64(whole(r, "id")), r.PostFormValue("do")
	if action == "remove" {
		return backTo(w, r, "/study", s.ws.Study().RemovePage(r.Context(), id, r.PostForm.Has("force")))
	}
	change := study.PageChange{Title: r.PostFormValue("title")}
	if action == "open" || action == "close" {
		change.Open = new(action == "open")
	}
	// With no box ticked, the form would otherwise look like one without boxes.
	if r.PostForm.Has("picking") {
		change.Keys = []int{}
		for _, value := range r.PostForm["key"] {
			position, _ := strconv.Atoi(value) // 0 is refused as no sentence's number
			change.Keys = append(change.Keys, position)
		}
	}
	return backTo(w, r, "/study", s.ws.Study().ChangePage(r.Context(), id, change))
}

func (s *Server) addRaters(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(r); err != nil {
		return err
	}
	count, err := formNumber(r, "count")
	if err != nil {
		return err
	}
	var names []string
	for line := range strings.Lines(r.FormValue("names")) {
		if name := strings.TrimSpace(line); name != "" {
			names = append(names, name)
		}
	}
	_, err = s.ws.Study().AddRaters(r.Context(), names, count)
	return backTo(w, r, "/study#raters", err)
}

func (s *Server) changeRater(w http.ResponseWriter, r *http.Request) error {
	err := readForm(r)
	if err != nil {
		return err
	}
	switch id, action := int64(whole(r, "id")), r.PostFormValue("do"); action {
	case "renew", "revoke":
		_, err = s.ws.Study().RevokeLink(r.Context(), id, action == "renew")
	case "remove":
		err = s.ws.Study().RemoveRater(r.Context(), id, r.PostForm.Has("force"))
	default:
		err = fault.Invalid.Errorf("choose to renew, revoke or remove")
	}
	return backTo(w, r, "/study#raters", err)
}

func studyOptions(r *http.Request) study.Options {
	return study.Options{Measure: r.FormValue("measure"), Classes: r.FormValue("classes")}
}

func (s *Server) studyAnalysis(w http.ResponseWriter, r *http.Request) error {
	a, err := s.ws.Study().Analyze(r.Context(), studyOptions(r))
	if err != nil {
		return err
	}
	return s.render(w, "study_analysis", page{Title: "Analysis of the study", Nav: "study", Data: map[string]any{
		"Sections": report.StudySections(a), "Measure": a.Options.Measure, "Classes": a.Options.Classes,
	}})
}

func (s *Server) exportStudy(w http.ResponseWriter, r *http.Request) error {
	var (
		content bytes.Buffer
		err     error
		kind    = "text/csv"
		name    = r.PathValue("name")
	)
	switch ctx, running := r.Context(), s.ws.Study(); name {
	case "ratings.csv", "visits.csv":
		err = running.WriteTable(ctx, &content, strings.TrimSuffix(name, ".csv"), "csv")
	case "links.csv":
		var status *study.Status
		if status, err = running.Status(ctx); err == nil {
			err = report.RaterLinks(&content, origin(r).String(), status.Raters)
		}
	case "analysis.html":
		var a *study.Analysis
		if a, err = running.Analyze(ctx, studyOptions(r)); err == nil {
			kind, err = "text/html", report.Study(&content, a)
		}
	default:
		err = fault.NotFound.Errorf("the study has no such file")
	}
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "study_" + name}))
	w.Header().Set("Cache-Control", "no-store")
	_, _ = content.WriteTo(w) // if the reader has left, there is nobody to tell
	return nil
}
