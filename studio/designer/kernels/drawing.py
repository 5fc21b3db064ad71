"""A simulation's chart as SVG, which the page, a notebook and the Markdown export all show."""

import math
from html import escape

from playproof.contracts.designer import Chart

WIDTH, HEIGHT = 520, 230
_LEFT, _TOP, _WIDE, _HIGH = 52, 30, 452, 160
_COLOURS = ("#16a06a", "#e8710a", "#3b82f6")


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that span the range."""
    rough = (high - low or abs(high) or 1) / 4
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= rough)
    first = math.floor(low / step)
    return [step * each for each in range(first, max(first + 1, math.ceil(high / step)) + 1)]


def _text(x: float, y: float, text: str | float, anchor: str = "middle", colour: str = "#8289a3") -> str:
    shown = escape(text) if isinstance(text, str) else f"{text:,.6g}" if abs(text) < 1e6 else f"{text:.2g}"
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{shown}</text>'


def svg(chart: Chart) -> str:
    columns = list(zip(*chart.series.values(), strict=True))
    tops = [sum(each) for each in columns] if chart.bars else [value for each in columns for value in each]
    rungs, gap = _ticks(min(0, *tops), max(0, *tops)), chart.x[1] - chart.x[0] if len(chart.x) > 1 else 1
    left, right = chart.x[0] - gap / 2, chart.x[-1] + gap / 2

    def across(x: float) -> float:
        return _LEFT + _WIDE * (x - left) / (right - left or 1)

    def up(y: float) -> float:
        return _TOP + _HIGH * (rungs[-1] - y) / (rungs[-1] - rungs[0])

    parts = [_text(4, 14, chart.y_label, "start"), _text(_LEFT + _WIDE / 2, HEIGHT - 4, chart.x_label[:70])]
    for y in rungs:
        parts += [f'<path d="M{_LEFT} {up(y):.1f}h{_WIDE}" stroke="#8289a344"/>', _text(_LEFT - 6, up(y) + 4, y, "end")]
    parts += [_text(across(x), _TOP + _HIGH + 16, x) for x in _ticks(left, right) if left <= x <= right]
    floors, wide = [0.0] * len(chart.x), _WIDE / len(chart.x) * 0.85
    for at, ((name, values), colour) in enumerate(zip(chart.series.items(), _COLOURS, strict=False)):
        parts.append(_text(WIDTH - 4 - 100 * (len(chart.series) - 1 - at), 14, f"● {name}", "end", colour))
        if chart.bars:
            bars = (
                f"M{across(x):.1f} {up(f):.1f}V{up(f + y):.1f}" for x, y, f in zip(chart.x, values, floors, strict=True)
            )
            parts.append(f'<path d="{"".join(bars)}" stroke="{colour}" stroke-width="{min(wide, 60):.1f}"/>')
            floors = [floor + value for floor, value in zip(floors, values, strict=True)]
        else:
            points = " ".join(f"{across(x):.1f},{up(y):.1f}" for x, y in zip(chart.x, values, strict=True))
            line = f'fill="none" stroke="{colour}" stroke-width="{1.5 if at else 3}" stroke-linecap="round"'
            parts.append(f'<path d="M{points}h0" {line}/>')
    size = f'width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">{"".join(parts)}</svg>'
    )
