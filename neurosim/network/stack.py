"""A stack of layers, and how it is built into named neurons."""

import itertools
import random
from collections.abc import Iterable

from neurosim import inputs
from neurosim.errors import NeurosimError
from neurosim.maths.activations import SOFTMAX, Activation, get_activation
from neurosim.maths.initializers import checked_range
from neurosim.maths.losses import Loss, get_loss, loss_for
from neurosim.network.layer import NeuralLayer
from neurosim.network.neuron import InputNeuron, Neuron, is_overridden

MOST_DENDRITES = 1_000_000
MOST_NEURONS = 100_000


class LayerStack:
    """The layers of a network, from its inputs to its outputs."""

    def __init__(
        self,
        layers: Iterable[int | NeuralLayer] | None = None,
        activation: str | Activation | None = None,
        output: str | Activation = "sigmoid",
        loss: str | Loss | None = None,
        seed: int | None = None,
        init: tuple[float, float] | None = None,
    ) -> None:
        self._hidden_activation = None if activation is None else get_activation(activation)
        self._output_activation = get_activation(output)
        self._chosen_loss = None if loss is None else get_loss(loss)
        self._init = None if init is None else checked_range(init)
        self.seed = inputs.seed_or_new(seed)
        self.column_names: list[str] = []  # of the DataFrame that it was last trained on
        self._chance = random.Random(self.seed)
        self._layers: list[NeuralLayer] = []
        self._given_names: list[str] = []
        self._built = 0  # how many layers have their neurons
        self._neurons: dict[str, Neuron] = {}
        self._places: dict[str, tuple[int, int]] = {}  # name -> (layer, position in the layer)
        if layers is not None:
            if not isinstance(layers, Iterable) or isinstance(layers, str):
                raise NeurosimError(f"layers is {layers!r}, but must be a list such as [2, 4, 1].")
            for layer in layers:
                self.add_layer(layer)
            self.build()

    def add_layer(self, layer: int | NeuralLayer) -> None:
        """Add a layer after the last. The first holds the inputs, and the last the outputs."""
        layer = layer if isinstance(layer, NeuralLayer) else NeuralLayer(layer)
        if layer.name and layer.name in self._given_names:
            raise NeurosimError(
                f"this model already has a layer named {layer.name!r}. If a cell was run again, "
                "start over from model = NetworkModel(); otherwise choose another name."
            )
        if layer.neurons or layer in self._layers:
            raise NeurosimError(f"the layer ({layer}) is already in use. Make a new NeuralLayer.")
        if not self._layers and (layer.chosen_activation or layer.neuron_type is not Neuron):
            raise NeurosimError(
                "the first layer only holds the inputs, so it takes no activation or neuron=. "
                "Put a plain NeuralLayer(number_of_inputs) before it."
            )
        check_size([earlier.count for earlier in self._layers] + [layer.count])
        self._layers.append(layer)
        self._given_names.append(layer.name)

    def build(self) -> None:
        """Make the neurons and dendrites of any layer that has none yet. Harmless twice."""
        if self._built == len(self._layers) > 0:
            return
        activations = self._planned_activations()
        if not self._built:
            self._layers[0].neurons = [InputNeuron() for _ in range(self._layers[0].count)]
        else:  # The old outputs have become a hidden layer.
            for neuron in self._layers[self._built - 1].neurons:
                neuron.activation = activations[self._built - 2]
        for index in range(max(self._built, 1), len(self._layers)):
            pulses = [neuron.output_pulse for neuron in self._layers[index - 1].neurons]
            self._layers[index].wire(pulses, activations[index - 1], self._chance, self._init)
        self._built = len(self._layers)
        self._give_names()

    def _planned_activations(self) -> list[Activation]:
        """Return the activation of each layer after the inputs, if they can work together."""
        if len(self._layers) < 2:
            raise NeurosimError(
                f"a network needs a layer of inputs and one of outputs, but this has "
                f"{len(self._layers)}. Use add_layer, or NetworkModel([2, 1])."
            )
        if any(layer.neurons for layer in self._layers[self._built :]):
            raise NeurosimError("a layer is in use in another model. Make a new NeuralLayer.")
        _, *hidden_layers, last = self._layers
        if self._hidden_activation and not hidden_layers:
            name = self._hidden_activation.name
            raise NeurosimError(
                f"activation={name!r} is for hidden layers, and this network has none. "
                f"For the output layer, use output={name!r}."
            )
        default = self._hidden_activation or get_activation("tanh")
        hidden = [layer.chosen_activation or default for layer in hidden_layers]
        output = last.chosen_activation or self._output_activation
        if SOFTMAX in hidden:
            raise NeurosimError("softmax is for the output layer alone. Use output='softmax'.")
        if output is SOFTMAX and last.count == 1:
            raise NeurosimError(
                "softmax on one neuron always gives 1. Use 2 or more, or output='sigmoid'."
            )
        loss_for(output, self._chosen_loss)
        return [*hidden, output]

    def _give_names(self) -> None:
        """Name the neurons x1…, h1… and o1…, and any layer that the user did not name."""
        last = len(self._layers) - 1
        counters = {letter: itertools.count(1) for letter in "xho"}
        self._neurons, self._places = {}, {}
        for index, layer in enumerate(self._layers):
            hidden_name = "hidden" if last == 2 else f"hidden {index}"
            ends = {0: ("x", "input"), last: ("o", "output")}
            letter, name = ends.get(index, ("h", hidden_name))
            layer.name = self._given_names[index] or name
            for position, neuron in enumerate(layer.neurons):
                neuron.output_pulse.name = f"{letter}{next(counters[letter])}"
                self._neurons[neuron.name] = neuron
                self._places[neuron.name] = index, position

    @property
    def layers(self) -> list[NeuralLayer]:
        """The layers, the inputs first."""
        if len(self._layers) >= 2:
            self.build()
        return list(self._layers)

    @property
    def input_neurons(self) -> list[Neuron]:
        self.build()
        return self._layers[0].neurons

    @property
    def output_neurons(self) -> list[Neuron]:
        self.build()
        return self._layers[-1].neurons

    @property
    def neurons(self) -> list[Neuron]:
        """Every neuron that sums and fires: the hidden ones, then the outputs."""
        self.build()
        return [neuron for layer in self._layers[1:] for neuron in layer.neurons]

    @property
    def loss(self) -> Loss:
        """The loss that was chosen, or else the one that fits the output."""
        outputs = self.output_neurons
        is_own = any(is_overridden(neuron, "fire") for neuron in outputs)
        return loss_for(outputs[0].activation, self._chosen_loss, is_own)

    @loss.setter
    def loss(self, loss: str | Loss) -> None:
        loss_for(self.output_neurons[0].activation, get_loss(loss))
        self._chosen_loss = get_loss(loss)


def check_size(counts: list[int]) -> None:
    """Refuse, before anything is made, a network too large to be held as objects."""
    dendrites = sum(left * right for left, right in itertools.pairwise(counts))
    if dendrites > MOST_DENDRITES or sum(counts) > MOST_NEURONS:
        raise NeurosimError(
            f"this network would have {dendrites:,} dendrites and {sum(counts):,} neurons, but the "
            f"limits are {MOST_DENDRITES:,} and {MOST_NEURONS:,}. Use smaller layers."
        )
