"""Check rows against a network, matching named columns to those that it learned from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neurosim import inputs
from neurosim.building.own_code import is_overridden
from neurosim.building.sizes import check_complete
from neurosim.building.spelling import find_columns
from neurosim.errors import NeurosimError, some_of
from neurosim.inputs import Array, Data
from neurosim.maths.activations import SOFTMAX
from neurosim.network.network import Network
from neurosim.network.neuron import Neuron


class Examples(NamedTuple):
    """Checked rows, as (rows, inputs) and (rows, outputs)."""

    inputs: Array
    targets: Array

    def taken(self, rows: Array) -> "Examples":
        """A copy of some of the rows."""
        return Examples(np.ascontiguousarray(self.inputs[rows]), self.targets[rows])

    def copied(self) -> "Examples":
        return Examples(self.inputs.copy(), self.targets.copy())

    def as_floats(self) -> "Examples":
        """A copy with floats for inputs, which may have been given as bytes or the like."""
        return Examples(self.inputs.astype(float), self.targets)


def checked_examples(network: Network, rows: Data, targets: Data) -> Examples:
    checked = checked_inputs(network, rows)
    return Examples(checked, checked_targets(network, targets, len(checked)))


def checked_inputs(network: Network, rows: Data) -> Array:
    """Return the rows as (rows, inputs). They may be the caller's own, of any type of number."""
    check_complete(len(network.layers))
    neurons = network.input_neurons
    given = _labels(rows, is_row=len(neurons) > 1)
    rows = _in_order(rows, given, network.column_names, neurons, "X")
    return inputs.input_rows(rows, len(neurons), (neuron.name for neuron in neurons))


def checked_targets(network: Network, targets: Data, row_count: int) -> Array:
    """Return the targets as (rows, outputs), if the outputs can reach them."""
    neurons, activation = network.output_neurons, network.output_neurons[0].activation
    given = _labels(targets, is_row=row_count == 1)
    if len(given) > 1:  # One column cannot be out of order, whatever it is called.
        targets = _in_order(targets, given, network.target_names, neurons, "Y")
    names = [neuron.name for neuron in neurons]
    checked = inputs.target_rows(targets, row_count, names, classes=activation is SOFTMAX)
    if not any(is_overridden(neuron, "fire") for neuron in neurons):
        inputs.check_range(checked, activation.low, activation.high, activation.name)
    if activation.is_threshold:
        inputs.check_levels(checked, activation.low, activation.high, activation.name)
    if network.loss.needs == "softmax":
        inputs.check_shares(checked)
    return checked


def remember_columns(network: Network, rows: Data, targets: Data, row_count: int) -> None:
    """Keep the names of the columns that are being learned from, unless they are known."""
    last = network.output_neurons
    network.column_names = input_names(network, rows)
    columns = _labels(targets, is_row=row_count == 1 and len(last) > 1)
    if not columns and getattr(targets, "name", None) is not None:  # a Series
        columns = [targets.name]
    network.target_names = _names_to_keep(network.target_names, columns, last)


def input_names(network: Network, rows: Data) -> Sequence[str]:
    """What the inputs are called: by the columns that it learned from, or else by these."""
    neurons = network.input_neurons
    return _names_to_keep(network.column_names, _labels(rows, is_row=len(neurons) > 1), neurons)


def _names_to_keep(
    known: Sequence[str], given: list[object], neurons: list[Neuron]
) -> Sequence[str]:
    names = [str(label) for label in given]
    is_settled = not are_positions(known) and (len(known) == len(neurons) or len(names) == 1)
    if is_settled or not names or set(names) == set(known):
        return known
    places = find_columns([neuron.name for neuron in neurons], names)
    return names if None in places else [names[place or 0] for place in places]


def _labels(data: Data, is_row: bool) -> list[object]:
    """The labels of a DataFrame's columns, or of a Series that stands for one row of it."""
    labels = getattr(data, "columns", getattr(data, "index", None) if is_row else None)
    return [] if labels is None or callable(labels) else list(labels)


def are_positions(names: Sequence[str]) -> bool:
    """A DataFrame that was given no names has 0, 1, 2 in their place."""
    return all(name == str(position) for position, name in enumerate(names))


def _in_order(
    data: Data, given: list[object], known: Sequence[str], neurons: list[Neuron], what: str
) -> Data:
    """Pick the columns that the network knows by name, in its own order."""
    names = [str(label) for label in given]
    if not names:
        return data
    has_names = len(known) == len(neurons)
    wanted = known if has_names else [neuron.name for neuron in neurons]
    places = find_columns(wanted, names)
    missing = [name for name, place in zip(wanted, places, strict=True) if place is None]
    if not missing:
        is_in_order = places == list(range(len(names)))
        return data if is_in_order else data[[given[place or 0] for place in places]]
    if len(set(names)) < len(names):
        raise NeurosimError(f"two columns of {what} have one name. Give each its own.")
    if are_positions(names) or not has_names or are_positions(known):
        return data  # One side has no names, so there is only the order to go by.
    raise NeurosimError(
        f"{what} lacks {some_of(map(repr, missing))}, which this network learned from. It has: "
        f"{some_of(names, 12)}. Rename them, or to go by their order, give {what}.to_numpy()."
    )
