"""Plots for the notebooks. A plot is its data, and is drawn only when it is displayed."""

import logging
import math
import textwrap
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from io import BytesIO
from itertools import pairwise
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Series = Mapping[str, Iterable[float | None]]  # a label and its values; None leaves a gap

WIDTH, HEIGHT = 640, 380  # in CSS pixels. The PNG has twice as many, for sharp screens.
# Colour, marker, dashes and hatching, so that no series is told by colour alone. The colours are
# Okabe and Ito's for colour-blind readers (those with a contrast of 3 to 1 on white), and a grey.
STYLES = [
    ("#0072b2", "o", "-", ""),
    ("#d55e00", "s", "--", "//"),
    ("#000000", "^", ":", ".."),
    ("#009e73", "D", "-.", "xx"),
    ("#cc79a7", "v", (0, (6, 2, 1, 2, 1, 2)), "\\\\"),
    ("#666666", "X", (0, (9, 3)), "--"),
]


def lines(
    x: Iterable[Any], series: Series, *, xlabel: str, ylabel: str, alt: str, log: bool = False
) -> "Plot":
    """One line for each series. `alt` says in a sentence what the picture shows.

    >>> plot = lines([1, 2, 3], {"all": [1, 0, 0]}, xlabel="n", ylabel="boards", alt="It falls.")
    >>> plot.series
    {'all': [1, 0, 0]}
    """
    return _plot(_draw_lines, x, series, xlabel, ylabel, alt, log)


def bars(
    x: Iterable[Any], series: Series, *, xlabel: str, ylabel: str, alt: str, log: bool = False
) -> "Plot":
    """One bar for each series at each x, which may be a number or a name."""
    return _plot(_draw_bars, x, series, xlabel, ylabel, alt, log)


def heat_map(rows: Iterable[Iterable[float]], *, label: str, alt: str) -> "Plot":
    """A board with each square shaded by its number. `label` says what the numbers count."""
    series = {f"row {i}": list(row) for i, row in enumerate(rows)}
    columns = range(len(series.get("row 0", [])))
    return _plot(_draw_heat, columns, series, "column", label, alt, False)


@dataclass(frozen=True, repr=False)
class Plot:
    """What `lines`, `bars` and `heat_map` return."""

    _draw: Callable[["Plot", "Axes"], None]
    x: list[Any]
    series: dict[str, list[Any]]
    xlabel: str
    ylabel: str
    alt: str
    log: bool

    def figure(self) -> "Figure":
        """A matplotlib figure, to restyle or save. It has its own white ground, for dark themes."""
        # On a new machine matplotlib would say, in the notebook, that it is looking for fonts.
        logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
        from matplotlib import style
        from matplotlib.figure import Figure

        with style.context(["default", {"font.size": 10.5, "text.parse_math": False}]):
            figure = Figure((WIDTH / 100, HEIGHT / 100), dpi=200, layout="compressed")
            axes = figure.subplots()
            axes.set(xlabel=self.xlabel, ylabel=self.ylabel, axisbelow=True)
            self._draw(self, axes)
        return figure

    def __repr__(self) -> str:
        # nbval skips pictures but compares text, so the text changes whenever the data does.
        return f"<Plot {zlib.crc32(self._caption().encode()):08x}: {self.alt}>"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        png = BytesIO()
        self.figure().savefig(png, format="png", dpi=200, facecolor="white", transparent=False)
        data = {"image/png": b64encode(png.getvalue()).decode(), "text/plain": repr(self)}
        return data, {"image/png": {"width": WIDTH, "height": HEIGHT, "alt": self.alt}}

    def _ipython_display_(self) -> None:
        # Exported pages give a PNG its alt text. JupyterLab does not, so a caption says it too.
        from IPython.display import publish_display_data

        publish_display_data(*self._repr_mimebundle_())
        publish_display_data({"text/html": self._caption()})

    def _caption(self) -> str:
        """The alt text, which unfolds into a table of the data."""
        head = "".join(f"<th>{escape(name)}</th>" for name in [self.xlabel, *self.series])
        body = "".join(
            "<tr>" + "".join(f"<td>{escape(_text(value))}</td>" for value in row) + "</tr>"
            for row in zip(self.x, *self.series.values(), strict=True)
        )
        return (
            f'<details style="max-width:{WIDTH}px"><summary>{escape(self.alt)}</summary>'
            f"<table><caption>{escape(self.ylabel)}</caption>"
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></details>"
        )


def _plot(
    draw: Callable[[Plot, "Axes"], None],
    x: Iterable[Any],
    series: Series,
    xlabel: str,
    ylabel: str,
    alt: str,
    log: bool,
) -> Plot:
    if not isinstance(series, Mapping):
        raise TypeError('The series must be a dict of label and values, as in {"all": [1, 0, 0]}.')
    xs, data = list(x), {str(label): list(ys) for label, ys in series.items()}
    if not xs or not data:
        raise ValueError("There is nothing to plot: give at least one value.")
    if len(data) > len(STYLES) and draw is not _draw_heat:
        raise ValueError(f"A plot can tell {len(STYLES)} series apart, not {len(data)}: split it.")
    for label, ys in data.items():
        if len(ys) != len(xs):
            raise ValueError(f"{label!r} has {len(ys)} values, but it needs {len(xs)}.")
        for y in ys:
            if y is not None and not (isinstance(y, Real) and abs(y) < 1e300):
                raise ValueError(f"{label!r} holds {y!r:.40}: give numbers, or None for a gap.")
            if log and y is not None and y < 0:
                raise ValueError(f"{label!r} holds {y}, which a log scale cannot show.")
    return Plot(draw, xs, data, xlabel, ylabel, alt, log)


def _draw_lines(plot: Plot, axes: "Axes") -> None:
    for i, (label, ys) in enumerate(plot.series.items()):
        colour, marker, dashes, _ = STYLES[i]
        style: dict[str, Any] = {"color": colour, "marker": marker, "linestyle": dashes}
        style |= {"markersize": 5.5, "markerfacecolor": colour if i < 2 else "white"}
        every = math.ceil(len(ys) / 32)  # more markers than that would hide the line
        axes.plot(plot.x, _floats(ys), label=label, markevery=every, clip_on=False, **style)
    if all(isinstance(x, Integral) for x in plot.x):
        axes.locator_params(axis="x", integer=True, nbins=14 if max(plot.x) < 100 else 8)
        axes.xaxis.set_major_formatter(lambda x, _: _text(x))
    _finish(plot, axes, from_zero=False)


def _draw_bars(plot: Plot, axes: "Axes") -> None:
    width, places = 0.8 / len(plot.series), range(len(plot.x))
    digits = max(len(_text(y)) for ys in plot.series.values() for y in ys)
    for i, (label, ys) in enumerate(plot.series.items()):
        colour, _, _, hatch = STYLES[i]
        centres = [place - 0.4 + (i + 0.5) * width for place in places]
        drawn = axes.bar(centres, _floats(ys), width, label=label, hatch=hatch)
        for bar in drawn:
            bar.set(facecolor=colour, edgecolor="white")
        if digits * len(plot.x) * len(plot.series) < 64:  # there is room for all the numbers
            axes.bar_label(drawn, [_text(y) for y in ys], padding=2, fontsize=9)
    every = math.ceil(len(plot.x) / 20)
    room = 50 // len(places[::every])  # in letters, from the middle of one name to the next
    names = [textwrap.fill(_text(x), room, break_long_words=False) for x in plot.x[::every]]
    widths = [max(map(len, name.split("\n"))) for name in names]
    needed = max([room, *((left + right) / 2 + 0.5 for left, right in pairwise(widths))])
    axes.set_xticks(places[::every], names, fontsize=max(7, 10.5 * room / needed))
    axes.margins(y=0.1)
    _finish(plot, axes, from_zero=True)


def _draw_heat(plot: Plot, axes: "Axes") -> None:
    rows = [_floats(row) for row in plot.series.values()]
    most = max((value for row in rows for value in row if value > 0), default=1)
    image = axes.imshow(rows, cmap="Blues", vmin=0, vmax=most)
    whole = all(isinstance(value, Integral) for row in plot.series.values() for value in row)
    axes.figure.colorbar(image, label=plot.ylabel).ax.locator_params(axis="y", integer=whole)
    axes.set(ylabel="row", xticks=plot.x, yticks=range(len(rows)))
    texts = [[_text(value) for value in row] for row in plot.series.values()]
    size = min(10.5, 330 / len(plot.x) / max(2, *(len(text) for row in texts for text in row)))
    for r, row in enumerate(rows if size >= 6 else []):
        for c, value in enumerate(row):
            ink = "white" if value > 0.7 * most else "black"
            axes.text(c, r, texts[r][c], ha="center", va="center", color=ink, fontsize=size)


def _finish(plot: Plot, axes: "Axes", *, from_zero: bool) -> None:
    """The y axis, the grid and the legend."""
    values = [y for ys in plot.series.values() for y in ys if y is not None]
    if plot.log and any(values):
        low = math.floor(math.log10(min(y for y in values if y)))
        low = min(low, 0) if from_zero else low  # or the lengths of bars would mislead
        high = max(low + 1, math.ceil(math.log10(max(values))))
        every = math.ceil((high - low) / 9)
        ticks = [10.0**power for power in range(low, high + 1, every)]
        if from_zero or 0 in values:  # zero has no logarithm, so it gets a rung of its own
            axes.set_yscale("symlog", linthresh=ticks[0], linscale=0.6 * every)
            ticks.insert(0, 0)
        else:
            axes.set_yscale("log")
        axes.set_yticks(ticks)
        axes.minorticks_off()
        axes.set_ylim(ticks[0], max(ticks[-1], max(values) * 10 ** (0.08 * (high - low))))
        axes.set_ylabel(f"{plot.ylabel} (log scale)")
    elif min(values, default=0) >= 0:
        axes.set_ylim(bottom=0)
        axes.locator_params(axis="y", integer=all(isinstance(y, Integral) for y in values))
    largest = max(values, default=0) / (1 if plot.log else 100)  # even steps read best in full
    axes.yaxis.set_major_formatter(lambda y, _: _tick(y, largest))
    axes.grid(axis="y", color="#dddddd")
    axes.spines[["top", "right"]].set_visible(False)
    if len(plot.series) > 1:  # above the plot, where it can hide no data
        columns = len(plot.series) if len("".join(plot.series)) < 72 - 9 * len(plot.series) else 2
        axes.figure.legend(loc="outside upper center", ncols=columns, frameon=False, handlelength=3)


def _floats(values: list[Any]) -> list[float]:
    return [math.nan if value is None else float(value) for value in values]


def _text(value: Any) -> str:
    """A value in a table or a label. Floats are rounded, since their last digits vary by machine.

    >>> [_text(value) for value in (15720, 2 / 3, 1234.5678, None, "sets")]
    ['15,720', '0.6667', '1,235', '', 'sets']
    """
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, Real):
        rounded = float(f"{float(value):.4g}")
        return f"{rounded:,.0f}" if 1000 <= abs(rounded) < 1e15 else f"{rounded:g}"
    return "" if value is None else str(value)


def _tick(y: float, largest: float) -> str:
    """A number on the y axis, as a power of ten if the axis reaches far.

    >>> _tick(1000, 5000), _tick(1000, 1e9), _tick(2.5e9, 3e9)
    ('1,000', '10³', '2.5×10⁹')
    """
    if y == 0 or abs(y) >= 1e-4 and (largest < 1e6 or abs(y) <= 10):
        return _text(y)
    digits, power = f"{y:.3e}".split("e")
    raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"10{raised}" if float(digits) == 1 else f"{float(digits):g}×10{raised}"
