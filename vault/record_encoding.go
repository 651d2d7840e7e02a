package vault

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"vaultsync/internal/ledger/pack"
)

// MarshalBinary implements encoding.BinaryMarshaler. Later releases read what it writes.
func (r Record) MarshalBinary() ([]byte, error) {
	out := append(make([]byte, 0, 32+20*len(r.parts)), recordFormat)
	out = binary.AppendUvarint(out, withFlag(r.number, r.unconfirmed))
	out = binary.AppendUvarint(out, uint64(len(r.versions)))
	for _, v := range r.versions {
		out = binary.AppendUvarint(out, withFlag(v.number, v.pure))
		out = binary.LittleEndian.AppendUint64(out, v.sum)
	}
	for _, key := range slices.Sorted(maps.Keys(r.parts)) {
		w := r.parts[key]
		out = binary.LittleEndian.AppendUint64(out, key)
		out = binary.AppendUvarint(out, withFlag(w.since, w.deleted))
		out = binary.AppendUvarint(out, uint64(len(w.texts)))
		for _, text := range w.texts {
			out = binary.LittleEndian.AppendUint64(out, text.sum)
			out = binary.AppendUvarint(out, text.version)
		}
		out = w.line.appendTo(out)
	}
	return out, nil
}

func (l lineRecord) appendTo(out pack.Writer) []byte {
	out.String(l.key)
	if l.key != "" {
		out.Hash(l.scope)
		out.Hash(l.list)
		out.Int(int64(l.position))
		out.Hash(l.reworded)
	}
	return out
}

func withFlag(n uint64, flag bool) uint64 {
	if flag {
		return n<<1 | 1
	}
	return n << 1
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler. No data is the zero Record.
func (r *Record) UnmarshalBinary(data []byte) error {
	*r = Record{}
	if len(data) == 0 {
		return nil
	}
	format := data[0]
	if format < 1 || format > recordFormat {
		return errors.New("the record of a note has an unknown format")
	}
	in := pack.NewReader(data[1:])
	read := Record{parts: map[uint64]written{}}
	number := in.Uint()
	read.number, read.unconfirmed = number>>1, number&1 == 1
	for range in.Count() {
		number := in.Uint()
		read.versions = append(read.versions, version{number >> 1, in.Hash(), number&1 == 1})
	}
	for in.More() {
		key, w := in.Hash(), written{since: in.Uint()}
		if format > 1 {
			w.since, w.deleted = w.since>>1, w.since&1 == 1
		}
		for range in.Count() {
			text := wording{in.Hash(), w.since}
			if format > 1 {
				text.version = in.Uint()
			}
			w.texts = append(w.texts, text)
		}
		if format > 2 {
			w.line.key = in.String()
		}
		if w.line.key != "" {
			w.line = lineRecord{w.line.key, in.Hash(), in.Hash(), int(in.Int()), in.Hash()}
		}
		read.parts[key] = w
	}
	if format == 1 {
		read.dateLatestTexts()
	}
	if in.Err() == nil {
		*r = read
	}
	return in.Err()
}

// dateLatestTexts makes up for format 1, which gives no text a version. What changed most often is
// taken to have changed in the last write.
func (r *Record) dateLatestTexts() {
	most := 1
	for key, w := range r.parts {
		if key != proofKey {
			most = max(most, len(w.texts))
		}
	}
	for _, w := range r.parts {
		if most > 1 && len(w.texts) == most {
			w.texts[most-1].version = r.number
		}
	}
}
