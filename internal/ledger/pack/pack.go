// Package pack is the binary encoding of the ledger's bulk data: varints, 64-bit hashes and
// counted strings, in an order that writer and reader agree on. JSON would take most of the time
// of an import.
package pack

import (
	"encoding/binary"
	"errors"
)

// ErrDamaged says that data ended early or holds an impossible length.
var ErrDamaged = errors.New("stored data is damaged")

// A Writer is the bytes written so far.
type Writer []byte

// Uint appends a number that is usually small.
func (w *Writer) Uint(n uint64) { *w = binary.AppendUvarint(*w, n) }

// Int appends a signed number.
func (w *Writer) Int(n int64) { *w = binary.AppendVarint(*w, n) }

// Count appends the length of the list that follows.
func (w *Writer) Count(n int) { w.Uint(uint64(n)) }

// Hash appends a number that uses all its bits.
func (w *Writer) Hash(n uint64) { *w = binary.LittleEndian.AppendUint64(*w, n) }

// String appends s.
func (w *Writer) String(s string) {
	w.Count(len(s))
	*w = append(*w, s...)
}

// Flags appends up to 64 booleans.
func (w *Writer) Flags(flags ...bool) {
	var bits uint64
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	w.Uint(bits)
}

// A Reader reads what a Writer wrote. After damage it yields zero values, and Err says so.
type Reader struct {
	data string // one copy, which the strings read from it share
	err  error
}

// NewReader returns a Reader of a copy of data.
func NewReader(data []byte) *Reader { return &Reader{data: string(data)} }

// More reports whether anything is left.
func (r *Reader) More() bool { return r.data != "" }

// Err returns ErrDamaged if a read went wrong.
func (r *Reader) Err() error { return r.err }

func (r *Reader) fail() { r.data, r.err = "", ErrDamaged }

// Uint reads what Writer.Uint wrote.
func (r *Reader) Uint() uint64 {
	var n uint64
	for i := range min(len(r.data), binary.MaxVarintLen64) {
		b := r.data[i]
		n |= uint64(b&0x7f) << (7 * i)
		if b < 0x80 {
			r.data = r.data[i+1:]
			return n
		}
	}
	r.fail()
	return 0
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int() int64 {
	n := r.Uint()
	return int64(n>>1) ^ -int64(n&1)
}

// Count reads the length of a list, which is never more than the bytes that are left.
func (r *Reader) Count() int {
	n := r.Uint()
	if n > uint64(len(r.data)) {
		r.fail()
		return 0
	}
	return int(n)
}

// Hash reads what Writer.Hash wrote.
func (r *Reader) Hash() uint64 {
	if len(r.data) < 8 {
		r.fail()
		return 0
	}
	n := binary.LittleEndian.Uint64([]byte(r.data[:8]))
	r.data = r.data[8:]
	return n
}

// String reads what Writer.String wrote.
func (r *Reader) String() string {
	n := r.Count()
	s := r.data[:n]
	r.data = r.data[n:]
	return s
}

// Nested returns a reader of packed data that Writer.String wrote. A copy of it reads from where it stood.
func (r *Reader) Nested() Reader { return Reader{data: r.String()} }

// Flags reads what Writer.Flags wrote.
func (r *Reader) Flags(flags ...*bool) {
	bits := r.Uint()
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}
