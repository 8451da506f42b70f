"""Replay a run for the numbers that each of its pictures needs, and hand them to the views."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from neurosim import inputs
from neurosim.building.records import record_of
from neurosim.errors import NeurosimError
from neurosim.inputs import Array
from neurosim.network.neuron import BIAS
from neurosim.network.wiring import Link
from neurosim.pictures.drawn import plots
from neurosim.pictures.drawn.model_pictures import answer_panel
from neurosim.pictures.drawn.scene import Scene
from neurosim.pictures.film import Film
from neurosim.training import probes
from neurosim.training.firing import outputs_of
from neurosim.training.state import Learner

if TYPE_CHECKING:
    from neurosim.history import History

MOST_FRAMES = 300


def telling_epochs(losses: Sequence[float], count: int) -> list[int]:
    """Choose moments from the start to the end, closer together where the loss moves.

    >>> telling_epochs([8, 4, 2, 1] + [1] * 96, 6)
    [0, 1, 2, 3, 43, 100]
    """
    count, values = min(count, len(losses) + 1), np.asarray(losses, dtype=float)
    if count == len(losses) + 1:
        return list(range(count))
    # In logarithms, so that the end of a fall counts too; but not its endless tail.
    movement = abs(np.diff(np.log(values + 0.05 * values[0] + 1e-300), append=np.nan))
    movement[-1] = 0.0
    shares = 0.35 / len(values) + 0.65 * movement / (movement.sum() or 1.0)
    travelled = np.append(0, np.cumsum(shares))
    epochs = np.interp(np.linspace(0, travelled[-1], count), travelled, np.arange(len(travelled)))
    turns = np.arange(count)  # No epoch may come twice.
    spare = np.minimum(np.maximum.accumulate(epochs.round() - turns), len(travelled) - count)
    return [int(epoch) for epoch in spare + turns]


def plot_curves(
    runs: Sequence["History"], metric: str, labels: Sequence[str] | None, ax: Axes | None
) -> Axes:
    inputs.choice(metric, "metric", ["loss", "accuracy"])
    if not all(isinstance(run, type(runs[0])) for run in runs):
        raise NeurosimError("plot overlays other histories. For accuracy, use metric='accuracy'.")
    if metric == "accuracy" and any(run.task.kind == "regression" for run in runs):
        raise NeurosimError("accuracy is for classes, but the targets are numbers. Plot the loss.")
    if labels is None:
        labels = [f"run {number + 1}" for number in range(len(runs))] if runs[1:] else [""]
    if isinstance(labels, str) or len(labels) != len(runs):
        raise NeurosimError(f"labels is {labels!r}, but must list {len(runs)}: one for each run.")
    curves = [
        (str(label), run.replay.first_epoch, run.curves[metric], run.curves[f"validation {metric}"])
        for label, run in zip(labels, runs, strict=True)
    ]
    return plots.plot_curves(curves, metric, ax)


def plot_gradients(history: "History", ax: Axes | None) -> Axes:
    epochs, examples = telling_epochs(history.loss, 30), probes.some_rows(history.examples, 256)
    sizes = []
    for network in history.replay.moments(epochs):
        sizes.append(probes.gradient_sizes(network, examples))
    layers = network.layers[1:]
    shown = np.linspace(0, len(layers) - 1, min(len(layers), 10)).round().astype(int)
    by_layer = {layers[index].name: np.array(sizes)[:, index] for index in shown}
    return plots.plot_gradients(
        [history.replay.first_epoch + epoch for epoch in epochs], by_layer, ax
    )


def plot_surface(history: "History", links: Sequence[Link], ax: Axes | None) -> Axes:
    network = history.model_at(history.epochs)
    links = list(links) or _most_moved(history.model_at(0), network)
    if (
        len(links) != 2
        or links[0] == links[1]
        or not all(isinstance(link, tuple) for link in links)
    ):
        raise NeurosimError(
            "a surface takes two weights: plot_surface(('x1', 'h1'), ('bias', 'h1'))."
        )
    moments = history.replay.moments(telling_epochs(history.loss, 60))
    path = np.array([[moment[link].synaptic_weight for link in links] for moment in moments])
    reach = np.maximum(0.6 * np.ptp(path, axis=0), 1.0)
    across, up = np.linspace(path.min(axis=0) - reach, path.max(axis=0) + reach, 25).T
    points = np.column_stack([part.ravel() for part in np.meshgrid(across, up)])
    losses = probes.losses_at(network, links, points, probes.some_rows(history.examples, 256))
    losses = losses.reshape(len(up), len(across))
    if not (losses < plots.LARGEST).any():
        raise NeurosimError("the loss overflows all over this surface. Train at a smaller rate.")
    names = [
        f"bias of {end}" if start == BIAS else f"weight {start} → {end}" for start, end in links
    ]
    title = "Other weights as the run left them" if len(network.parameters()) > 2 else ""
    return plots.plot_surface((across, up), losses, path, names, title, ax)


def _most_moved(first: Learner, last: Learner) -> list[Link]:
    before, after = record_of(first).parameters, record_of(last).parameters
    return sorted(before.keys() & after, key=lambda link: (-abs(after[link] - before[link]), link))[
        :2
    ]


def scene_of(history: "History") -> Scene:
    """The three panels, with the loss axes fixed for the whole run."""
    panel = partial(answer_panel, examples=probes.some_rows(history.examples), task=history.task)
    scene = Scene(record_of(history.model_at(0)), panel, history.validation is not None)
    first, losses = history.replay.first_epoch, [*history.loss, *history.validation_loss] or [1.0]
    top = min(max(losses), 100 * losses[0]) or 1.0  # A loss that blows up may leave the panel.
    scene.set_loss_limits(first, first + history.epochs, 1.08 * top)
    return scene


def animate(history: "History", frames: int) -> Film:
    epochs = telling_epochs(history.loss, inputs.whole(frames, "frames", 2, MOST_FRAMES))
    captions = [_caption(history, epoch) for epoch in epochs]
    return Film((scene.frame() for scene in staged(history, epochs)), epochs, captions)


def staged(history: "History", epochs: list[int]) -> Iterator[Scene]:
    """Yield one scene, moved to each epoch in turn."""
    scene = scene_of(history)
    links = scene.diagram.layout.links
    # Width is on one scale throughout, so that a weight is seen to grow.
    largest = (
        max(
            abs(weight)
            for kept in history.replay.checkpoints.values()
            for weight in _weights_of(kept.state.links, kept.state.values, links)
        )
        if links
        else 1.0
    )
    for epoch, network in zip(epochs, history.replay.moments(epochs), strict=True):
        present = network.parameters()
        weights = {
            link: present[link].synaptic_weight if link in present else 0.0 for link in links
        }
        losses = history.loss[: epoch + 1], history.validation_loss[: epoch + 1]
        caption = f"epoch {history.replay.first_epoch + epoch:,}"
        scene.show(weights, largest, partial(outputs_of, network), losses, caption)
        yield scene


def _weights_of(links: list[Link], values: Array, wanted: list[Link]) -> list[float]:
    chosen = set(wanted)
    return [value for link, value in zip(links, values.tolist(), strict=True) if link in chosen]


def _caption(history: "History", epoch: int) -> str:
    figures = [
        f"{name} {curve[min(epoch, len(curve) - 1)]:.4g}"
        for name, curve in history.curves.items()
        if curve
    ]
    return f"Epoch {history.replay.first_epoch + epoch:,}: {', '.join(figures)}"
