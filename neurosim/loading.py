"""Open a model file as the kind of model that saved it."""

from collections.abc import Sequence
from typing import Any

from neurosim.building.records import network_from
from neurosim.files.model_file import Part, read_model, refusing_damage
from neurosim.files.writing import PathLike
from neurosim.model import NetworkModel


def load(path: PathLike, own: Sequence[Part] | Part = ()) -> Any:
    """Return the NetworkModel or TableModel in a file that `save` wrote.

    A file holds no code, so `own` takes any Activation or Neuron subclass of yours that it names.

    >>> import tempfile
    >>> model = NetworkModel([2, 3, 1])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     load(model.save(f"{folder}/model.json")).weights == model.weights
    True
    """
    record, table = read_model(path, own if isinstance(own, Sequence) else [own])
    with refusing_damage(path):
        network = network_from(record, NetworkModel)
        if table is None:
            return network
        from neurosim.tabular.table_model import TableModel  # A plain network needs no reader.

        return TableModel.from_json(network, table)
