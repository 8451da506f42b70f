"""Give a plain network a table: its inputs are the first columns, and its targets the rest."""

from typing import Any

import numpy as np

from neurosim.documents.document import Document
from neurosim.documents.terminal import note
from neurosim.errors import NeurosimError, count_of
from neurosim.files.tables import with_columns
from neurosim.inputs import Array
from neurosim.model import NetworkModel
from neurosim.reading.columns import Column
from neurosim.reading.table import Table, read_table
from neurosim.scoring.metrics import Metrics
from neurosim.training.examples import Examples, checked_examples


class NetworkOnTable:
    """Does for a network that knows nothing of columns what a TableModel does for its own."""

    def __init__(self, network: NetworkModel) -> None:
        self.network = network
        self.input_names = network.column_names or [neuron.name for neuron in network.input_neurons]
        self.output_names = [neuron.name for neuron in network.output_neurons]

    def _read(self, source: Any, reading: dict[str, Any]) -> tuple[Table, list[str], list[str]]:
        """Return the table, its input columns and its other columns."""
        table = read_table(source, names=self.input_names, **reading)
        for line in table.notes:
            note(line)
        count, places = len(self.input_names), [table.find(name) for name in self.input_names]
        if None in places and len(table.header) - count not in (0, *self._target_widths()):
            raise NeurosimError(
                f"{table.name} has {count_of(len(table.header), 'column')}, but this network takes "
                f"{count_of(count, 'input')}. Give it just those, and then any targets; or use "
                "neurosim train, which picks the columns."
            )
        names = table.header[:count] if None in places else [table.header[at or 0] for at in places]
        return table, names, [name for name in table.header if name not in names]

    def _target_widths(self) -> list[int]:
        takes_class_numbers = self.network.output_neurons[0].activation.name == "softmax"
        return [len(self.output_names)] + [1] * takes_class_numbers

    def examples(self, source: Any, **reading: Any) -> Examples:
        table, names, others = self._read(source, reading)
        if len(others) not in self._target_widths():
            raise NeurosimError(
                f"{table.name} has {count_of(len(others), 'column')} beside the inputs, but this "
                f"network has {count_of(len(self.output_names), 'output')}. Give a target for each."
            )
        return checked_examples(self.network, _numbers(table, names), _numbers(table, others))

    def evaluate(self, source: Any, **reading: Any) -> Metrics:
        return self.network.evaluate(*self.examples(source, **reading))

    def evaluation(self, source: Any, **reading: Any) -> Document:
        return self.evaluate(source, **reading).document()

    def predict_table(self, source: Any, **reading: Any) -> list[list[Any]]:
        table, names, _ = self._read(source, reading)
        outputs = self.network.predict(_numbers(table, names)).T.tolist()
        suffixes = [f"_{name}" for name in self.output_names] if len(outputs) > 1 else [""]
        titles = [f"prediction{suffix}" for suffix in suffixes]
        return with_columns(table.header, table.rows, list(zip(titles, outputs, strict=True)))


def _numbers(table: Table, names: list[str]) -> Array:
    values = np.column_stack([Column(table, name).numbers for name in names])
    for row, index in np.argwhere(np.isnan(values))[:1]:
        raise NeurosimError(
            f"{table.place(row, names[index])} has no value, and a plain network cannot fill a "
            "gap. Fill it in, or use neurosim train, which can."
        )
    return values
