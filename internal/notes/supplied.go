package notes

import (
	"vaultsync/internal/digest"
	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/phrase"
)

// markOf returns what follows a text to say whose it is.
func markOf(byModel bool) string {
	if byModel {
		return modelMark
	}
	return ""
}

func (s *sessionPage) openLine(p digest.Point) string {
	return openLabel(p.Kind, s.Speaker) + inert.Line(phrase.Shorten(p.Text, 260)) + markOf(p.ByModel)
}

func (s *sessionPage) decisionLines() (lines []string) {
	for i, p := range s.Decisions {
		if i >= s.Supplied {
			p.Text = phrase.Shorten(p.Text, 400)
		}
		lines = append(lines, s.about(s.ID, p, inert.Line(p.Text)+markOf(p.ByModel)))
	}
	return lines
}
