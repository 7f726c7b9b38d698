package export

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// Manifest is the hidden file that marks a results folder. It lists the
	// files that the last Commit wrote, which the next may replace or remove.
	Manifest = ".whosays-results"

	stagePrefix = ".whosays-stage-"
)

// A Folder collects new results in a hidden folder beside the old ones, which
// stay untouched until Commit.
type Folder struct {
	dir, stage string

	mu    sync.Mutex
	names []string
}

// Stage starts new results for dir, creating it if need be.
func Stage(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot write results: %w", err)
	}
	removeStale(dir)
	stage, err := os.MkdirTemp(dir, stagePrefix)
	if err != nil {
		return nil, fmt.Errorf("cannot write results: %w", err)
	}
	return &Folder{dir: dir, stage: stage}, nil
}

// removeStale clears away what killed runs staged. A recent stage may belong to
// a run that is still going.
func removeStale(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), stagePrefix) {
			continue
		}
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.RemoveAll(filepath.Join(dir, e.Name()))
		}
	}
}

// WriteFile stages the file name. Several goroutines may call it at once.
func (f *Folder) WriteFile(name string, write func(io.Writer) error) error {
	file, err := os.Create(filepath.Join(f.stage, name))
	if err == nil {
		err = errors.Join(write(file), file.Close())
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", filepath.Join(f.dir, name), err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.names = append(f.names, name)
	return nil
}

// WriteTable stages a table, as name plus the format's extension.
func (f *Folder) WriteTable(name string, format Format, columns []Column, write func(*Writer) error) error {
	if format == "" {
		format = CSV
	}
	return f.WriteFile(name+"."+string(format), func(out io.Writer) error {
		w := NewWriter(out, format, columns)
		return errors.Join(write(w), w.Close())
	})
}

// Commit puts the staged files in place, and removes those of the previous
// Commit that have no successor, so that two runs' results never mix. It will
// not replace a file that no Commit wrote. On failure the old results are back.
func (f *Folder) Commit() error {
	previous := written(f.dir)
	if err := checkOurs(f.dir, f.names, previous); err != nil {
		return err
	}
	slices.Sort(f.names)
	list := strings.Join(f.names, "\n") + "\n"
	if err := os.WriteFile(filepath.Join(f.stage, Manifest), []byte(list), 0o666); err != nil {
		return err
	}
	var moves [][2]string
	for _, name := range append(previous, Manifest) {
		if old := filepath.Join(f.dir, name); exists(old) {
			moves = append(moves, [2]string{old, filepath.Join(f.stage, ".old-"+name)})
		}
	}
	for _, name := range append([]string{Manifest}, slices.Compact(f.names)...) {
		moves = append(moves, [2]string{filepath.Join(f.stage, name), filepath.Join(f.dir, name)})
	}
	for i, move := range moves {
		if err := os.Rename(move[0], move[1]); err != nil {
			for _, done := range slices.Backward(moves[:i]) {
				err = errors.Join(err, os.Rename(done[1], done[0]))
			}
			return fmt.Errorf("replacing the results in %s: %w", f.dir, err)
		}
	}
	f.Abort()
	return nil
}

// Abort discards what is staged. After Commit it does nothing.
func (f *Folder) Abort() { _ = os.RemoveAll(f.stage) }

// CheckFree returns the error that Commit would give for writing the named
// files to dir, so that a long run can fail before it starts.
func CheckFree(dir string, names ...string) error {
	if dir == "" {
		return errors.New("the results' folder has an empty name: name one with --out")
	} else if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, and results need a folder: name one with --out", dir)
	} else if _, err := os.Lstat(filepath.Join(dir, Manifest)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("results cannot go in %s (%w): choose another folder with --out", dir, errors.Unwrap(err))
	}
	return checkOurs(dir, names, written(dir))
}

// Replaces reports whether a Commit to dir would replace or remove the file at
// path, which its user may have edited or written over since the last.
func Replaces(dir, path string) bool {
	file, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(written(dir), func(name string) bool {
		result, err := os.Lstat(filepath.Join(dir, name))
		return err == nil && os.SameFile(file, result)
	})
}

// checkOurs protects above all an input called claims.csv.
func checkOurs(dir string, names, ours []string) error {
	for _, name := range names {
		if path := filepath.Join(dir, name); exists(path) && !slices.Contains(ours, name) {
			return fmt.Errorf("%s is not an earlier result, and would be overwritten: move it, or choose another folder with --out", path)
		}
	}
	return nil
}

// written returns the files in dir that its manifest lists.
func written(dir string) []string {
	list, _ := os.ReadFile(filepath.Join(dir, Manifest))
	var names []string
	for name := range strings.Lines(string(list)) {
		name = strings.TrimSpace(name)
		info, err := os.Lstat(filepath.Join(dir, name))
		if err == nil && name == filepath.Base(name) && !info.IsDir() {
			names = append(names, name)
		}
	}
	return names
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
