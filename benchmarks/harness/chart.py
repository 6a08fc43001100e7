"""The figures that every runtime has, as small bar charts in one SVG."""

from collections.abc import Iterator, Sequence
from html import escape

from benchmarks.harness.figures import Figure

COLUMNS = 2
WIDTH, HEIGHT = 440, 104
LABEL, BAR, ROW = 128, 210, 21
OURS, THEIRS = "#0b6bcb", "#aab3bd"


def draw(figures: Sequence[Figure]) -> str:
    shown = [figure for figure in figures if figure.ranges and figure.unit]
    width, height = COLUMNS * WIDTH, -(-len(shown) // COLUMNS) * HEIGHT + 40
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        'font-family="system-ui, sans-serif" font-size="13" fill="#1c2530">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="16" y="{height - 12}" fill="#5b6673">Shorter is better. Bars are medians, and '
        "lines run from the lowest run to the highest.</text>",
    ]
    for index, figure in enumerate(shown):
        row, column = divmod(index, COLUMNS)
        parts.append(f'<g transform="translate({16 + column * WIDTH} {24 + row * HEIGHT})">')
        parts += [*_panel(figure), "</g>"]
    return "\n".join([*parts, "</svg>", ""])


def _panel(figure: Figure) -> Iterator[str]:
    yield f'<text font-weight="600">{escape(figure.name)}</text>'
    unit = BAR / max(high for _, high in figure.ranges.values())
    for row, (runtime, value) in enumerate({"caulk": figure.value, **figure.peers}.items(), 1):
        y, (low, high) = row * ROW, (LABEL + each * unit for each in figure.ranges[runtime])
        colour = OURS if runtime == "caulk" else THEIRS
        yield (
            f'<text y="{y}">{escape(runtime)}</text>'
            f'<rect x="{LABEL}" y="{y - 12}" width="{value * unit:.1f}" height="15" '
            f'fill="{colour}"/>'
            f'<path d="M{low:.1f} {y - 4.5}H{high:.1f}" stroke="#1c2530"/>'
            f'<text x="{high + 6:.1f}" y="{y}">{figure.show(value)}</text>'
        )
