// Package study holds the types of a rating study: its pages and raters, and the
// [Analysis] of their ratings. It does no I/O.
//
// A whosays.Study runs one in a workspace, and whosays.Models.AnalyzeRatings
// analyzes ratings from anywhere. docs/study.md explains both.
package study
