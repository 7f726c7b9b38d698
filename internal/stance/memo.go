package stance

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/whosays-dev/whosays/internal/cache"
)

// Notes are what readers made of passages, in a form that can be stored. They
// hold hashes and numbers, and no text.
type Notes struct {
	Keys   []byte    // a cache.Key for each note
	Values []float64 // valuesPerNote for each note
}

const valuesPerNote = 4

// A Memo spares readers the passages that they read in an earlier run, and takes
// notes for the next. The score cache spares only the models, and when few
// passages are new, the features cost more than those. It is safe for
// concurrent use.
type Memo struct {
	earlier map[cache.Key]Reading

	mu       sync.Mutex
	used     map[cache.Key]Reading
	recalled int
}

// NewMemo returns a memo that starts from an earlier one's notes.
func NewMemo(notes Notes) *Memo {
	const size = len(cache.Key{})
	n := min(len(notes.Keys)/size, len(notes.Values)/valuesPerNote)
	m := &Memo{earlier: make(map[cache.Key]Reading, n), used: make(map[cache.Key]Reading, n)}
	for i := range n {
		v := notes.Values[i*valuesPerNote:]
		m.earlier[cache.Key(notes.Keys[i*size:])] = Reading{v[0], v[1], v[2], v[3]}
	}
	return m
}

// Notes returns all that was read or recalled through m, and nothing older.
func (m *Memo) Notes() Notes {
	m.mu.Lock()
	defer m.mu.Unlock()
	var notes Notes
	for key, r := range m.used {
		notes.Keys, notes.Values = append(notes.Keys, key[:]...), append(notes.Values, r.Supports, r.Refutes, r.Reports, r.Silent)
	}
	return notes
}

// Recalled counts the distinct passages that Reader.Read was spared.
func (m *Memo) Recalled() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.recalled
}

// Remembering returns r with a memo. Setting must name all that r's results
// depend on besides its weights: the program's version, and the models.
func (r *Reader) Remembering(m *Memo, setting string) (*Reader, error) {
	weights, err := json.Marshal(r.weights)
	identity := cache.NewKey(setting, string(weights))
	return &Reader{weights: r.weights, models: r.models, memo: m, identity: string(identity[:])}, err
}

// The kinds of note. One of closeness holds its cosine as Supports.
const (
	skimNote      = "skim"
	readNote      = "read"
	closenessNote = "closeness"
)

// recall returns a passage's key, and its note if there is one.
func (r *Reader) recall(kind string, p Passage) (cache.Key, Reading, bool) {
	key := cache.NewKey(r.identity, kind, p.Claim.text, p.Context, p.Text)
	reading, ok := r.memo.earlier[key]
	return key, reading, ok
}

func (m *Memo) note(key cache.Key, r Reading, spared bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, seen := m.used[key]; spared && !seen {
		m.recalled++
	}
	m.used[key] = r
}

// Skim reads one passage with a lite reader, which cannot fail.
func (r *Reader) Skim(p Passage, t *Texts) Reading {
	if r.memo == nil {
		return r.skim(p, t)
	}
	key, reading, ok := r.recall(skimNote, p)
	if !ok {
		reading = r.skim(p, t)
	}
	r.memo.note(key, reading, false)
	return reading
}

// Read returns a reading of each passage, in order.
func (r *Reader) Read(ctx context.Context, passages []Passage) ([]Reading, error) {
	return r.remember(readNote, passages, func(fresh []Passage) ([]Reading, error) { return r.read(ctx, fresh) })
}

// Closeness returns the cosine of the embeddings of each passage and its claim.
// A lite reader has no embedder, and gives zeros.
func (r *Reader) Closeness(ctx context.Context, passages []Passage) ([]float64, error) {
	if r.memo == nil || r.models == nil {
		return r.closeness(ctx, passages)
	}
	notes, err := r.remember(closenessNote, passages, func(fresh []Passage) ([]Reading, error) {
		cosines, err := r.closeness(ctx, fresh)
		notes := make([]Reading, len(cosines))
		for i, cosine := range cosines {
			notes[i].Supports = cosine
		}
		return notes, err
	})
	cosines := make([]float64, len(notes))
	for i, note := range notes {
		cosines[i] = note.Supports
	}
	return cosines, err
}

// remember gives compute only the passages that have no note.
func (r *Reader) remember(kind string, passages []Passage, compute func([]Passage) ([]Reading, error)) ([]Reading, error) {
	if r.memo == nil {
		return compute(passages)
	}
	keys, readings, known := make([]cache.Key, len(passages)), make([]Reading, len(passages)), make([]bool, len(passages))
	var fresh []Passage
	for i, p := range passages {
		if keys[i], readings[i], known[i] = r.recall(kind, p); !known[i] {
			fresh = append(fresh, p)
		}
	}
	computed, err := compute(fresh)
	if err != nil {
		return nil, err
	}
	for i := range readings {
		if !known[i] {
			readings[i], computed = computed[0], computed[1:]
		}
		r.memo.note(keys[i], readings[i], known[i] && kind == readNote)
	}
	return readings, nil
}
