"""A signal over time as SVG, with the phases behind it and the faults beneath."""

import math
from collections.abc import Callable, Collection, Iterator
from html import escape

from caulk.soak.report.model import Period, Plot, Report, quantity

_WIDTH, _HEIGHT = 420, 170
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 414, 18, 136
_LETTER = 6.2
"""About how wide a label's letters are."""


def svg(plot: Plot, report: Report, leaky: Collection[str]) -> str:
    """Draws a plot, in which the phases named in `leaky` stand out."""
    values = [value for _, value in plot.points]
    low, high = min(values), max(values)
    if plot.unit != "bytes" or low == high:
        low, high = 0, max(high, 1)
    seconds = max(report.seconds, plot.points[-1][0], 1)

    def x(time: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * time / seconds, 1)

    def y(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP - 6) * (value - low) / (high - low), 1)

    def band(period: Period, style: str, top: float, height: float) -> str:
        width = max(1.0, round(x(period.end) - x(period.start), 1))
        place = f'x="{x(period.start)}" y="{top}" width="{width}" height="{height}"'
        return f'<rect class="{style}" {place}><title>{escape(period.name)}</title></rect>'

    def shapes() -> Iterator[str]:
        for number, phase in enumerate(report.phases):
            style = "leaky" if phase.name in leaky else "odd" if number % 2 else "even"
            yield band(phase, style, _TOP, _BOTTOM - _TOP)
        yield from _names(report.phases, leaky, x)
        yield from (band(fault, "fault", _BOTTOM + 3, 7) for fault in report.faults)
        for value in (low, high):
            yield f'<path class="rule" d="M{_LEFT} {y(value)}H{_RIGHT}"/>'
            shown = quantity(value, plot.unit) if plot.unit == "bytes" else f"{value:,.0f}"
            yield _label(_LEFT - 6, y(value) + 3, "end", shown)
        for time in range(0, math.ceil(seconds * 0.97), _step(seconds)):
            yield _label(x(time), _HEIGHT - 10, "middle", f"{time} s")
        points = " ".join(f"{x(time)},{y(value)}" for time, value in plot.points)
        yield f'<polyline points="{points}"/>'

    named = f'role="img" aria-label="{escape(plot.signal)} over time"'
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" {named}>{"".join(shapes())}</svg>'


def _names(
    phases: list[Period], leaky: Collection[str], x: Callable[[float], float]
) -> Iterator[str]:
    """Names the phases that stand out, and then those others that there is room for."""
    taken: list[tuple[float, float]] = []
    for phase in sorted(phases, key=lambda each: each.name not in leaky):
        half = _LETTER * len(phase.name) / 2
        middle = round(min(x((phase.start + phase.end) / 2), _WIDTH - half), 1)
        fits = phase.name in leaky or x(phase.end) - x(phase.start) > 2 * half
        if fits and all(abs(middle - other) > half + its_half for other, its_half in taken):
            taken.append((middle, half))
            yield _label(middle, _TOP - 5, "middle", phase.name)


def _label(x: float, y: float, anchor: str, text: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _step(seconds: float) -> int:
    steps = (each * 10**power for power in range(12) for each in (1, 2, 5))
    return int(next(step for step in steps if seconds / step <= 6))
