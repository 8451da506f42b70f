"""The neurons as a graph: look them up, read and set their weights, connect and cut them."""

import copy
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, Self, overload

import networkx as nx

from neurosim import inputs
from neurosim.errors import NeurosimError, count_of, unknown_name
from neurosim.maths.initializers import start_range
from neurosim.network.neuron import BIAS, Dendrite, Neuron
from neurosim.network.stack import LayerStack

Link = tuple[str, str]  # (source, target); the source of a bias is "bias"
Weights = tuple[tuple[tuple[float, ...], ...], ...]
Biases = tuple[tuple[float, ...], ...]


class Wiring(LayerStack):
    """Layers whose neurons are the nodes of a graph, and whose dendrites are its edges."""

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        """Nodes are names, each with its "neuron"; each edge has its "dendrite"."""
        self.build()
        graph: nx.DiGraph[str] = nx.DiGraph()
        for name, neuron in self._neurons.items():
            graph.add_node(name, neuron=neuron, layer=self._places[name][0])
            for dendrite in neuron.dendrites:
                graph.add_edge(dendrite.input_pulse.name, name, dendrite=dendrite)
        return graph

    @cached_property
    def firing_order(self) -> list[Neuron]:
        """The graph's topological order: a neuron fires after all that feed it."""
        names = nx.lexicographical_topological_sort(self.graph, key=self._places.__getitem__)
        return [self._neurons[name] for name in names][len(self.input_neurons) :]

    def refresh_graph(self) -> None:
        """Draw the graph anew if a neuron's list of dendrites was changed by hand."""
        if "graph" in vars(self) and any(
            {edge["dendrite"] for edge in edges.values()} != set(self._neurons[name].dendrites)
            for name, edges in self.graph.pred.items()
        ):
            del self.graph

    def add_layer(self, layer: Any) -> None:
        super().add_layer(layer)
        vars(self).pop("graph", None)
        vars(self).pop("firing_order", None)

    def connect(self, source: str, target: str, weight: float | None = None) -> None:
        """Add a dendrite to any later layer, with the given weight or a random one."""
        sender, receiver = self[source], self[target]
        layers_apart = self._places[target][0] - self._places[source][0]
        if layers_apart <= 0:
            way = "sideways, within one layer" if layers_apart == 0 else "backwards"
            raise NeurosimError(
                f"{source} → {target} would run {way}. A neuron fires only after all that feed "
                "it, so a dendrite must lead to a later layer."
            )
        if any(link.input_pulse is sender.output_pulse for link in receiver.dendrites):
            raise NeurosimError(
                f"{source} already feeds {target}. To change the weight, "
                f"use model[{source!r}, {target!r}].synaptic_weight = ..."
            )
        if weight is None:
            suited = start_range(receiver.activation, len(receiver.dendrites) + 1, 1)
            weight = self._chance.uniform(*suited)
        dendrite = Dendrite(sender.output_pulse, weight)
        receiver.dendrites.append(dendrite)
        receiver.dendrites.sort(key=lambda link: self._places[link.input_pulse.name])
        self.graph.add_edge(source, target, dendrite=dendrite)
        vars(self).pop("firing_order", None)

    def disconnect(self, source: str, target: str) -> None:
        """Cut a dendrite."""
        dendrite = self[source, target]
        if source == BIAS:
            raise NeurosimError("a bias cannot be cut. Build the layer with bias=None.")
        self.graph.remove_edges_from([(source, target)])
        self[target].dendrites.remove(dendrite)
        vars(self).pop("firing_order", None)

    @overload
    def __getitem__(self, key: str) -> Neuron: ...
    @overload
    def __getitem__(self, key: Link) -> Dendrite: ...
    def __getitem__(self, key: str | Link) -> Neuron | Dendrite:
        """model["h1"] is a neuron, model["x1", "h1"] a dendrite, model["bias", "h1"] a bias."""
        self.build()
        if not (isinstance(key, tuple) and len(key) == 2):
            if not isinstance(key, str) or key not in self._neurons:
                raise unknown_name("neuron", key, self._neurons)
            return self._neurons[key]
        source, target = key
        neuron = self[target]
        if source == BIAS and neuron.has_bias:
            return neuron.bias_dendrite
        for dendrite in neuron.dendrites:
            if dendrite.input_pulse.name == source:
                return dendrite
        sources = [dendrite.input_pulse.name for dendrite in neuron.dendrites]
        raise unknown_name(f"dendrite into {target} from", source, sources or ["(none)"])

    def __contains__(self, name: str) -> bool:
        self.build()
        return name in self._neurons

    def __setitem__(self, link: Link, weight: float) -> None:
        """model["x1", "h1"] = 0.5 sets that weight."""
        if not isinstance(link, tuple):
            raise NeurosimError(f"{link!r} is no dendrite. Name both ends: model['x1', 'h1'].")
        self[link].synaptic_weight = inputs.number(weight, "a weight")

    def parameters(self) -> dict[Link, Dendrite]:
        """Every weight and bias, neuron by neuron, by (source, target)."""
        found = {}
        for neuron in self.neurons:
            name = neuron.name
            for dendrite in neuron.dendrites:
                found[dendrite.input_pulse.name, name] = dendrite
            if neuron.has_bias:
                found[BIAS, name] = neuron.bias_dendrite
        return found

    @property
    def weights(self) -> Weights:
        """Every weight, as [layer][neuron][dendrite], with the input layer left out."""
        self.build()
        return tuple(layer.weights for layer in self._layers[1:])

    @weights.setter
    def weights(self, weights: Sequence[Sequence[Sequence[float]]]) -> None:
        checked = [
            (dendrite, inputs.number(weight, f"a weight of {neuron.name}"))
            for neuron, row in self._per_neuron(weights, "weights")
            for dendrite, weight in _paired(neuron.dendrites, row, neuron.name, "dendrite")
        ]
        for dendrite, weight in checked:
            dendrite.synaptic_weight = weight

    @property
    def biases(self) -> Biases:
        """Every bias, as [layer][neuron], with the input layer left out; 0 where there is none."""
        self.build()
        return tuple(tuple(neuron.bias for neuron in layer.neurons) for layer in self._layers[1:])

    @biases.setter
    def biases(self, biases: Sequence[Sequence[float]]) -> None:
        given = self._per_neuron(biases, "biases")
        for neuron, bias in [(neuron, neuron.checked_bias(bias)) for neuron, bias in given]:
            neuron.bias = bias

    def _per_neuron(self, given: Any, what: str) -> list[tuple[Neuron, Any]]:
        self.build()
        owner = f"without its input layer, which has no {what}, this network"
        return [
            pair
            for layer, rows in _paired(self._layers[1:], given, owner, "layer")
            for pair in _paired(layer.neurons, rows, f"layer {layer.name!r}", "neuron")
        ]

    def copy(self) -> Self:
        """Return a network like this one that shares no neuron or dendrite with it."""
        memo: dict[int, Any] = {}
        for neuron in self._neurons.values():
            if type(neuron) is Neuron:  # Nothing else holds its dendrites, so skip the bookkeeping.
                memo[id(neuron.dendrites)] = [link.__deepcopy__(memo) for link in neuron.dendrites]
        return copy.deepcopy(self, memo)

    def __getstate__(self) -> dict[str, Any]:
        # A copy draws its own graph from its own dendrites, when it needs one.
        return {key: value for key, value in vars(self).items() if key not in _DERIVED}


_DERIVED = ("graph", "firing_order")


def _paired(parts: Sequence[Any], given: Any, owner: str, part: str) -> list[tuple[Any, Any]]:
    """Pair each part with what was given for it, refusing a list of the wrong length."""
    if not isinstance(given, Collection) or len(given) != len(parts):
        got = f"{len(given)} were" if isinstance(given, Collection) else f"{given!r} was"
        raise NeurosimError(
            f"{owner} has {count_of(len(parts), part)}, but {got} given. Give a list with an item "
            "for each: weights are [layer][neuron][dendrite], and biases [layer][neuron]."
        )
    return list(zip(parts, given, strict=True))
