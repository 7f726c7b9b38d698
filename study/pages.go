package study

import "fmt"

// Settings apply to the whole study.
type Settings struct {
	Title        string `json:"title" maxLength:"200"`
	Instructions string `json:"instructions" maxLength:"4000" doc:"Shown to raters, above the built-in steps"`
	Target       int    `json:"target" minimum:"1" maximum:"10000" doc:"How many raters each page should have"`
	PagesEach    int    `json:"pages_each" minimum:"0" doc:"The most pages that one rater gets; 0 means no limit"`
}

// A Status says how far a study has come.
type Status struct {
	Settings Settings `json:"settings"`
	Pages    []Page   `json:"pages"`
	Raters   []Rater  `json:"raters"`
	Ratings  int      `json:"ratings" doc:"Answers on sentences"`
	Finished int      `json:"finished" doc:"Visits that went through all three stages"`
	Wanted   int      `json:"wanted" doc:"Visits that the open pages still need"`
}

// A Page is a page of the study, and how far its rating has come.
type Page struct {
	ID     int64  `json:"id"`
	Title  string `json:"title"`
	Source string `json:"source,omitempty" doc:"Never shown to raters"`
	URL    string `json:"url,omitempty" doc:"Never shown to raters"`
	Open   bool   `json:"open" doc:"Whether it is being handed out"`
	Keys   int    `json:"key_sentences"`
	Locked bool   `json:"locked" doc:"A sentence has been rated, so the key sentences are fixed"`

	Finished int     `json:"finished" doc:"Raters who have done all three stages"`
	Underway int     `json:"underway"`
	Before   float64 `json:"stage_a,omitempty" doc:"The finishers' mean rating in stage A"`
	After    float64 `json:"stage_c,omitempty" doc:"And in stage C"`
}

// Name tells a page from the others in an export or an analysis.
func (p Page) Name() string { return fmt.Sprintf("%d. %s", p.ID, p.Title) }

// State returns open, draft for a page that no rater has had, or closed.
func (p Page) State() string {
	switch {
	case p.Open:
		return "open"
	case p.Finished+p.Underway == 0:
		return "draft"
	}
	return "closed"
}

// A Sentence is one sentence or heading of a page.
type Sentence struct {
	Position  int    `json:"position" doc:"In the page, from 1"`
	Paragraph int    `json:"paragraph"`
	Heading   bool   `json:"heading,omitempty"`
	Key       bool   `json:"key" doc:"Whether it is rated in stage B"`
	Text      string `json:"text"`
}

// AddOptions say how pages join a study.
type AddOptions struct {
	// Keys is how many key sentences to suggest on each page. Zero means 30.
	Keys int
	// Open hands the pages out at once, with the suggested sentences.
	Open bool
}

// An AddedPage is a page that was given to whosays.Study.AddPages.
type AddedPage struct {
	Page
	New bool `json:"new" doc:"False if the study had it already"`
}

// A PageDetail is a page with its sentences and what raters made of them.
type PageDetail struct {
	Page
	Sentences []SentenceDetail `json:"sentences"`
	Missing   []Comment        `json:"missing" doc:"From each rater who found something important left out"`
}

// A SentenceDetail is a sentence of a page, with its mean ratings.
type SentenceDetail struct {
	Sentence
	Ratings       int     `json:"ratings"`
	NotApplicable int     `json:"not_applicable"`
	Credibility   float64 `json:"credibility,omitempty"`
	Importance    float64 `json:"importance,omitempty"`
}

// A Comment says what a rater missed among a page's key sentences.
type Comment struct {
	Rater string `json:"rater"`
	Text  string `json:"text"`
}

// A PageChange changes the parts of a page that it names.
type PageChange struct {
	Title string `json:"title,omitempty" doc:"Raters see it, so it should not name the source"`
	Keys  []int  `json:"key_sentences,omitempty" doc:"The positions of all the key sentences. They are fixed once one has been rated"`
	Open  *bool  `json:"open,omitempty" doc:"Whether to hand the page out. Raters who have begun it can finish"`
}
