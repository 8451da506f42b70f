"""Fire a network for the numbers that each of its pictures needs, and hand them to the views."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from neurosim import datasets, inputs
from neurosim.building import checks, own_code
from neurosim.building.records import record_of
from neurosim.errors import NeurosimError
from neurosim.inputs import Array, Data
from neurosim.network.network import Network
from neurosim.pictures.drawn import maps, plots
from neurosim.pictures.drawn.diagram import Diagram, diagram_axes
from neurosim.pictures.drawn.figures import axes_for, label_axes
from neurosim.pictures.drawn.scene import Panel
from neurosim.pictures.layout import Layout
from neurosim.scoring import metrics
from neurosim.scoring.metrics import Task
from neurosim.training.examples import Examples, checked_examples
from neurosim.training.firing import outputs_of


def _checked(network: Network, X: Data, Y: Data) -> tuple[Examples, Task]:
    examples = checked_examples(network, X, Y)
    return examples, Task.of(network.output_neurons[0].activation, examples.targets)


def _class_names(task: Task, targets: Array) -> list[str]:
    """The classes as the targets write them; none for regression."""
    if task.kind == "regression":
        return []
    if task.kind == "multiclass":
        return [str(number) for number in range(targets.shape[1])]
    return ["0" if task.cut else "-1", "1"]


def _as_one_question(task: Task, targets: Array) -> Task:
    """Sigmoid outputs with exactly one 1 in each row are classes too, as in many textbooks."""
    is_one_hot = task.kind == "multilabel" and (task.truths(targets).sum(axis=1) == 1).all()
    return Task("multiclass") if is_one_hot else task


class OneOutput:
    """A map of a single output, for a network whose outputs answer separate questions."""

    def __init__(self, panel: Panel, column: int) -> None:
        self.panel, self.column, self.moving = panel, column, panel.moving

    def show(self, predict: maps.Predict) -> None:
        self.panel.show(lambda rows: predict(rows)[:, [self.column]])


class ConfusionPanel:
    """The confusion matrix, as a panel that can be shown new answers."""

    def __init__(self, ax: Axes, examples: Examples, task: Task, labels: Sequence[object]) -> None:
        self.examples, self.task, self.grid = examples, task, plots.ConfusionGrid(ax, labels)
        self.moving: list[Artist] = [*self.grid.moving]

    def show(self, predict: maps.Predict) -> None:
        counts = np.array(
            metrics.confusion(self.task, predict(self.examples.inputs), self.examples.targets)
        )
        self.grid.show(counts.sum(axis=0) if counts.ndim == 3 else counts)


def answer_panel(
    ax: Axes,
    examples: Examples,
    task: Task,
    steps: int = 64,
    names: Sequence[str] = (),
    column: int = 0,
) -> Panel:
    """The picture that suits these rows: a curve, a map, a confusion matrix or a scatter."""
    (rows, targets), task = examples, _as_one_question(task, examples.targets)
    classes = _class_names(task, targets)
    if datasets.features_in(rows) is None:
        if classes:
            return ConfusionPanel(ax, examples, task, classes)
        return maps.AnswersAgainstTargets(ax, rows, targets)
    plane = maps.Plane(rows, names)
    if plane.dimensions == 1:
        return maps.FittedCurve(ax, plane, targets)
    truths = (task.classes(targets) if classes else targets)[
        :, 0 if task.kind == "multiclass" else column
    ]
    panel = maps.DecisionMap(ax, plane, truths, classes, task.cut, steps)
    if task.kind == "multiclass" or targets.shape[1] == 1:
        return panel
    ax.set_title(f"o{column + 1}", loc="left")
    return OneOutput(panel, column)


def plot_decision(network: Network, X: Data, Y: Data, output: str, ax: Axes | None) -> Axes:
    examples, task = _checked(network, X, Y)
    outputs = [neuron.name for neuron in network.output_neurons]
    column = outputs.index(inputs.choice(output, "output", outputs))
    maps.Plane(examples.inputs)  # Refuse too many inputs before a figure is made.
    ax, steps = axes_for(ax, (5.2, 4.8)), 64 if own_code.has_own_code(network) else 200
    given = checks.column_names(X) if hasattr(X, "columns") else []
    names = network.column_names if set(given) == set(network.column_names) else given
    answer_panel(ax, examples, task, steps, names, column).show(partial(outputs_of, network))
    return ax


def plot_neurons(network: Network, X: Data, ax: Axes | None) -> Axes:
    plane, record = maps.Plane(checks.checked_inputs(network, X)), record_of(network)
    layout = Layout(record, characters=0)
    caption = "Each map spans the inputs: blue is +, orange is −."
    diagram = Diagram(record, layout, diagram_axes(layout, ax), caption)
    diagram.show_weights(record.parameters)
    diagram.write_notes({name: name for name in layout.centres})
    maps.NeuronMaps(diagram, plane, steps=48).show(partial(outputs_of, network, everyone=True))
    return diagram.ax


def plot_hidden(network: Network, X: Data, Y: Data, layer: int | None, ax: Axes | None) -> Axes:
    (examples, task), layers = _checked(network, X, Y), network.layers
    if len(layers) == 2:
        raise NeurosimError("this network has no hidden layer. Try NetworkModel([2, 2, 1]).")
    index = len(layers) - 2 if layer is None else inputs.whole(layer, "layer", 1, len(layers) - 2)
    (rows, targets), neurons = (
        examples.taken(maps.sample(len(examples.inputs))),
        layers[index].neurons,
    )
    first = sum(earlier.count for earlier in layers[1:index])
    values = outputs_of(network, rows, everyone=True)[:, first : first + len(neurons)]
    points, names = _flattened(values, [f"a({neuron.name})" for neuron in neurons])
    ax, task = axes_for(ax, (5.2, 4.8)), _as_one_question(task, examples.targets)
    if task.kind == "regression":
        maps.scatter_values(ax, points, targets[:, 0])
    else:
        maps.scatter_classes(ax, points, task.classes(targets)[:, 0], _class_names(task, targets))
    ax.margins(0.2 if len(rows) <= 8 else 0.05)
    if len(rows) <= 8 and rows.shape[1] <= 3:
        maps.name_points(ax, points, [", ".join(f"{x:g}" for x in row) for row in rows])
    ax.set_box_aspect(1)
    label_axes(ax, *names)
    return ax


def _flattened(values: Array, names: list[str]) -> tuple[Array, list[str]]:
    """Two columns to draw: the neurons themselves, or the two directions of widest spread."""
    if len(names) <= 2:
        return np.pad(values, ((0, 0), (0, 2 - len(names)))), [*names, ""][:2]
    centred = values - values.mean(axis=0)
    directions = np.linalg.eigh(centred.T @ centred).eigenvectors[:, :-3:-1]
    return centred @ directions, [f"widest spread of {len(names)} neurons", "next widest"]


def _labelled_classes(
    network: Network, X: Data, Y: Data, labels: Sequence[object] | None
) -> tuple[Examples, Task, list[object]]:
    examples, task = _checked(network, X, Y)
    task = _as_one_question(task, examples.targets)
    names = _class_names(task, examples.targets)
    if not names:
        raise NeurosimError("this plot is for classes, but the targets are numbers. Use evaluate.")
    if task.kind == "multilabel":
        names = [neuron.name for neuron in network.output_neurons]
    if labels is not None and len(labels) != len(names):
        raise NeurosimError(f"got {len(labels)} labels, but {len(names)} are needed: {names}.")
    return examples, task, list(names if labels is None else labels)


def plot_confusion(
    network: Network, X: Data, Y: Data, labels: Sequence[object] | None, ax: Axes | None
) -> Axes:
    examples, task, names = _labelled_classes(network, X, Y, labels)
    ax = axes_for(ax, (5.2, 4.8))
    if task.kind == "multilabel":
        ax.set_title(f"All {len(names)} labels together")
        names = [*_class_names(task, examples.targets)]
    ConfusionPanel(ax, examples, task, names).show(partial(outputs_of, network))
    return ax


def plot_roc(
    network: Network, X: Data, Y: Data, labels: Sequence[object] | None, ax: Axes | None
) -> Axes:
    (rows, targets), task, names = _labelled_classes(network, X, Y, labels)
    names = names[1:] if task.kind == "binary" else names
    columns = zip(names, outputs_of(network, rows).T, task.truths(targets).T, strict=True)
    curves = {
        f"class {name}" if labels is None else str(name): metrics.roc_curve(scores, truths)
        for name, scores, truths in columns
        if truths.any() and not truths.all()
    }
    if not curves:
        raise NeurosimError("a ROC curve needs rows of two classes, but these are all of one.")
    return plots.plot_roc(curves, ax)
