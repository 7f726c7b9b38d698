package study

import (
	"encoding/json"
	"math"
)

// An Analysis holds all that the ratings show. Intervals are 95% intervals. A
// gap is the absolute difference of two sentences' mean ratings.
type Analysis struct {
	Options    Options    `json:"options"`
	Counts     Counts     `json:"counts"`
	Agreement  Agreement  `json:"agreement"`
	Context    Context    `json:"context"`
	Similarity Similarity `json:"similarity"`
	Prediction Prediction `json:"prediction"`
	// Shift is set for a study that was run in a workspace.
	Shift      *Shift     `json:"shift,omitempty"`
	Histograms Histograms `json:"histograms"`
}

// Options are the settings of an analysis. The zero value means the defaults.
type Options struct {
	// Measure is "embedding" or "wordnet". Empty means the first, unless the model
	// is lite.
	Measure string `json:"measure"`
	// Similar and Equivalent are the similarities, above 0 and up to 5, from which a
	// pair counts as such.
	Similar    float64 `json:"similar"`
	Equivalent float64 `json:"equivalent"`
	// Classes is PaperClasses, the default, for HC from 4.2 and HNC below 3.1, or
	// EqualClasses for a third of the sentences in each.
	Classes string `json:"classes"`
	// Resample is ByPage or BySentence. Empty means by page where there are five
	// pages or more.
	Resample string `json:"resample"`
}

// Ways to set the HC and HNC classes.
const (
	PaperClasses = "paper"
	EqualClasses = "equal"
)

// Units of resampling.
const (
	ByPage     = "page"
	BySentence = "sentence"
)

// Defaults on the 0 to 5 similarity scale.
const (
	DefaultSimilar    = 3.0 // "roughly equivalent"
	DefaultEquivalent = 4.5 // rounds to "completely equivalent"
)

// A Number is a statistic. One that is undefined is NaN, and null in JSON.
type Number float64

// Defined reports whether the data gave n a value.
func (n Number) Defined() bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

// MarshalJSON writes null for an undefined number.
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.Defined() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// An Estimate is a statistic with its interval.
type Estimate struct {
	Value Number `json:"value"`
	Low   Number `json:"low"`
	High  Number `json:"high"`
}

// The verdicts on a hypothesis.
const (
	Supported    = "supported"     // the whole interval lies on the hypothesis's side of zero
	NotSupported = "not supported" // which is not proof of the opposite
	Untestable   = "untestable"
)

// A Test is the verdict on one hypothesis.
type Test struct {
	Verdict string `json:"verdict"`
	// Reason says what an untestable hypothesis lacks.
	Reason string `json:"reason,omitempty"`
}

// Counts say what was analyzed and what was set aside.
type Counts struct {
	Sentences int `json:"sentences"`
	Pages     int `json:"pages"`
	Raters    int `json:"raters"` // named ones
	Ratings   int `json:"ratings"`
	// NotEnglish counts the sentences in other languages.
	NotEnglish int `json:"not_english"`
	// Labels counts the ratings that were class labels, taken as 5, 3 and 1.
	Labels        int `json:"labels"`
	NotApplicable int `json:"not_applicable"`
	// Repeated counts further ratings of one sentence by one rater.
	Repeated int   `json:"repeated"`
	Pairs    int64 `json:"pairs"`
	// PairsCompared leaves out the pairs on one page.
	PairsCompared int64 `json:"pairs_compared"`
}

// Agreement is ordinal Krippendorff's alpha.
type Agreement struct {
	Alpha Estimate `json:"alpha"`
	// Sentences counts those with two ratings or more.
	Sentences int `json:"sentences"`
	// Undefined says why alpha, or its interval, has no value.
	Undefined string `json:"undefined,omitempty"`
}

// Context tests the first hypothesis, that a sentence's credibility depends on
// its page, on equivalent sentences from different pages.
type Context struct {
	Test
	Pairs int64 `json:"pairs"`
	// Differ is the share of the pairs whose gap is above 0.5.
	Differ Estimate `json:"differ"`
	// DifferByChance is the share that disagreement among raters would give alone.
	DifferByChance Number `json:"differ_by_chance"`
	// Variance is what pages add to a sentence's credibility, beyond that
	// disagreement. The verdict rests on it.
	Variance    Estimate    `json:"variance"`
	MannWhitney MannWhitney `json:"mann_whitney"`
	// Widest lists the pairs with the largest gaps.
	Widest []Pair `json:"widest"`
}

// MannWhitney holds rank tests of the pairs with two ratings or more on each side.
type MannWhitney struct {
	Pairs int `json:"pairs"`
	// U and P compare the pairs' gaps with their gaps once each pair's ratings have
	// been dealt again between its two pages.
	U Number `json:"u"`
	P Number `json:"p"`
	// Significant counts the pairs whose two sets of ratings differ at the 5% level.
	Significant int `json:"significant"`
}

// A Pair is two sentences side by side.
type Pair struct {
	First      Rated  `json:"first"`
	Second     Rated  `json:"second"`
	Similarity Number `json:"similarity"`
}

// Rated is a sentence with its mean rating.
type Rated struct {
	Text        string `json:"text"`
	Page        string `json:"page"`
	Credibility Number `json:"credibility"`
	Ratings     int    `json:"ratings"`
}

// Similarity tests the second hypothesis, that similar sentences have similar
// credibility.
type Similarity struct {
	Test
	Bands []Band `json:"bands"`
	// Pairs counts the similar pairs.
	Pairs int64 `json:"pairs"`
	// Closer is the mean gap of the other pairs less that of the similar ones. The
	// verdict rests on it.
	Closer Estimate `json:"closer"`
	// Pearson correlates similarity with the gap.
	Pearson Estimate `json:"pearson"`
}

// A Band holds the pairs whose similarity is From or more, and below To. The last
// one includes 5.
type Band struct {
	From  int      `json:"from"`
	To    int      `json:"to"`
	Pairs int64    `json:"pairs"`
	Gap   Estimate `json:"gap"` // the mean
	// Same is the share of the pairs whose gap is 0.5 or less.
	Same Number `json:"same"`
}

// Prediction tests the third hypothesis, that a similar sentence predicts
// whether a sentence is highly credible (HC) or highly non-credible (HNC).
type Prediction struct {
	Test
	// HC is a mean of HCFrom or more, and HNC one below HNCBelow.
	HCFrom   Number `json:"hc_from"`
	HNCBelow Number `json:"hnc_below"`
	HC       int    `json:"hc"`
	HNC      int    `json:"hnc"`
	// All counts every pair, as the paper does. HeldOut holds each page out in
	// turn, and pairs its sentences only with those of the other pages.
	All     Table `json:"all"`
	HeldOut Table `json:"held_out"`
	// Lift is how much likelier a held-out sentence is to be HC when a similar one
	// is HC than when that one is HNC. The verdict rests on it.
	Lift    Estimate `json:"lift"`
	Nearest Nearest  `json:"nearest"`
}

// A Table divides the ordered pairs of HC and HNC sentences by the class of the
// first. Its eight shares sum to 1.
type Table struct {
	// Pairs and SimilarPairs count each pair once.
	Pairs        int64    `json:"pairs"`
	SimilarPairs int64    `json:"similar_pairs"`
	FirstHC      TableRow `json:"first_hc"`
	FirstHNC     TableRow `json:"first_hnc"`
	// SameIfSimilar and SameIfNot are the shares of the similar pairs, and of the
	// others, that lie in one class.
	SameIfSimilar Number `json:"same_if_similar"`
	SameIfNot     Number `json:"same_if_not_similar"`
}

// A TableRow divides pairs by the second sentence.
type TableRow struct {
	HCSimilar     Number `json:"hc_similar"`
	HCNotSimilar  Number `json:"hc_not_similar"`
	HNCSimilar    Number `json:"hnc_similar"`
	HNCNotSimilar Number `json:"hnc_not_similar"`
}

// Nearest gives each HC or HNC sentence the class of the most similar such
// sentence on another page, where that one counts as similar.
type Nearest struct {
	Predicted int      `json:"predicted"`
	Accuracy  Estimate `json:"accuracy"`
	// Baseline is the accuracy of always naming the commoner class, on the same
	// sentences.
	Baseline Number `json:"baseline"`
	// Spearman correlates their mean ratings with those of their matches.
	Spearman Number `json:"spearman"`
}

// Shift says how rating a page's sentences changed the rating of the page.
type Shift struct {
	Visits int `json:"visits"`
	Pages  int `json:"pages"`
	// Before and After are the mean ratings in stages A and C.
	Before Number `json:"before"`
	After  Number `json:"after"`
	// Change is the mean of C less A, and Size the mean of its absolute value.
	Change Estimate `json:"change"`
	Size   Estimate `json:"size"`
	// Moves counts the visits by change, from -4 to 4.
	Moves [9]int `json:"moves"`
	// SpearmanBefore and SpearmanAfter correlate each of the page's ratings with the
	// same rater's mean rating of its sentences.
	SpearmanBefore Number `json:"spearman_before"`
	SpearmanAfter  Number `json:"spearman_after"`
	// SpearmanImportance correlates a sentence's two ratings.
	SpearmanImportance Number `json:"spearman_importance"`
	// Missing is the share of the visits that found something important left out.
	Missing Number `json:"missing"`
}

// Histograms hold the counts behind the figures. Bins are even, and include
// their lower edge; the last includes the upper edge too.
type Histograms struct {
	// Ratings counts the single ratings from 1 to 5.
	Ratings [5]float64 `json:"ratings"`
	// Credibility counts sentences by mean rating, from 1 to 5.
	Credibility [MeanBins]int64 `json:"credibility"`
	// Pairs counts compared pairs by similarity, from 0 to 5, and then by gap,
	// from 0 to 4.
	Pairs [SimilarityBins][MeanBins]int64 `json:"pairs"`
	// AfterHC and AfterHNC count the compared pairs whose first sentence is of that
	// class, by band and then by the second one's mean rating, from 1 to 5.
	AfterHC  [Bands][CoarseBins]int64 `json:"after_hc"`
	AfterHNC [Bands][CoarseBins]int64 `json:"after_hnc"`
}

// The sizes of the histograms.
const (
	Bands          = 5
	SimilarityBins = 25
	MeanBins       = 20
	CoarseBins     = 8
)
