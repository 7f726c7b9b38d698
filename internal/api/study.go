package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/ingest"
	"github.com/whosays-dev/whosays/study"
)

// newSchemas returns a registry in which the study's types have a prefix, since
// other packages have a Page, a Sentence and Counts too.
func newSchemas() huma.Registry {
	schemas := huma.NewMapRegistry("#/components/schemas/", func(t reflect.Type, hint string) string {
		for t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if strings.Contains(t.PkgPath(), "/study") {
			return "Study" + t.Name()
		}
		return huma.DefaultSchemaNamer(t, hint)
	})
	schemas.RegisterTypeAlias(reflect.TypeFor[study.Number](), reflect.TypeFor[*float64]())
	return schemas
}

// A PastedPage is a page for a study that comes as text, not as a file.
type PastedPage struct {
	Title  string `json:"title,omitempty" doc:"The default is the page's own"`
	Source string `json:"source,omitempty" maxLength:"200"`
	URL    string `json:"url,omitempty" maxLength:"2000" doc:"Gives the source if that is left out. It is not fetched"`
	Text   string `json:"text" doc:"HTML, Markdown or plain text"`
}

// Document reads the page.
func (p PastedPage) Document(ctx context.Context) (corpus.Document, error) {
	page, err := ingest.ReadPage(ctx, ingest.File{Path: "the page", Reader: strings.NewReader(p.Text)}, ingest.Options{})
	if err != nil {
		return corpus.Document{}, err
	}
	return corpus.Document{
		Title: cmp.Or(strings.TrimSpace(p.Title), page.Title), URL: cmp.Or(p.URL, page.URL), Text: page.Text,
		Source: cmp.Or(strings.TrimSpace(p.Source), ingest.SourceOf(p.URL), page.Source),
	}, nil
}

type newPages struct {
	Pages []PastedPage `json:"pages" maxItems:"1000"`
	Keys  int          `json:"sentences,omitempty" minimum:"1" doc:"How many key sentences to suggest on each; the default is 30"`
	Open  bool         `json:"open,omitempty" doc:"Hand them out at once, with the suggested sentences"`
}

type newRaters struct {
	Names []string `json:"names,omitempty"`
	Count int      `json:"count,omitempty" doc:"How many more to add, who have a number for a name"`
}

type studyItem struct {
	ID int64 `path:"id"`
}

type studyRemoval struct {
	ID    int64 `path:"id"`
	Force bool  `query:"force" doc:"Remove the answers that go with it too, for good"`
}

type pageChange struct {
	ID   int64 `path:"id"`
	Body study.PageChange
}

type analysisRequest struct {
	Measure    string  `query:"measure" enum:"embedding,wordnet" doc:"The default is embedding, or wordnet if the workspace is read by the lite model"`
	Similar    float64 `query:"similar" default:"3" exclusiveMinimum:"0" maximum:"5" doc:"The similarity from which two sentences are similar"`
	Equivalent float64 `query:"equivalent" default:"4.5" exclusiveMinimum:"0" maximum:"5" doc:"The similarity from which they say the same"`
	Classes    string  `query:"classes" enum:"paper,equal" default:"paper" doc:"HC from 4.2 and HNC below 3.1, or a third of the sentences each"`
	Resample   string  `query:"resample" enum:"page,sentence" doc:"The default is page, given five pages"`
}

type tableRequest struct {
	Table string `query:"table" enum:"ratings,visits" default:"ratings"`
}

type tableReply struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (s *Server) registerStudy() {
	st := s.ws.Study()
	operation(s, http.MethodGet, "/api/study", "get-study", "Show the rating study's settings, pages and raters",
		func(ctx context.Context, _ *struct{}) (*reply[*study.Status], error) {
			return replyWith(st.Status(ctx))
		})
	operation(s, http.MethodPut, "/api/study/settings", "set-study", "Replace the study's settings",
		func(ctx context.Context, in *struct{ Body study.Settings }) (*struct{}, error) {
			return nil, st.Configure(ctx, in.Body)
		})

	operation(s, http.MethodPost, "/api/study/pages", "add-study-pages", "Add pages, and suggest their key sentences",
		s.addStudyPages, succeedsWith(http.StatusCreated))
	operation(s, http.MethodGet, "/api/study/pages/{id}", "get-study-page", "Show a page's sentences and their ratings",
		func(ctx context.Context, in *studyItem) (*reply[*study.PageDetail], error) {
			return replyWith(st.Page(ctx, in.ID))
		})
	operation(s, http.MethodPatch, "/api/study/pages/{id}", "change-study-page", "Pick a page's key sentences, or open or close it",
		func(ctx context.Context, in *pageChange) (*struct{}, error) {
			return nil, st.ChangePage(ctx, in.ID, in.Body)
		})
	operation(s, http.MethodDelete, "/api/study/pages/{id}", "remove-study-page", "Remove a page",
		func(ctx context.Context, in *studyRemoval) (*struct{}, error) {
			return nil, st.RemovePage(ctx, in.ID, in.Force)
		})

	operation(s, http.MethodPost, "/api/study/raters", "add-raters", "Add raters, each with a private link",
		func(ctx context.Context, in *struct{ Body newRaters }) (*reply[[]study.Rater], error) {
			return replyWith(st.AddRaters(ctx, in.Body.Names, in.Body.Count))
		}, succeedsWith(http.StatusCreated))
	operation(s, http.MethodPost, "/api/study/raters/{id}/link", "renew-link", "Replace a rater's link",
		func(ctx context.Context, in *studyItem) (*reply[study.Rater], error) {
			return replyWith(st.RevokeLink(ctx, in.ID, true))
		})
	operation(s, http.MethodDelete, "/api/study/raters/{id}/link", "revoke-link", "Stop a rater's link from working, and keep their answers",
		func(ctx context.Context, in *studyItem) (*reply[study.Rater], error) {
			return replyWith(st.RevokeLink(ctx, in.ID, false))
		})
	operation(s, http.MethodDelete, "/api/study/raters/{id}", "remove-rater", "Remove a rater",
		func(ctx context.Context, in *studyRemoval) (*struct{}, error) {
			return nil, st.RemoveRater(ctx, in.ID, in.Force)
		})

	operation(s, http.MethodGet, "/api/study/analysis", "analyze-study", "Test the three hypotheses, and compare stages A and C",
		func(ctx context.Context, in *analysisRequest) (*reply[*study.Analysis], error) {
			return replyWith(st.Analyze(ctx, study.Options(*in)))
		})
	operation(s, http.MethodGet, "/api/study/export", "export-study", "Download the ratings of sentences or of pages as CSV",
		func(ctx context.Context, in *tableRequest) (*tableReply, error) {
			var table bytes.Buffer
			err := st.WriteTable(ctx, &table, in.Table, "csv")
			return &tableReply{"text/csv; charset=utf-8", table.Bytes()}, err
		}, func(op *huma.Operation) {
			op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{"text/csv": {}}}}
		})
	s.registerRater()
}

func (s *Server) addStudyPages(ctx context.Context, in *struct{ Body newPages }) (*reply[[]study.AddedPage], error) {
	documents := make([]corpus.Document, len(in.Body.Pages))
	for i, p := range in.Body.Pages {
		var err error
		if documents[i], err = p.Document(ctx); err != nil {
			return nil, err
		}
	}
	return replyWith(s.ws.Study().AddPages(ctx, documents, study.AddOptions{Keys: in.Body.Keys, Open: in.Body.Open}))
}

type raterRequest struct {
	Token string `path:"token" doc:"The last part of the rater's link"`
}

type answerRequest struct {
	Token string `path:"token" doc:"The last part of the rater's link"`
	Body  study.Answer
}

// registerRater adds the calls that a rater's link allows, which need no other token.
func (s *Server) registerRater() {
	st := s.ws.Study()
	task := func(task *study.Task, err error) (*reply[*study.Task], error) {
		return replyWith(task, ForRater(err))
	}
	open := func(op *huma.Operation) { op.Security = []map[string][]string{{}} }
	operation(s, http.MethodGet, "/api/rate/{token}", "get-task", "Show where a rater stands",
		func(ctx context.Context, in *raterRequest) (*reply[*study.Task], error) {
			return task(st.Task(ctx, in.Token))
		}, open)
	operation(s, http.MethodPost, "/api/rate/{token}/next", "next-page", "Give the rater a page, unless one is underway",
		func(ctx context.Context, in *raterRequest) (*reply[*study.Task], error) {
			return task(st.NextPage(ctx, in.Token))
		}, open)
	operation(s, http.MethodPost, "/api/rate/{token}/answers", "answer", "Store an answer. Sending it twice is harmless",
		func(ctx context.Context, in *answerRequest) (*struct{}, error) {
			return nil, ForRater(st.Answer(ctx, in.Token, in.Body))
		}, open)
}

// ForRater rewords an error that is not the rater's to mend. A rater is an
// outsider, and the cause may name the server's files.
func ForRater(err error) error {
	const message = "the server could not do that just now: try again, and tell the researcher if it goes on"
	if err == nil {
		return nil
	}
	switch Status(err) {
	case http.StatusTooManyRequests:
		return fault.Busy.Errorf(message)
	case http.StatusInsufficientStorage:
		return fault.DiskFull.Errorf("the server's disk is full, so nothing was saved: please tell the researcher")
	case http.StatusInternalServerError:
		return errors.New(message)
	}
	return err
}
