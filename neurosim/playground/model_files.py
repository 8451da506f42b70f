"""Save the playground's model, and open a model file as a set-up."""

import tempfile
from pathlib import Path

import numpy as np

from neurosim import datasets
from neurosim.building.records import NetworkRecord, record_of
from neurosim.errors import NeurosimError
from neurosim.loading import load
from neurosim.model import NetworkModel
from neurosim.playground.data import Rows
from neurosim.playground.networks import differences, starting_model
from neurosim.playground.setup import Setup
from neurosim.playground.timeline import Timeline
from neurosim.tabular.learning import results_of
from neurosim.tabular.table_model import TableModel


def saved_text(timeline: Timeline) -> str:
    """What ns.load reads. A table's model keeps its columns, so it answers in their units."""
    rows, network = timeline.rows, timeline.model.copy()
    model: NetworkModel | TableModel = network
    if rows.table:
        parts = {
            "train": rows.training,
            "validation": rows.held or rows.training.taken(np.arange(0)),
        }
        results = results_of(
            network, rows.table.schema, "in the playground", parts, timeline.epoch, 0
        )
        model = TableModel(network, rows.table.schema, results)
    elif rows.features:
        network.column_names = [axis.name for axis in rows.axes] + rows.features
    with tempfile.TemporaryDirectory() as folder:
        return model.save(Path(folder, "model.json")).read_text(encoding="utf-8")


def opened(content: bytes) -> tuple[NetworkRecord, str]:
    """A file's network, and the column that it learned, if it learned from a table."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        path.write_bytes(content)
        try:
            model = load(path)
        except NeurosimError as refusal:
            raise NeurosimError(str(refusal).replace(str(path), "this file")) from None
    if isinstance(model, TableModel):
        return record_of(model.network), model.schema.target_columns[0]
    return record_of(model), ""


def shaped_like(record: NetworkRecord, setup: Setup) -> Setup:
    """The set-up with a saved network's layers, and the extra inputs that its file names."""
    hidden = record.layers[1:-1]
    features = [name for name in record.column_names if name in datasets.FEATURES]
    texts = {
        "hidden": ",".join(str(len(layer.neurons)) for layer in hidden),
        "activation": ",".join(layer.activation.name for layer in hidden) or "tanh",
        "output": record.layers[-1].activation.name,
        "loss": record.loss.name,
        "seed": str(record.seed),  # which also draws the rows, and holds some out
        "edits": "",
    }
    is_plain = len(record.layers[0].neurons) <= 2
    return setup.changed(texts | ({"features": ",".join(features)} if features or is_plain else {}))


def weighted_like(record: NetworkRecord, setup: Setup, rows: Rows) -> Setup:
    """That set-up, with the edits that give it the saved network's wiring and weights."""
    first, last = (part.shape[1] for part in rows.training)
    needed = "-".join(map(str, [first, *setup.hidden, last]))
    if needed != record.shape:
        raise NeurosimError(
            f"this model is {record.shape}, but these data need {needed}. "
            "Choose the data that it learned from, and then open it."
        )
    blank = record_of(starting_model(setup, rows)[0])
    return setup.changed({"edits": ",".join(differences(blank, record))})
