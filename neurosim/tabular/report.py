"""One page about a table model: what was read, the network, the curves and the scores."""

from matplotlib.axes import Axes

from neurosim.documents.blocks import Block, Heading, Text
from neurosim.documents.document import Document
from neurosim.history import History
from neurosim.pictures.drawn.figures import label_axes, literal, picture_of, private_figure
from neurosim.pictures.palette import GREY, line_colour
from neurosim.tabular.describing import column_blocks
from neurosim.tabular.encoding import Classes, Numbers
from neurosim.tabular.table_model import TableModel
from neurosim.training.examples import Examples

MOST_POINTS = 2000


def report_of(model: TableModel) -> Document:
    """Return the report. A model loaded from a file has no run, and so no curves."""
    title = f"Learning {', '.join(model.schema.target_columns)}"
    title += f" from {model.source.name}" if model.source else ""
    diagram = model.network.draw(ax=private_figure((9, 6)).add_axes((0, 0, 1, 1)))
    blocks = [
        Heading(title, level=1),
        *map(Text, model.notes),
        *column_blocks(model.schema),
        Heading("Network"),
        *model.network.summary().blocks(),
        picture_of(diagram, "The network's neurons and weights"),
        Heading("Training"),
        Text(f"Settings: {model.results.settings}"),
        *(_training(model.history) if model.history else []),
        *model.settling_blocks(),
        Heading("Scores"),
        *model.score_blocks(),
        *(_answers(model, model.scored) if model.scored else []),
    ]
    return Document(blocks, title)


def _axes() -> Axes:
    return private_figure((6, 4.4), layout="constrained").add_subplot()


def _training(history: History) -> list[Block]:
    blocks = history.blocks()
    if history.plan.patience and history.validation:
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


def _answers(model: TableModel, scored: Examples) -> list[Block]:
    """Show the scored rows' answers against the truth."""
    rows = "validation rows" if model.results.rows["validation"] else "training rows"
    first = model.schema.targets[0]
    if model.task == "classify" and isinstance(first, Classes):
        ax = model.network.plot_confusion(*scored, first.labels, ax=_axes())
        return [Text(f"The answers for the {rows}:"), picture_of(ax, "The confusion matrix")]
    blocks: list[Block] = []
    step = len(scored.inputs) // MOST_POINTS + 1
    outputs = model.schema.by_target(model.network.predict(scored.inputs[::step]))
    truths = model.schema.by_target(scored.targets[::step])
    for (coding, given), (_, wanted) in list(zip(outputs, truths, strict=True))[:6]:
        if isinstance(coding, Numbers):
            ax, name = _axes(), literal(coding.name)
            ax.scatter(coding.decode(wanted), coding.decode(given), s=16, color=line_colour(0))
            ax.axline((coding.mean, coding.mean), slope=1, color=GREY, linestyle=":")
            label_axes(ax, f"true {name}", f"predicted {name}", f"The {rows}")
            blocks.append(picture_of(ax, f"Predicted against true {coding.name}"))
    return blocks
