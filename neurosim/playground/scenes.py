"""What the page draws. A scene changes with the set-up or the wiring; a frame, all the time."""

from functools import cache
from typing import Any

import numpy as np

from neurosim import datasets
from neurosim.building.records import NetworkRecord
from neurosim.maths.optimizers import OPTIMIZERS
from neurosim.pictures.answers import LARGEST
from neurosim.pictures.diagram_data import diagram_data, link_id
from neurosim.pictures.layout import Layout
from neurosim.pictures.palette import CLASS_COLOURS, strokes
from neurosim.playground import setup as limits
from neurosim.playground.board import Board
from neurosim.playground.challenges import CHALLENGES
from neurosim.playground.data import rows_for
from neurosim.playground.goals import MEASURES
from neurosim.playground.setup import Setup
from neurosim.playground.timeline import Point

FEW_WEIGHTS = 13  # Up to so many all show their numbers.
WIDEST_WEIGHT = 4.0  # Width is on one scale throughout, so that a weight is seen to grow.


@cache
def menus() -> dict[str, Any]:
    """What there is to choose from."""
    small = {
        name: Setup(name, rows=160, noise=0.2 if "blobs" in name else 0.02, split=0)
        for name in limits.DATA_SETS
    }
    return {
        "thumbnails": {
            name: Board(rows_for(each, None), each).still()["points"]
            for name, each in small.items()
        },
        "colours": CLASS_COLOURS,
        "activations": limits.HIDDEN_ACTIVATIONS,
        "optimizers": list(OPTIMIZERS),
        "speeds": limits.SPEEDS,
        "challenges": [challenge.title for challenge in CHALLENGES],
        "measures": MEASURES,
        "mostLayers": limits.MOST_LAYERS,
        "widest": limits.WIDEST,
    }


def layout_for(record: NetworkRecord) -> Layout:
    """Spread the columns out, since the picture's place on the page is wider than it is tall."""
    gaps = len(record.layers) - 1
    if len(record.parameters) <= FEW_WEIGHTS:
        return Layout(record, characters=6, notes=2, least_gap=300 / gaps)
    tallest = min(max(len(layer.neurons) for layer in record.layers), limits.WIDEST)
    return Layout(record, characters=0, notes=0, least_gap=max(420, 70 * tallest) / gaps)


def scene_of(record: NetworkRecord, layout: Layout, board: Board) -> dict[str, Any]:
    rows, labels = board.rows, dict(record.labels)
    names = {
        link: " → ".join(labels.get(name, name) for name in link) for link in record.parameters
    }
    return {
        "diagram": diagram_data(record, layout),
        "isLabelled": layout.is_labelled,
        "board": board.still(),
        "parameters": [
            [link_id(link), name, link in record.frozen] for link, name in names.items()
        ],
        "features": {name: rows.can_derive(name) for name in datasets.FEATURES},
        "inputs": [axis.name for axis in rows.axes],
        "outputs": [rows.usual_output, "step"]
        if rows.task.kind == "binary"
        else [rows.usual_output],
        "output": record.layers[-1].activation.name,
        "notes": rows.notes,
        "columns": rows.table.schema.columns if rows.table else [],
        "target": rows.table.schema.target_columns[0] if rows.table else "",
    }


def weights_of(record: NetworkRecord, layout: Layout) -> dict[str, Any]:
    weights = record.parameters
    return {
        "weights": list(weights.values()),
        "strokes": strokes([weights[link] for link in layout.links], WIDEST_WEIGHT),
    }


def curve_of(points: list[Point]) -> list[list[float]]:
    """The epochs, the training losses, and any held-out losses."""
    columns = [column for column in zip(*points, strict=True) if column[0] is not None]
    return list(np.fmin(columns, LARGEST).round(5).tolist()) if columns else []
