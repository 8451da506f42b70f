"""Plots of plain numbers: curves, a loss surface, a confusion matrix and ROC curves."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from neurosim.inputs import Array
from neurosim.pictures.answers import LARGEST
from neurosim.pictures.drawn.figures import axes_for, label_axes, literal
from neurosim.pictures.palette import (
    BLUE,
    DASHES,
    GREY,
    INK,
    ORANGE,
    TYPE_SIZE,
    class_colour,
    line_colour,
    tint,
)

SHADES = LinearSegmentedColormap.from_list("shades", [tint(BLUE, 0), tint(BLUE, 0.6)])
Curve = tuple[Sequence[float] | Array, Sequence[float] | Array]  # across, up


def legend(ax: Axes, lines: Mapping[str, Any], **options: Any) -> None:
    """Name the lines. Handing them over keeps a user's label that starts with an underscore."""
    options = {"fontsize": TYPE_SIZE - 2, "ncols": 1 + len(lines) // 8, **options}
    ax.legend(list(lines.values()), list(lines), **options)


def count_epochs(ax: Axes) -> None:
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))


def plot_curves(
    runs: Sequence[tuple[str, int, list[float], list[float]]], metric: str, ax: Axes | None
) -> Axes:
    """Each run is (label, first epoch, training figures, validation figures)."""
    ax, lines = axes_for(ax), {}
    for number, (label, first, training, validation) in enumerate(runs, len(ax.lines)):
        parts = {"training": training, "validation": validation}
        for part, values in parts.items():
            if len(values):
                is_held_out = part == "validation"
                words = literal(label), part if len(validation) or not label else ""
                name = ", ".join(filter(None, words))
                (lines[name],) = ax.plot(
                    first + np.arange(len(values)),
                    np.minimum(values, LARGEST),
                    color=line_colour(number + (is_held_out and len(runs) == 1)),
                    linestyle=DASHES if is_held_out else "-",
                    marker="o" if len(values) <= 30 else "",
                    linewidth=2,
                    label=name,
                )
    _scale_curves(ax, metric)
    if not ax.lines:
        ax.set_title("No epoch was finished", fontsize=TYPE_SIZE)
    label_axes(ax, "epoch", metric)
    count_epochs(ax)
    if len(ax.lines) > 1 or runs[0][0]:
        legend(ax, {str(line.get_label()): line for line in ax.lines})
    return ax


def _scale_curves(ax: Axes, metric: str) -> None:
    """Start at 0; but a loss that blew up would flatten all else, so it gets a log scale."""
    curves = [np.asarray(line.get_ydata()) for line in ax.lines]
    if metric == "accuracy":
        ax.set_ylim(-0.03, 1.03)
    elif any(curve.max() > 100 * curve[0] > 0 for curve in curves):
        ax.set_yscale("log")
        lowest = min(curve[curve > 0].min(initial=1.0) for curve in curves)
        ax.set_ylim(lowest / 2, min(2 * max(curve.max() for curve in curves), lowest * 1e30))
    else:
        top = max((curve.max() for curve in curves), default=0) or 1.0
        ax.set_ylim(-0.02 * top, 1.05 * top)


def plot_gradients(epochs: Sequence[int], sizes: Mapping[str, Array], ax: Axes | None) -> Axes:
    """A line for each layer, on a log scale, where a vanishing gradient shows as a staircase."""
    ax, lines = axes_for(ax), {}
    for number, (name, values) in enumerate(sizes.items()):
        (lines[literal(name)],) = ax.plot(
            epochs,
            np.minimum(values, LARGEST),
            color=line_colour(number),
            linewidth=2,
            marker="os^Dv"[number % 5],
            markevery=max(len(epochs) // 8, 1),
        )
    if any((values > 0).any() for values in sizes.values()):
        ax.set_yscale("log", nonpositive="mask")
    label_axes(ax, "epoch", "gradient size (root mean square)")
    count_epochs(ax)
    if lines:
        legend(ax, lines, loc="center left", bbox_to_anchor=(1, 0.5), ncols=1)
    return ax


def plot_surface(
    grid: Curve, losses: Array, path: Array, names: Sequence[str], title: str, ax: Axes | None
) -> Axes:
    """A contour map of the loss, dark where it is low, with a path from start to end."""
    ax = axes_for(ax, (6.2, 4.8))
    losses = np.fmin(losses, LARGEST)
    levels = np.unique(np.quantile(losses, np.linspace(0, 1, 15)))
    levels = levels if len(levels) > 1 else levels * [0.5, 1.5] + [-0.5, 0.5]
    colours = SHADES(np.linspace(1, 0, len(levels) - 1))
    bands = ax.contourf(*grid, losses, levels=levels, colors=colours)
    bar = ax.figure.colorbar(bands, cax=ax.inset_axes((1.03, 0, 0.04, 1)), format="%.3g")
    bar.set_label("loss", fontsize=TYPE_SIZE)
    ax.plot(*path.T, color=INK, linewidth=1.8, marker=".", markersize=5)
    (start,) = ax.plot(*path[0], "o", color="white", markeredgecolor=INK, markersize=10)
    (end,) = ax.plot(*path[-1], "*", color=ORANGE, markeredgecolor=INK, markersize=17)
    legend(ax, {"start": start, "end": end})
    label_axes(ax, names[0], names[1], title)
    return ax


class ConfusionGrid:
    """A row for each true class and a column for each answer, shaded by the row's share."""

    def __init__(self, ax: Axes, labels: Sequence[object]) -> None:
        count, names = len(labels), [literal(label, 18) for label in labels]
        edges = np.arange(count + 1) - 0.5
        self.cells = ax.pcolormesh(
            edges, edges, np.zeros((count, count)), cmap=SHADES, vmin=0, vmax=1
        )
        size = min(TYPE_SIZE + 2, 105 / count)
        places = np.ndindex(count, count) if count <= 15 else ()
        style: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": size, "color": INK}
        self.counts = {place: ax.text(place[1], place[0], "", **style) for place in places}
        self.moving = [self.cells, *self.counts.values()]
        ticks = range(0, count, 1 + count // 21)
        slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if sum(map(len, names)) > 30 else {}
        ax.set_xticks(ticks, names[:: ticks.step], **slant)
        ax.set_yticks(ticks, names[:: ticks.step])
        ax.set(ylim=(count - 0.5, -0.5), aspect="equal")
        label_axes(ax, "predicted class", "true class")

    def show(self, confusion: Array) -> None:
        self.cells.set_array(confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1))
        for place, text in self.counts.items():
            text.set_text(str(confusion[place]) if confusion[place] or len(confusion) <= 4 else "")


def plot_roc(curves: Mapping[str, Curve], ax: Axes | None) -> Axes:
    """Each curve is (false positive rates, true positive rates)."""
    ax, lines = axes_for(ax, (5.2, 4.8)), {}
    ax.plot([0, 1], [0, 1], color=GREY, linestyle=":")  # what guessing gives
    for number, (name, (false, true)) in enumerate(curves.items()):
        label = f"{literal(name, 20)}: AUC {np.trapezoid(true, false):.3f}"
        style = DASHES if number % 2 else "-"
        colour = class_colour(number) if len(curves) > 1 else BLUE
        (lines[label],) = ax.plot(false, true, color=colour, linewidth=2, linestyle=style)
    ax.set_aspect("equal")
    label_axes(ax, "false positive rate", "true positive rate")
    legend(ax, dict(list(lines.items())[:10]), loc="lower right", ncols=1)
    return ax
