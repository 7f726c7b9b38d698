package whosays_test

import (
	"context"
	"fmt"
	"log"

	"github.com/whosays-dev/whosays"
)

func ExampleChecker() {
	ctx := context.Background()
	models := whosays.NewModels(whosays.ModelOptions{Model: whosays.Lite})
	// Result.JudgedClaims gives the verdicts of a run in this form.
	checker, err := whosays.NewChecker(ctx, models, whosays.Known{Claims: []whosays.JudgedClaim{
		{ID: "fare", Text: "The ferry fare will rise to 6 pounds.", Truth: 0.97, Status: "decided"},
	}})
	if err != nil {
		log.Fatal(err)
	}
	page, err := checker.Check(ctx, &whosays.Page{Text: "The ferry fare will rise to 15 pounds. Bring a coat."})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range page.Sentences {
		fmt.Println(s.Mark, s.Reason)
	}
	// Output:
	// disputed It changes a figure or a negation in a claim judged true.
	// no_close_match Nothing known is close to it.
}

func ExampleMatcher() {
	ctx := context.Background()
	models := whosays.NewModels(whosays.ModelOptions{Model: whosays.Lite})
	matcher, err := whosays.NewMatcher(ctx, models, []whosays.KnownClaim{
		{ID: "fare", Text: "The ferry fare will rise to 6 pounds."},
		{ID: "shark", Text: "A shark was caught in the harbour."},
	})
	if err != nil {
		log.Fatal(err)
	}
	hits, err := matcher.Match(ctx, []string{"they caught a SHARK?! #harbour"}, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(hits[0][0].Claim)
	// Output: shark
}
