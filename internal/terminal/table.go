package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	columnGap      = "  "
	narrowestWidth = 8
)

// Table prints rows in columns under header, which may be nil. On a terminal
// the widest columns are cut to fit; in a pipe nothing is cut.
func (p *Printer) Table(header []string, rows [][]any) {
	if header != nil {
		heading := make([]any, len(header))
		for i, title := range header {
			heading[i] = Bold(title)
		}
		rows = append([][]any{heading}, rows...)
	}
	widths := p.columnWidths(rows)
	var table strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			text := Line(fmt.Sprint(cell), widths[i])
			line.WriteString(p.paint(cell, text))
			line.WriteString(strings.Repeat(" ", max(0, widths[i]-runewidth.StringWidth(text))) + columnGap)
		}
		table.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	p.write(table.String())
}

func (p *Printer) columnWidths(rows [][]any) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], runewidth.StringWidth(Line(fmt.Sprint(cell), 0)))
		}
	}
	total := len(columnGap) * (len(widths) - 1)
	for _, width := range widths {
		total += width
	}
	for ; p.width > 0 && total > p.width && slices.Max(widths) > narrowestWidth; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}
