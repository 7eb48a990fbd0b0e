"""Draws figures of small panels as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

COLOURS = ["#1f5fa8", "#d9730d", "#3a9d5d", "#8a94a1", "#b0479f", "#7a5c2e", "#d23b3b"]
COLUMNS, WIDTH, HEIGHT, MARGIN_X, MARGIN_Y = 4, 170, 120, 52, 52

Point = tuple[float, float]


@dataclass(frozen=True)
class Panel:
    """All values are fractions. With `bars`, a point's x is an index into those."""

    title: str
    series: Mapping[str, Sequence[Point]]
    bars: Sequence[str] = ()
    stacked: bool = False


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f"<text {place}>{escape(words)}</text>"


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{colour}"/>'


def _lines(panel: Panel, colours: Mapping[str, str], top: float) -> Iterator[str]:
    right = max(1.0, *(x for points in panel.series.values() for x, _ in points))
    for tick in (0, 0.25, 0.5, 0.75, 1):
        yield _text(WIDTH * tick / right, HEIGHT + 13, f"{tick:.0%}")
    for name, points in panel.series.items():
        places = [(WIDTH * x / right, HEIGHT * (1 - y / top)) for x, y in points]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
        yield f'<polyline points="{path}" fill="none" stroke="{colours[name]}"/>'
        yield from (_box(x - 2, y - 2, 4, 4, colours[name]) for x, y in places)


def _bars(panel: Panel, colours: Mapping[str, str], top: float) -> Iterator[str]:
    slot = WIDTH / len(panel.bars)
    width = 0.8 * slot / (1 if panel.stacked else len(panel.series))
    for index, label in enumerate(panel.bars):
        yield _text(slot * (index + 0.5), HEIGHT + 13, label)
    bases: dict[float, float] = {}
    for place, (name, points) in enumerate(panel.series.items()):
        for x, y in points:
            bases[x] = y + (bases.get(x, 0) if panel.stacked else 0)
            left = slot * (x + 0.1) + (0 if panel.stacked else place * width)
            upper = HEIGHT * (1 - bases[x] / top)
            yield _box(left, upper, width, HEIGHT * y / top, colours[name])


def _panel(panel: Panel, colours: Mapping[str, str]) -> Iterator[str]:
    top = max(1.0, *(y for points in panel.series.values() for _, y in points))
    yield f'<g font-weight="bold">{_text(WIDTH / 2, -8, panel.title)}</g>'
    for tick in (0, 0.25, 0.5, 0.75, 1):
        y = HEIGHT * (1 - tick / top)
        yield _box(0, y, WIDTH, 0.7, "#d5dae1")
        yield _text(-5, y + 3, f"{tick:.0%}", "end")
    yield from (_bars if panel.bars else _lines)(panel, colours, top)


def write_figure(file: Path, caption: str, panels: Sequence[Panel]) -> None:
    """Draws the panels in rows, under the caption and one legend."""
    names = dict.fromkeys(name for panel in panels for name in panel.series)
    colours = dict(zip(names, COLOURS))
    width = COLUMNS * (WIDTH + MARGIN_X) + 20
    height = 40 + -(-len(panels) // COLUMNS) * (HEIGHT + MARGIN_Y)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="10">',
        _box(0, 0, width, height, "#fff"),
        f'<g font-size="13">{_text(10, 18, caption, "start")}</g>',
    ]
    for index, (name, colour) in enumerate(colours.items()):
        parts.append(_box(10 + 125 * index, 27, 9, 9, colour))
        parts.append(_text(23 + 125 * index, 35, name, "start"))
    for index, panel in enumerate(panels):
        row, column = divmod(index, COLUMNS)
        x, y = 45 + column * (WIDTH + MARGIN_X), 68 + row * (HEIGHT + MARGIN_Y)
        drawing = "".join(_panel(panel, colours))
        parts.append(f'<g transform="translate({x} {y})">{drawing}</g>')
    file.write_text("\n".join([*parts, "</svg>\n"]))
