package whosays

import (
	"context"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/ingest"
)

type (
	// A File is a file, a folder or a stream to be read. Its Path is opened in FS if
	// that is set, and with Reader set it gives only the name. Kind is optional.
	File = ingest.File
	// A FileKind says what a File holds.
	FileKind = ingest.Kind
	// LoadOptions settle what a file leaves ambiguous. The zero value works. The
	// fields are Columns, Encoding, Separator, Decimal, DateOrder, Wide, NoHeader,
	// Sheet, Scale, Missing and Verdicts: see their flags in docs/inputs.md.
	LoadOptions = ingest.Options
	// A FileReport says what Kind and Format the file at Path was taken for, how many
	// Rows were kept, and what was Skipped.
	FileReport = ingest.Report
	// A Skip counts what a FileReport's file had that was passed over for one reason.
	Skip = ingest.Skip
	// A FileError is a fault in a file, with its Path, Line and remedy.
	FileError = ingest.Error
)

// The kinds of File. One that has none is told by its extension and columns, and
// is never taken for Gold.
const (
	Claims     = ingest.Claims
	Documents  = ingest.Documents
	Assertions = ingest.Assertions
	Evidence   = ingest.Evidence
	Gold       = ingest.Gold
	Priors     = ingest.Priors
)

// Load reads files in any of the formats that docs/inputs.md lists. A fault in
// one is a [FileError].
func Load(ctx context.Context, files []File, opt LoadOptions) (*corpus.Inputs, []FileReport, error) {
	return ingest.Load(ctx, files, opt)
}
