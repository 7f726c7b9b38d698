package study

import "fmt"

// A Rater is one person and their private link.
type Rater struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Token is the secret in the link.
	Token    string `json:"token" doc:"The rater's link is /rate/{token}; empty once revoked"`
	Finished int    `json:"finished" doc:"Pages"`
	Ratings  int    `json:"ratings" doc:"Of sentences"`
	Underway int64  `json:"underway,omitempty" doc:"The page that is begun and not finished"`
}

// Path returns the rater's link without its host, or nothing once it is revoked.
func (r Rater) Path() string {
	if r.Token == "" {
		return ""
	}
	return "/rate/" + r.Token
}

// State says in a few words where the rater is.
func (r Rater) State() string {
	switch {
	case r.Token == "":
		return "revoked"
	case r.Underway != 0:
		return fmt.Sprint("on page ", r.Underway)
	case r.Finished == 0:
		return "not begun"
	}
	return "between pages"
}

// A Step is where a rater stands.
type Step string

// The steps of a visit, in order, and the two states between visits.
const (
	StageA  Step = "A"
	StageB  Step = "B"
	Missing Step = "missing" // the question that ends stage B
	StageC  Step = "C"
	Ready   Step = "ready" // another page is waiting
	Done    Step = "done"  // none is, for now
)

// A Rating is a rater's answer on a key sentence.
type Rating struct {
	Position      int  `json:"position" doc:"Of the sentence in the page"`
	Credibility   int  `json:"credibility,omitempty" doc:"From 1 to 5"`
	NotApplicable bool `json:"not_applicable,omitempty"`
	Importance    int  `json:"importance,omitempty" doc:"From 1 to 5; absent until the sentence is rated"`
}

// Given reports whether the sentence has been rated.
func (r Rating) Given() bool { return r.Importance != 0 }

// An Answer is what a rater says at one step.
type Answer struct {
	Page int64 `json:"page"`
	Step Step  `json:"step" enum:"A,B,missing,C"`

	Credibility   int    `json:"credibility,omitempty" doc:"From 1 to 5: of the page in A and C, of the sentence in B"`
	Position      int    `json:"position,omitempty" doc:"In B: the sentence"`
	NotApplicable bool   `json:"not_applicable,omitempty" doc:"In B, in place of credibility"`
	Importance    int    `json:"importance,omitempty" doc:"In B: from 1 to 5"`
	Missing       *bool  `json:"missing,omitempty" doc:"At the step missing: whether the sentences leave out something important"`
	Comment       string `json:"comment,omitempty" doc:"At the step missing: what they leave out"`
}

// Rating returns a stage B answer as it is kept.
func (a Answer) Rating() Rating {
	return Rating{Position: a.Position, Credibility: a.Credibility, NotApplicable: a.NotApplicable, Importance: a.Importance}
}

// A Task is all that a rater's link shows. It holds no other rater's answers,
// nor the rater's own rating from stage A, which would anchor stage C.
type Task struct {
	Study        string `json:"study"`
	Instructions string `json:"instructions,omitempty"`
	Rater        string `json:"rater"`
	Finished     int    `json:"finished" doc:"Pages that this rater has finished"`
	Step         Step   `json:"step" enum:"ready,A,B,missing,C,done"`

	Page      int64      `json:"page,omitempty"`
	Title     string     `json:"title,omitempty"`
	Sentences []Sentence `json:"sentences,omitempty" doc:"The whole page"`
	Ratings   []Rating   `json:"ratings,omitempty" doc:"In stage B: the key sentences, with this rater's answers so far"`
}
