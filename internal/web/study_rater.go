package web

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/whosays-dev/whosays/internal/api"
	"github.com/whosays-dev/whosays/internal/fault"
	"github.com/whosays-dev/whosays/internal/study/protocol"
	"github.com/whosays-dev/whosays/study"
)

// A taskPage is one screen of a rater's work.
type taskPage struct {
	*study.Task
	Link       string // the rater's own
	Problem    string
	Paragraphs [][]study.Sentence

	// In stage B: the key sentence's place among them, from 1, and its answer so far.
	Number   int
	Sentence study.Sentence
	Rating   study.Rating
}

// Previous returns the number of the key sentence to go back to, or 0.
func (p taskPage) Previous() int { return p.Number - 1 }

// A slider is five radio buttons drawn as one track. A range input always has a
// value, which would anchor the rater and hide a question that was skipped.
type slider struct {
	Name, Question string
	Stops          [5]string
	Value          int
	// Optional adds "not applicable", and Skipped says that it is chosen.
	Optional, Skipped bool
}

// Credibility returns the slider of the page or, in stage B, of the sentence.
func (p taskPage) Credibility() slider {
	s := slider{
		Name: "credibility", Question: "How credible is this page?",
		Stops: [5]string{"Not at all credible", "Not very credible", "In between", "Fairly credible", "Highly credible"},
	}
	if p.Step == study.StageB {
		s.Question, s.Optional = "How credible is this sentence?", true
		s.Value, s.Skipped = p.Rating.Credibility, p.Rating.NotApplicable
	}
	return s
}

// Importance returns the sentence's other slider.
func (p taskPage) Importance() slider {
	return slider{
		Name: "importance", Question: "How important is what it says?", Value: p.Rating.Importance,
		Stops: [5]string{"Not at all", "Slightly", "Moderately", "Very", "Essential"},
	}
}

func raterLink(r *http.Request) string { return raterPrefix + url.PathEscape(r.PathValue("token")) }

func (s *Server) task(w http.ResponseWriter, r *http.Request) error { return s.showTask(w, r, nil) }

// showTask shows where the rater stands, and why their last answer was refused,
// if it was.
func (s *Server) showTask(w http.ResponseWriter, r *http.Request, refusal error) error {
	task, err := s.ws.Study().Task(r.Context(), r.PathValue("token"))
	if err != nil {
		return err
	}
	p := taskPage{Task: task, Link: raterLink(r), Paragraphs: protocol.Paragraphs(task.Sentences)}
	if len(task.Ratings) > 0 {
		p.Number = protocol.Unrated(task.Ratings) + 1
		if back := whole(r, "sentence"); back > 0 && back < p.Number {
			p.Number, task.Step = back, study.StageB
		}
	}
	if task.Step == study.StageB {
		p.Rating = task.Ratings[p.Number-1]
		p.Sentence = task.Sentences[p.Rating.Position-1]
	}
	status := http.StatusOK
	if refusal != nil {
		p.Problem, status = sentence(refusal.Error()), api.Status(refusal)
	}
	return s.render(w, "study_task", page{Title: task.Study, Bare: true, Status: status, Data: p})
}

func (s *Server) nextPage(w http.ResponseWriter, r *http.Request) error {
	_, err := s.ws.Study().NextPage(r.Context(), r.PathValue("token"))
	return backTo(w, r, raterLink(r), err)
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(r); err != nil {
		return err
	}
	// A field that is not a number becomes 0, which no step accepts.
	number := func(name string) int {
		n, _ := strconv.Atoi(r.PostFormValue(name))
		return n
	}
	a := study.Answer{
		Page: int64(number("page")), Step: study.Step(r.PostFormValue("step")), Position: number("position"),
		Credibility: number("credibility"), NotApplicable: r.PostFormValue("credibility") == "na", Importance: number("importance"),
		Comment: formLines(r, "comment"),
	}
	if missing, err := strconv.ParseBool(r.PostFormValue("missing")); err == nil {
		a.Missing = &missing
	}
	err := s.ws.Study().Answer(r.Context(), r.PathValue("token"), a)
	if errors.Is(err, fault.Invalid) || errors.Is(err, fault.Conflict) || errors.Is(err, fault.NotFound) {
		return s.showTask(w, r, err)
	}
	return backTo(w, r, raterLink(r), err)
}
