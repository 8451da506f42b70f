"""Each line of a worksheet as a student works it: from the lines above, rightly or with a slip.

A trace only knows the right values. Follow-through credit needs each line to be worked again from
whatever the student wrote, and that is all that this file does.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from neurosim.building.records import NetworkRecord
from neurosim.maths.activations import SOFTMAX
from neurosim.maths.softmax import softmax, softmax_deltas
from neurosim.network.neuron import BIAS
from neurosim.tracing.outline import Place

FEEDBACK = {
    "forgot_bias": "The bias was left out: z = Σ w · x + b.",
    "forgot_activation": "z was used where a = f(z) is needed.",
    "forgot_derivative": "The activation's slope was left out of δ.",
    "wrong_sign": "A sign is the wrong way round. Check the rules for δ and for the update.",
    "factor_of_two": "It is off by a factor of 2. Check whether the loss has a ½.",
    "forgot_learning_rate": "The change was not multiplied by the learning rate.",
    "used_updated_weight": "A new weight was used. Every δ is found before any weight moves.",
    "missed_path": "A neuron that this one feeds was left out of the sum.",
}


class Quantity(NamedTuple):
    """A blank, or a given: w (a weight), a (of an input) or y."""

    kind: str
    neuron: str = ""
    source: str = ""
    row: int | None = None

    @staticmethod
    def at(place: Place) -> "Quantity":
        return Quantity(place.kind, place.neuron, place.source, place.row)


class Way(NamedTuple):
    """One way to work a line. With no slip it is right; `detail` tells its variants apart."""

    slip: str = ""
    factor: float = 1.0
    detail: str = ""


SCALINGS = [Way("wrong_sign", -1.0), Way("factor_of_two", 2.0), Way("factor_of_two", 0.5)]


@dataclass(frozen=True)
class Pencil:
    """Works lines from earlier values. `rough` rounds what a student may round along the way."""

    network: NetworkRecord
    downstream: dict[str, list[str]]
    rate: float
    sign: float  # of δ, against ∂L/∂z
    lookup: Callable[[Quantity], float]
    rough: Callable[[float], float] = float

    def ways(self, line: Quantity) -> Iterator[Way]:
        """The usual way first; then others that are right too, and each possible slip."""
        yield Way()
        if line.kind == "z":
            if self.network.neurons[line.neuron].bias is not None:
                yield from (Way("forgot_bias"), Way("wrong_sign", detail=BIAS))
            yield Way("forgot_activation")
        elif line.kind == "delta":
            targets = self.downstream[line.neuron]
            yield from (Way(detail="from z"), Way("forgot_derivative"), *SCALINGS)
            if targets:
                yield Way("used_updated_weight")
            yield from (Way("missed_path", detail=target) for target in targets if targets[1:])
            yield from (
                Way("missed_path", detail=f"only {target}") for target in targets if targets[2:]
            )
        elif line.kind == "new":
            yield from (Way(detail="from delta"), Way("forgot_learning_rate"), *SCALINGS)
        else:
            yield Way("forgot_activation")
            yield from [] if line.kind == "a" else SCALINGS

    def value(self, line: Quantity, way: Way) -> float:
        """What a student gets who works this line in this way; nan if it cannot be done."""
        try:
            if line.kind == "new":
                return self._weight(line.source, line) - way.factor * self._descent(line, way)
            work = {
                "z": self._weighted_sum,
                "a": self._activation,
                "loss": self._loss,
                "delta": self._delta,
                "grad": self._gradient,
            }[line.kind]
            return way.factor * work(line, way)
        except (ValueError, ArithmeticError):  # such as the logarithm of an output below 0
            return math.nan

    def _read(self, kind: str, neuron: str, line: Quantity) -> float:
        return self.lookup(Quantity(kind, neuron, "", line.row))

    def _weight(self, source: str, line: Quantity) -> float:
        """In a perceptron table, each row starts from the weights that the row above ended with."""
        if line.row and (source, line.neuron) not in self.network.frozen:
            return self.lookup(Quantity("new", line.neuron, source, line.row - 1))
        return self.lookup(Quantity("w", line.neuron, source))

    def _pulse(self, source: str, line: Quantity, way: Way) -> float:
        if source == BIAS:
            return 1.0
        is_raw = way.slip == "forgot_activation" and source in self.network.neurons
        return self._read("z" if is_raw else "a", source, line)

    def _weighted_sum(self, line: Quantity, way: Way) -> float:
        neuron = self.network.neurons[line.neuron]
        products = [
            self._weight(name, line) * self._pulse(name, line, way) for name in neuron.sources
        ]
        has_bias = neuron.bias is not None and way.slip != "forgot_bias"
        bias = self._weight(BIAS, line) if has_bias else 0.0
        return sum(map(self.rough, products)) + (-bias if way.detail == BIAS else bias)

    def _activation(self, line: Quantity, way: Way) -> float:
        layer, z = self.network.layer_of[line.neuron], self._read("z", line.neuron, line)
        if way.slip:
            return z
        if layer.activation is SOFTMAX:
            shares = softmax([self._read("z", name, line) for name in layer.names])
            return float(shares[layer.names.index(line.neuron)])
        return float(layer.activation.function(z))

    def _loss(self, line: Quantity, way: Way) -> float:
        names, loss = self.network.layers[-1].names, self.network.loss
        pairs = [(self._pulse(name, line, way), self._read("y", name, line)) for name in names]
        return sum(self.rough(loss.term_on_paper(a, y, len(names))) for a, y in pairs)

    def _delta(self, line: Quantity, way: Way) -> float:
        layer, loss = self.network.layer_of[line.neuron], self.network.loss
        is_bare = way.slip == "forgot_derivative"
        if layer is not self.network.layers[-1]:
            pull = self._pull_from_downstream(line, way)
        else:
            pull = self._pull_of_loss(line.neuron, line)
            is_bare = is_bare or loss.gives_delta
        if is_bare:
            return pull
        if layer.activation is SOFTMAX:
            outputs = [self._read("a", name, line) for name in layer.names]
            pulls = [self._pull_of_loss(name, line) for name in layer.names]
            return float(softmax_deltas(outputs, pulls)[layer.names.index(line.neuron)])
        z = self._read("z", line.neuron, line)
        a = (
            layer.activation.function(z)
            if way.detail == "from z"
            else self._read("a", line.neuron, line)
        )
        return pull * self.rough(layer.activation.slope(z, a))

    def _pull_of_loss(self, name: str, line: Quantity) -> float:
        a, y = self._read("a", name, line), self._read("y", name, line)
        return float(
            self.sign * self.network.loss.derivative(a, y, len(self.network.layers[-1].names))
        )

    def _pull_from_downstream(self, line: Quantity, way: Way) -> float:
        targets = self.downstream[line.neuron]
        if way.slip == "missed_path":
            only = way.detail.removeprefix("only ")
            targets = [only] if only != way.detail else [name for name in targets if name != only]
        total = 0.0
        for target in targets:
            link = Quantity("new", target, line.neuron, line.row)
            weight = self._weight(line.neuron, link)
            if (
                way.slip == "used_updated_weight"
                and (line.neuron, target) not in self.network.frozen
            ):
                weight = self.rough(self.value(link, Way(detail="from delta")))
            total += self.rough(weight * self._read("delta", target, line))
        return total

    def _gradient(self, line: Quantity, way: Way) -> float:
        return (
            self.sign * self._read("delta", line.neuron, line) * self._pulse(line.source, line, way)
        )

    def _descent(self, line: Quantity, way: Way) -> float:
        is_direct = way.detail == "from delta" or line.row is not None  # A table has no gradients.
        gradient = (
            self._gradient(line, way) if is_direct else self.lookup(line._replace(kind="grad"))
        )
        return gradient * (1.0 if way.slip == "forgot_learning_rate" else self.rate)
