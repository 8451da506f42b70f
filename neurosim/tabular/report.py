"""One page about a table model: what was read, the network, the curves and the scores."""

from pathlib import Path

from matplotlib.axes import Axes

from neurosim.building.examples import Examples
from neurosim.documents.blocks import Block, Heading, Text
from neurosim.documents.document import Document
from neurosim.history import History
from neurosim.model import NetworkModel
from neurosim.pictures.drawn.figures import label_axes, literal, picture_of, private_figure
from neurosim.pictures.palette import GREY, line_colour
from neurosim.tabular.describing import column_blocks
from neurosim.tabular.encoding import Classes, Numbers
from neurosim.tabular.results import Results
from neurosim.tabular.schema import Schema

MOST_POINTS = 2000


def report_of(
    network: NetworkModel,
    schema: Schema,
    results: Results,
    history: History | None,
    scored: Examples | None,
    source: Path | None,
    notes: list[str],
) -> Document:
    """Return the report. A model loaded from a file has no run, and so no curves."""
    title = f"Learning {', '.join(schema.target_columns)}"
    title += f" from {source.name}" if source else ""
    diagram = network.draw(ax=private_figure((9, 6)).add_axes((0, 0, 1, 1)))
    blocks = [
        Heading(title, level=1),
        *map(Text, notes),
        *column_blocks(schema),
        Heading("Network"),
        *network.summary().blocks(),
        picture_of(diagram, "The network's neurons and weights"),
        Heading("Training"),
        Text(f"Settings: {results.settings}"),
        *(_training(history) if history else []),
        *results.settling_blocks(),
        Heading("Scores"),
        *results.score_blocks(schema),
        *(_answers(network, schema, results, scored) if scored else []),
    ]
    return Document(blocks, title)


def _axes() -> Axes:
    return private_figure((6, 4.4), layout="constrained").add_subplot()


def _training(history: History) -> list[Block]:
    blocks = history.blocks()
    if history.plan.patience and history.validation_loss:
        blocks.append(
            Text(
                "The validation figures in this section are of the training rows that were set "
                "aside to decide when to stop. The rows scored below had no part in that."
            )
        )
    for metric in ("loss", "accuracy"):
        if history.curves[metric]:
            curves = history.plot(metric=metric, ax=_axes())
            blocks.append(picture_of(curves, f"The {metric} at each epoch"))
    return blocks


def _answers(
    network: NetworkModel, schema: Schema, results: Results, scored: Examples
) -> list[Block]:
    """Show the scored rows' answers against the truth."""
    rows = "validation rows" if results.rows["validation"] else "training rows"
    first = schema.targets[0]
    if schema.task == "classify" and isinstance(first, Classes):
        ax = network.plot_confusion(*scored, first.labels, ax=_axes())
        return [Text(f"The answers for the {rows}:"), picture_of(ax, "The confusion matrix")]
    blocks: list[Block] = []
    step = len(scored.inputs) // MOST_POINTS + 1
    outputs = schema.by_target(network.predict(scored.inputs[::step]))
    truths = schema.by_target(scored.targets[::step])
    for (coding, given), (_, wanted) in list(zip(outputs, truths, strict=True))[:6]:
        if isinstance(coding, Numbers):
            ax, name = _axes(), literal(coding.name)
            ax.scatter(coding.decode(wanted), coding.decode(given), s=16, color=line_colour(0))
            ax.axline((coding.mean, coding.mean), slope=1, color=GREY, linestyle=":")
            label_axes(ax, f"true {name}", f"predicted {name}", f"The {rows}")
            blocks.append(picture_of(ax, f"Predicted against true {coding.name}"))
    return blocks
