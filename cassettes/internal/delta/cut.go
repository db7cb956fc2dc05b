package delta

import "bytes"

// Where pieces are cut is the writer's own affair: readers only follow copies.
const (
	shortPiece = 64   // below this a copy costs more than compression does
	longPiece  = 2048 // from this size a new piece is cut again by content
)

// structuralCut returns the size of data's first piece. It ends where a JSON
// object ends inside a list or another object, so that an item is the same
// pieces whatever is added before or after it.
func structuralCut(data []byte) int {
	for at := shortPiece - 1; at < len(data); {
		brace := bytes.IndexByte(data[at:], '}')
		if brace < 0 {
			break
		}
		at += brace + 1
		if at < len(data) && (data[at] == ',' || data[at] == ']') {
			return at
		}
	}
	return len(data)
}

// contentCut returns the size of data's first piece by a rolling hash, for
// bytes with no structure. Pieces average about 750 bytes.
func contentCut(data []byte) int {
	const least, most, boundaryBits = 256, 8192, 9
	data = data[:min(len(data), most)]
	var hash uint64
	for at := least - 64; at < len(data); at++ {
		hash = hash<<1 + (uint64(data[at])+1)*0x9E3779B97F4A7C15
		if hash>>(64-boundaryBits) == 0 && at >= least {
			return at
		}
	}
	return len(data)
}
