package digest

import "slices"

// A Piece is one request with the short ones that carried it on, such as "yes" or "commit it", and what came of them.
type Piece struct {
	Request  string // its start
	Commits  []Point
	Closings []Message // the messages that ended its turns, whole
	Weight   int
}

// pieces divides the work. The last closing message is left out, since it says where the work stands.
func (d *Digest) pieces(outcomes []Point, last *Turn) (all []Piece) {
	var began []int64
	uncommitted := false // the piece has edits that no commit has followed
	for _, turn := range d.Turns {
		if turn.Rewound && len(turn.Commits) == 0 || turn.Automatic && !turn.worked() {
			continue
		}
		if carriesOn := uncommitted && len(turn.edits) == 0 && len(turn.Commits) > 0 || turn.Command == "" && isShortAnswer(turn.Request); len(all) == 0 || !carriesOn {
			all, began, uncommitted = append(all, Piece{Request: turn.asTyped(70)}), append(began, turn.At), false
		}
		uncommitted = (uncommitted || len(turn.edits) > 0) && len(turn.Commits) == 0
		piece := &all[len(all)-1]
		piece.Weight += weigh(turn.Steps)
		if turn.Closing != "" && turn != last && !turn.Rewound {
			piece.Closings = append(piece.Closings, Message{At: turn.Replies[len(turn.Replies)-1].At, Text: turn.Closing})
		}
	}
	for _, p := range outcomes {
		if next, _ := slices.BinarySearch(began, p.At+1); p.Kind == KindCommit && !p.Deleted && next > 0 {
			all[next-1].Commits = append(all[next-1].Commits, p)
		}
	}
	return slices.DeleteFunc(all, func(p Piece) bool { return len(p.Commits)+len(p.Closings) == 0 })
}
