"""Draw the pictures of what a network answers."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from neurosim import inputs
from neurosim.building import own_code
from neurosim.building.examples import Examples, checked_examples, checked_inputs, input_names
from neurosim.building.records import record_of
from neurosim.errors import NeurosimError
from neurosim.inputs import Data
from neurosim.network.network import Network
from neurosim.pictures import answers
from neurosim.pictures.drawn import maps, plots
from neurosim.pictures.drawn.diagram import Diagram, diagram_axes
from neurosim.pictures.drawn.figures import axes_for, label_axes
from neurosim.pictures.layout import Layout
from neurosim.scoring.metrics import roc_curve
from neurosim.scoring.task import Task
from neurosim.training.firing import outputs_of

Labels = Sequence[object] | None


def _checked(network: Network, X: Data, Y: Data) -> tuple[Examples, Task]:
    examples = checked_examples(network, X, Y).as_floats()
    return examples, Task.of(network.output_neurons[0].activation, examples.targets)


def plot_decision(network: Network, X: Data, Y: Data, output: str, ax: Axes | None) -> Axes:
    examples, task = _checked(network, X, Y)
    outputs = [neuron.name for neuron in network.output_neurons]
    column = outputs.index(inputs.choice(output, "output", outputs))
    answers.Plane(examples.inputs, steps=2)  # Refuse too many inputs before a figure is made.
    steps = 64 if own_code.has_own_code(network) else 200
    view = answers.AnswerView(examples, task, steps, input_names(network, X), column)
    ax = axes_for(ax, (5.2, 4.8))
    maps.answer_panel(ax, view).show(view.answers(network))
    return ax


def plot_neurons(network: Network, X: Data, ax: Axes | None) -> Axes:
    plane = answers.Plane(checked_inputs(network, X).astype(float), steps=48)
    record = record_of(network)
    layout = Layout(record, characters=0)
    caption = "Each map spans the inputs: blue is +, orange is −."
    diagram = Diagram(record, layout, diagram_axes(layout, ax), caption)
    diagram.show_weights(record.parameters)
    diagram.write_notes({name: name for name in layout.centres})
    maps.NeuronMaps(diagram, plane).show(plane.neuron_maps(network))
    return diagram.ax


def plot_hidden(network: Network, X: Data, Y: Data, layer: int | None, ax: Axes | None) -> Axes:
    examples, task = _checked(network, X, Y)
    rows, targets = examples.taken(answers.sample(len(examples.inputs)))
    points, names = answers.hidden_points(network, rows, layer)
    ax = axes_for(ax, (5.2, 4.8))
    if class_names := task.class_names(targets.shape[1]):
        maps.scatter_classes(ax, points, task.classes(targets)[:, 0], class_names)
    else:
        maps.scatter_values(ax, points, targets[:, 0])
    ax.margins(0.2 if len(rows) <= 8 else 0.05)
    if len(rows) <= 8 and rows.shape[1] <= 3:
        maps.name_points(ax, points, [", ".join(f"{x:g}" for x in row) for row in rows])
    ax.set_box_aspect(1)
    label_axes(ax, *names)
    return ax


def _labels_for(network: Network, task: Task, labels: Labels) -> list[object]:
    """A label for each class; or with several labels a row, for each output."""
    names = task.class_names(len(network.output_neurons))
    if not names:
        raise NeurosimError("this plot is for classes, but the targets are numbers. Use evaluate.")
    if task.kind == "multilabel":
        names = [neuron.name for neuron in network.output_neurons]
    if labels is not None and len(labels) != len(names):
        raise NeurosimError(f"got {len(labels)} labels, but {len(names)} are needed: {names}.")
    return list(names if labels is None else labels)


def plot_confusion(network: Network, X: Data, Y: Data, labels: Labels, ax: Axes | None) -> Axes:
    (rows, targets), task = _checked(network, X, Y)
    names, ax = _labels_for(network, task, labels), axes_for(ax, (5.2, 4.8))
    if task.kind == "multilabel":
        ax.set_title(f"All {len(names)} labels together")
        names = [*task.class_names(len(names))]
    counts = answers.confusion_counts(task, outputs_of(network, rows), targets)
    plots.ConfusionGrid(ax, names).show(counts)
    return ax


def plot_roc(network: Network, X: Data, Y: Data, labels: Labels, ax: Axes | None) -> Axes:
    (rows, targets), task = _checked(network, X, Y)
    names = _labels_for(network, task, labels)[-targets.shape[1] :]  # One output is class 1's.
    columns = zip(names, outputs_of(network, rows).T, task.truths(targets).T, strict=True)
    curves = {
        f"class {name}" if labels is None else str(name): roc_curve(scores, truths)
        for name, scores, truths in columns
        if truths.any() and not truths.all()
    }
    if not curves:
        raise NeurosimError("a ROC curve needs rows of two classes, but these are all of one.")
    return plots.plot_roc(curves, ax)
