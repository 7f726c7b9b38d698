package api

import (
	"bufio"
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/report"
	"github.com/whosays-dev/whosays/internal/store"
	"github.com/whosays-dev/whosays/view"
)

// A newCorrection tells a trust of zero from none.
type newCorrection struct {
	whosays.Correction
	Trust *float64 `json:"trust,omitempty" doc:"For prior: from 0 to 1"`
}

type withdrawal struct {
	ID int64  `path:"id"`
	By string `query:"by" maxLength:"200" doc:"Who, for the log"`
}

type logRequest struct {
	Claim  string `query:"claim" doc:"Keep only the corrections of this claim"`
	Source string `query:"source" doc:"Keep only the corrections that name this source"`
	Paging
}

type exportRequest struct {
	Format string `query:"format" enum:"csv,jsonl,parquet,xlsx" default:"csv"`
}

func succeedsWith(status int) func(*huma.Operation) {
	return func(op *huma.Operation) { op.DefaultStatus = status }
}

func (s *Server) registerChanges() {
	operation(s, http.MethodPost, "/api/corrections", "correct", "Correct a stance, pin a verdict, set a prior or merge two sources, and refit",
		s.correct, succeedsWith(http.StatusCreated))
	operation(s, http.MethodDelete, "/api/corrections/{id}", "undo", "Undo a correction, and refit",
		func(ctx context.Context, in *withdrawal) (*struct{}, error) { return nil, s.ws.Undo(ctx, in.ID, in.By) })
	operation(s, http.MethodGet, "/api/log", "list-log", "List every change, the newest first",
		func(ctx context.Context, in *logRequest) (*reply[view.Page[whosays.LogEntry]], error) {
			return replyWith(s.ws.Log(ctx, whosays.LogQuery{Claim: in.Claim, Source: in.Source, Offset: in.Offset, Limit: in.Limit}))
		})
	operation(s, http.MethodGet, "/api/inputs", "list-inputs", "List the files that were added",
		func(ctx context.Context, in *Paging) (*reply[view.Page[whosays.Input]], error) {
			inputs, err := s.ws.Inputs(ctx)
			return replyWith(view.Paginate(inputs, view.Range(*in), func(in whosays.Input) whosays.Input { return in }), err)
		})
	operation(s, http.MethodDelete, "/api/inputs/{id}", "remove-input", "Remove an input, and refit",
		func(ctx context.Context, in *withdrawal) (*struct{}, error) {
			return nil, s.ws.Remove(ctx, []int64{in.ID}, in.By)
		})
	operation(s, http.MethodGet, "/api/export", "export", "Download everything as a zip archive", s.export, func(op *huma.Operation) {
		op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{"application/zip": {}}}}
	})
}

func (s *Server) correct(ctx context.Context, in *struct{ Body newCorrection }) (*reply[whosays.LogEntry], error) {
	c := in.Body.Correction
	if in.Body.Trust != nil {
		c.Trust = *in.Body.Trust
	} else if c.Kind == store.SetPrior {
		return nil, fault.Invalid.Errorf("a prior needs a trust, from 0 to 1")
	}
	return replyWith(s.ws.Correct(ctx, c))
}

func (s *Server) export(ctx context.Context, in *exportRequest) (*huma.StreamResponse, error) {
	archive, out := io.Pipe()
	stop := context.AfterFunc(ctx, func() { archive.CloseWithError(ctx.Err()) })
	done := make(chan struct{})
	go func() {
		defer close(done)
		out.CloseWithError(s.ws.ExportZip(ctx, out, whosays.SaveOptions{Format: in.Format, Report: report.Workspace(ctx, s.ws)}))
	}()
	finish := func() {
		stop()
		archive.CloseWithError(io.ErrClosedPipe)
		<-done
	}
	// The first byte shows that the export succeeded, and so settles the status.
	body := bufio.NewReader(archive)
	if _, err := body.Peek(1); err != nil {
		finish()
		return nil, err
	}
	return &huma.StreamResponse{Body: func(c huma.Context) {
		defer finish()
		c.SetHeader("Content-Type", "application/zip")
		c.SetHeader("Content-Disposition", `attachment; filename="whosays-export.zip"`)
		if _, err := io.Copy(c.BodyWriter(), body); err != nil {
			// A cut connection tells the client that the archive is not whole.
			panic(http.ErrAbortHandler)
		}
	}}, nil
}
