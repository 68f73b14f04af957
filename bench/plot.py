"""Draws the benchmark's times as bars, each kind of work to its own scale."""

from html import escape

WIDTH, LABELS, BARS, ROW = 720, 120, 510, 19
COLOURS = {"Blockhouse": "#1f6feb", "floor": "#c4ccd4"}


def words(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def plot(results: dict[str, dict[str, float]]) -> str:
    shapes, top = [], 4
    for title, times in results.items():
        top += ROW + 8
        shapes.append(f'<text x="12" y="{top}" font-weight="bold">{escape(title)}</text>')
        for name, seconds in times.items():
            top += ROW
            length = max(1.5, BARS * seconds / max(times.values()))
            colour = COLOURS.get(name, "#6e7781")
            shapes += [
                f'<text x="{LABELS - 8}" y="{top}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{LABELS}" y="{top - 11}" width="{length:.1f}" height="13" fill="{colour}"/>',
                f'<text x="{LABELS + length + 6:.1f}" y="{top}">{words(seconds)}</text>',
            ]
    frame = f'viewBox="0 0 {WIDTH} {top + 14}" width="{WIDTH}" font-family="sans-serif" font-size="13"'
    paper = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', paper, *shapes, "</svg>\n"])
