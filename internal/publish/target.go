package publish

import (
	"bytes"
	"math"
	"reflect"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/ledger"
	"vaultsync/internal/text/markdown"
	"vaultsync/vault"
)

// A Target is a note that should exist.
type Target struct {
	ID       string
	Path     string // where it goes if it is new
	Activity uint64 // changes only when the work does, which brings the note back if you deleted it
	Fixed    bool   // it is nobody's to move or delete
	Renew    bool   // draw it whatever its inputs, and recreate it if it was deleted
	Force    bool   // restore the parts of ours that you changed
	Purge    bool   // it may hold something that was forgotten
	// Source is called when the note's turn comes, so it can link to any note that has been placed.
	// It runs beside others. If it returns nil, the note is left alone.
	Source func() Source
}

// A Source is a struct whose exported fields are all that a note is drawn from. They are hashed,
// and a note is drawn again only when the hash or its file changes. A field with a Fingerprint
// method stands for whatever can be loaded by it.
type Source interface {
	// Render sets the edit's Text. It runs beside others, and must change nothing outside the edit.
	Render(*Edit) error
}

// An Edit is the change to one file.
type Edit struct {
	ledger.Note        // as it is to be stored; Render may set its Memo
	Old         []byte // nil if there is no file
	Text        []byte // nil to remove the file
	Append      bool   // Text only adds to Old
	Last        bool   // whatever stays of the file is yours from then on
	// ChangedByOthers says that the file is not as we left it, and ChangedInRun not as it was surveyed.
	ChangedByOthers, ChangedInRun bool

	Before func(*ledger.Tx) // if set, runs in the transaction that precedes the write
	After  func(*ledger.Tx) // if set, runs once the file is as planned and Stamp is its own

	target      Target
	index       *Index
	style       markdown.Style
	firstRecord func(id string, r vault.Record) vault.Record // may be nil
	inputs      uint64
	seen        ledger.Stamp
	record      []byte
	drafted     string
	merged      vault.Merged
	err         error // why the file is left alone
}

// Changes reports whether the file is to be written or removed.
func (e *Edit) Changes() bool { return !sameFile(e.Old, e.Text) }

func sameFile(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// Refuse returns a reason to leave one note alone. Any other error from Render ends the run.
func Refuse(reason error) error { return refusal{reason} }

// Merge sets Text to the merge of a draft into the file.
func (e *Edit) Merge(draft vault.Draft) error {
	record, err := e.index.Record(&e.Note)
	if err != nil {
		return err
	}
	if !e.Ours && e.firstRecord != nil {
		record = e.firstRecord(e.ID, record)
	}
	draft.Force, draft.Purge = e.target.Force, e.target.Purge
	draft.Text = e.style.Apply(draft.Text)
	merged, err := vault.Merge(e.Old, draft, record)
	if err != nil {
		return Refuse(err)
	}
	e.Text, e.merged = merged.Text, vault.Merged{Left: merged.Left, InPlace: merged.InPlace, Moved: merged.Moved}
	e.drafted = draft.Text
	e.record, err = merged.Record.MarshalBinary()
	return err
}

// Retire merges a draft that has no text, and removes the file if nothing else is in it.
func (e *Edit) Retire(empty vault.Draft) error {
	if err := e.Merge(empty); err != nil {
		return err
	}
	e.Text = nilIfBlank(e.Text)
	return nil
}

// Hash returns a hash of a value's exported fields, however deep they lie.
func Hash[T any](value T) uint64 { return hash(reflect.ValueOf(value)) }

type fingerprinter interface{ Fingerprint() uint64 }

var textMap = reflect.TypeFor[map[string]string]()

func hash(v reflect.Value) (sum uint64) {
	mix := func(sum, n uint64) uint64 {
		sum = (sum ^ n ^ 0x5851F42D4C957F2D) * 0x9E3779B97F4A7C15
		return sum ^ sum>>29
	}
	switch v.Kind() {
	case reflect.String:
		return xxhash.Sum64String(v.String())
	case reflect.Bool:
		if v.Bool() {
			return 1
		}
	case reflect.Int, reflect.Int32, reflect.Int64:
		return uint64(v.Int())
	case reflect.Uint8, reflect.Uint64:
		return v.Uint()
	case reflect.Float64:
		return math.Float64bits(v.Float())
	case reflect.Pointer:
		if v.IsNil() {
			return 0
		}
		if f, ok := v.Interface().(fingerprinter); ok {
			return f.Fingerprint()
		}
		return mix(1, hash(v.Elem()))
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			sum = mix(sum, hash(v.Index(i)))
		}
	case reflect.Map:
		if v.CanConvert(textMap) { // Most notes have one, and reflection would copy each string.
			for key, value := range v.Convert(textMap).Interface().(map[string]string) {
				sum += mix(mix(0, xxhash.Sum64String(key)), xxhash.Sum64String(value))
			}
			return sum
		}
		for entry := v.MapRange(); entry.Next(); {
			sum += mix(mix(0, hash(entry.Key())), hash(entry.Value())) // A sum has no order.
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				sum = mix(sum, hash(field))
			}
		}
	default:
		panic("publish: cannot hash a " + v.Type().String())
	}
	return sum
}
