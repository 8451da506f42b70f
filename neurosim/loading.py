"""Open a model file as the kind of model that saved it."""

from collections.abc import Sequence
from typing import Any

from neurosim.building.rebuilding import blank_layers, fill_in
from neurosim.files.model_file import Part, read_model, refusing_damage
from neurosim.keras.losses import KERAS_LOSSES
from neurosim.model import NetworkModel
from neurosim.reading.paths import PathLike


def load(path: PathLike, own: Sequence[Part] | Part = ()) -> Any:
    """Return the NetworkModel or TableModel in a file that `save` wrote.

    A file holds no code, so `own` takes any Activation, Loss or Neuron subclass that it names.

    >>> import tempfile
    >>> model = NetworkModel([2, 3, 1])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     load(model.save(f"{folder}/model.json")).weights == model.weights
    True
    """
    record, table = read_model(path, own if isinstance(own, Sequence) else [own], KERAS_LOSSES)
    with refusing_damage(path):
        network = NetworkModel(blank_layers(record), loss=record.loss, seed=record.seed)
        fill_in(network, record)
        if table is None:
            return network
        from neurosim.tabular.table_model import TableModel  # A plain network needs no reader.

        return TableModel.from_json(network, table)
