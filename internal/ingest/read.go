package ingest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/whosays-dev/whosays/internal/ingest/review"
	"github.com/whosays-dev/whosays/internal/ingest/table"
)

// errWrongKind is wrapped by the error for a format that cannot hold the kind
// of input that the user said it does.
var errWrongKind = errors.New("wrong kind")

func (in *input) wrongKind(wanted string) error {
	return &Error{Path: in.name(), Message: fmt.Sprintf("this is %s, not %s", in.format, wanted), cause: errWrongKind}
}

// read adds an open file to the inputs, by whichever reader fits it.
func (l *loader) read(in *input, inFolder bool) error {
	mayBeDocuments := in.Kind == "" || in.Kind == Documents
	switch {
	case in.isPage():
		return l.readPage(in)
	case in.Kind == Claims && !inFolder && in.isList():
		return l.reported(in, l.readClaimLines)
	case in.format == formatWARC && mayBeDocuments:
		return l.reported(in, l.readWARC)
	case in.format == formatFeed && mayBeDocuments:
		return l.reported(in, l.readFeed)
	case in.format == formatZip:
		z, err := in.archive()
		switch {
		case err != nil:
			return err
		case table.IsWorkbook(z):
		case hasFile(z, "[Content_Types].xml") || hasFile(z, "mimetype"):
			return &Error{Path: in.name(), Message: "this office format is not read: save it as xlsx, CSV, HTML or text", cause: errWrongKind}
		case inFolder:
			return &Error{Path: in.name(), Message: "an archive inside a folder is not opened: name it by itself", cause: errWrongKind}
		default:
			return l.readFolder(in.File, z)
		}
	case in.format == formatJSON && in.Kind != Documents && in.Kind != Evidence && in.Kind != Priors:
		first, err := in.records().Peek()
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case review.Found(first) || strings.Contains(in.head, `"claimReviewed"`) && strings.Contains(in.head, `"reviewRating"`):
			return l.reported(in, l.readFactChecks)
		case in.Kind != Claims && isLabelStudio(first):
			return l.reported(in, l.readLabelStudio)
		}
	}
	return l.readTable(in, inFolder)
}

// reported keeps the file's report if read succeeds.
func (l *loader) reported(in *input, read func(*input) error) error {
	err := read(in)
	if err == nil {
		l.reports = append(l.reports, in.report)
	}
	return err
}

func hasFile(tree fs.FS, name string) bool {
	_, err := fs.Stat(tree, name)
	return err == nil
}

// isPage tells a page from a table. Plain text is a page if it is named or
// given as one, and does not start like a table.
func (in *input) isPage() bool {
	switch {
	case in.format == formatHTML || in.format == formatMarkdown:
		return true
	case in.format != formatText || in.Kind != "" && in.Kind != Documents || in.startsWithHeader():
		return false
	case in.Kind == Documents:
		return true
	}
	inFolder := in.label != ""
	return formatOf(in.ext) == formatText && (inFolder || in.opt.Wide == "" && !in.opt.NoHeader)
}

// isList reports whether the file is plain text with no header.
func (in *input) isList() bool {
	if formatOf(in.ext) != formatText || in.format != formatText || in.startsWithHeader() {
		return false
	}
	first, _, _ := table.NewCSV(strings.NewReader(in.head), in.separator()).Read()
	return !newFields("text|"+synonyms("text")).bind(first, in.opt.Columns)
}

// startsWithHeader reports whether an early row has two known column names. In
// the first row one will do, unless the file is named as a page would be.
func (in *input) startsWithHeader() bool {
	rows := table.NewCSV(strings.NewReader(in.head), in.separator())
	for i := range 5 {
		cells, _, err := rows.Read()
		if err != nil {
			break
		}
		n := knownNames(cells, in.opt.Columns)
		if n >= 2 || n == 1 && i == 0 && (in.Kind == Claims || len(cells) > 1 && formatOf(in.ext) != formatText) {
			return true
		}
	}
	return false
}

// knownNames counts the cells that are usual names of columns.
func knownNames(cells []string, mapping map[string][]string) int {
	known := newFields(sourceNames, claimNames, valueNames+"|stance|truth|trust", textNames, urlNames)
	known.bind(cells, mapping)
	return len(slices.DeleteFunc(known, func(f *field) bool { return !f.found() }))
}
