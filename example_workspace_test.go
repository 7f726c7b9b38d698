package whosays_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/study"
	"github.com/whosays-dev/whosays/view"
)

func ExampleWorkspace() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	ws, err := whosays.OpenWorkspace(ctx, filepath.Join(dir, "news.db"), whosays.WorkspaceOptions{Create: true})
	if err != nil {
		log.Panic(err)
	}
	defer ws.Close()

	const stances = `source,claim_id,stance
buzz.example,shark,for
whispers.example,shark,for
daily.example,shark,against
`
	parts, _, err := whosays.LoadParts(ctx, []whosays.File{{Path: "monday.csv", Reader: strings.NewReader(stances)}}, whosays.LoadOptions{})
	if err != nil {
		log.Panic(err)
	}
	if _, err := ws.Add(ctx, parts, whosays.AddOptions{}); err != nil {
		log.Panic(err)
	}
	// A correction refits at once, and holds through every later Add.
	_, err = ws.Correct(ctx, whosays.Correction{Kind: "stance", Claim: "shark", Source: "whispers.example", Stance: "refutes"})
	if err != nil {
		log.Panic(err)
	}

	v, err := ws.View(ctx)
	if err != nil {
		log.Panic(err)
	}
	claim, err := v.Claim("shark", view.Range{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("%s: %d for, %d against\n", claim.Value, claim.Supports, claim.Refutes)
	// Output:
	// false: 1 for, 2 against
}

// exampleWorkspace returns an empty workspace that reads with the lite model.
func exampleWorkspace(ctx context.Context) (ws *whosays.Workspace, remove func()) {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	ws, err = whosays.OpenWorkspace(ctx, filepath.Join(dir, "news.db"), whosays.WorkspaceOptions{
		Create: true, Models: whosays.ModelOptions{Model: whosays.Lite},
	})
	if err != nil {
		log.Panic(err)
	}
	return ws, func() { ws.Close(); os.RemoveAll(dir) }
}

func ExampleWorkspace_Weigh() {
	ctx := context.Background()
	ws, remove := exampleWorkspace(ctx)
	defer remove()
	in := &corpus.Inputs{}
	for _, claim := range []string{"a", "b", "c", "d", "e", "f"} {
		in.Gold = append(in.Gold, corpus.Answer{Claim: claim, Value: corpus.False})
		in.Assertions.Add(corpus.Assertion{Source: "buzz.example", Claim: claim, Stance: corpus.Supports})
		in.Assertions.Add(corpus.Assertion{Source: "daily.example", Claim: claim, Stance: corpus.Refutes})
	}
	if _, err := ws.Add(ctx, []whosays.Part{{Name: "record", Inputs: in}}, whosays.AddOptions{}); err != nil {
		log.Panic(err)
	}

	weighing, err := ws.Weigh(ctx, "The bridge is closed.", []whosays.Passage{
		{Source: "buzz.example", Text: "The bridge is closed."},
		{Source: "daily.example", Text: "The bridge is not closed."},
	})
	if err != nil {
		log.Panic(err)
	}
	for _, p := range weighing.Passages {
		fmt.Println(p.Source, p.Stance)
	}
	fmt.Println("verdict:", weighing.Value)
	// Output:
	// buzz.example supports
	// daily.example refutes
	// verdict: false
}

// The web app takes raters through these steps. Analyze then tests the hypotheses.
func ExampleStudy() {
	ctx := context.Background()
	ws, remove := exampleWorkspace(ctx)
	defer remove()
	s := ws.Study()
	page := corpus.Document{Title: "Bracelets", Text: "A large trial found that copper bracelets do nothing for joint pain."}
	if _, err := s.AddPages(ctx, []corpus.Document{page}, study.AddOptions{Open: true}); err != nil {
		log.Panic(err)
	}
	raters, err := s.AddRaters(ctx, []string{"ann"}, 0)
	if err != nil {
		log.Panic(err)
	}
	task, err := s.NextPage(ctx, raters[0].Token)
	if err != nil {
		log.Panic(err)
	}
	for _, answer := range []study.Answer{
		{Page: task.Page, Step: study.StageA, Credibility: 3},
		{Page: task.Page, Step: study.StageB, Position: 1, Credibility: 5, Importance: 4},
	} {
		if err := s.Answer(ctx, raters[0].Token, answer); err != nil {
			log.Panic(err)
		}
	}
	ratings, err := s.Ratings(ctx)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(ratings[0].Rater, ratings[0].Score, ratings[0].Text)
	// Output:
	// ann 5 A large trial found that copper bracelets do nothing for joint pain.
}
