package ingest

import (
	"slices"
)

// layouts returns the layouts to try for a kind of file, in order. The first
// is the one that an error describes.
func layouts(kind Kind, opt Options, inFolder bool) []layout {
	var (
		claims = layout{
			kind: Claims, read: (*loader).readClaims,
			columns: []string{"text|claim_text|statement|sentence|claim_reviewed|vclaim|claim|question", claimNames + "|vclaim_id?", "group|group_id|set?"},
		}
		documents = layout{
			kind: Documents, read: (*loader).readDocuments,
			columns: []string{
				textNames + "|maintext|sentence|description|html|raw_html", outletNames + "|account|screen_name|handle?", urlNames + "?",
				"id|doc_id|document_id|article_id|document?", "title|headline|metadata.title?", dateNames + "?", "claim_id?",
				"author|username|user?",
			},
			fits: func(_ []string, f fields) bool {
				return f.get("source").found() || f.get("url").found() || kind != "" && f.get("author").found()
			},
		}
		assertions = layout{
			kind: Assertions, read: (*loader).readAssertions,
			columns: []string{
				sourceNames + "|url", claimNames, valueNames + "?", "stance?", propertyNames + "?",
				"confidence?", dateNames + "?",
			},
			fits:       func(_ []string, f fields) bool { return f.get("value").found() || f.get("stance").found() },
			byPosition: []string{"source", "claim_id", "value"},
		}
		evidence = layout{
			kind: Evidence, read: (*loader).readEvidence,
			columns: []string{
				sourceNames + "|url", claimNames, "supports|support|entailment|entails", "refutes|refute|contradiction|contradicts",
				"neutral|nei|not_enough_info?", "document|doc_id|document_id?", "quote|evidence|text|passage?",
			},
		}
		gold = layout{
			kind: Gold, read: (*loader).readGold,
			columns: []string{
				claimNames, "value|gold|gold_label|true_label|ground_truth|correct_answer|truth|veracity|" + valueNames,
				propertyNames + "?",
			},
			byPosition: []string{"claim_id", "value"},
		}
		priors = layout{
			kind: Priors, read: (*loader).readPriors,
			columns: []string{
				sourceNames + "|url", "trust|prior|credibility_score|credibility|reliability|accuracy|skill|score|pc1", "strength?",
			},
			byPosition: []string{"source", "trust"},
		}
	)
	if opt.Wide != "" {
		assertions.byPosition = nil
	}
	exports := []layout{mturkLayout(), qualtricsLayout(Assertions, (*loader).readSurvey)}
	wide := wideLayout(opt)
	switch kind {
	case Claims:
		return []layout{claims}
	case Documents:
		return []layout{documents}
	case Assertions:
		return slices.Concat([]layout{assertions}, exports, []layout{wide})
	case Evidence:
		return []layout{evidence}
	case Gold:
		return []layout{gold}
	case Priors:
		return []layout{priors}
	}

	// With only its columns to go by, a table must say more.
	plainly := assertions
	plainly.fits = func(header []string, f fields) bool {
		return assertions.fits(header, f) && (has(header, "value|stance") || f.get("value").mapped != "" || f.get("stance").found())
	}
	claims.fits = func(header []string, f fields) bool {
		vague := isOneOf(header[f.get("text").column], "claim|question") && filled(header) > 1 && !has(header, "claim_id|id")
		return !vague && (f.get("claim_id").found() || filled(header) == 1) && !has(header, sourceNames+"|evidence")
	}
	gold.fits = func(header []string, f fields) bool {
		return filled(header) == 2 || filled(header) == 3 && f.get("property").found()
	}
	gold.read, gold.byPosition, priors.byPosition = (*loader).passOverGold, nil, nil
	all := slices.Concat([]layout{evidence, plainly, documents, assertions}, exports, []layout{priors, claims, gold})
	if inFolder {
		return all // too many other tables look like a wide one
	}
	return append(all, wide)
}
