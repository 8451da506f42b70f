"""The two passes: pulses run forward through the graph, and δs run back."""

from collections.abc import Sequence

from neurosim.maths.activations import SOFTMAX
from neurosim.maths.losses import Loss
from neurosim.maths.softmax import softmax_deltas
from neurosim.network.wiring import Wiring


class Network(Wiring):
    """Wired neurons that can fire, and find their gradients.

    Each pass leaves what it found on the objects: z and δ on the neurons, a on their pulses, and
    the gradients on the dendrites. Neither pass moves a weight.
    """

    def forward(self, example: Sequence[float]) -> None:
        """Put the example on the input pulses, and fire each neuron in turn."""
        order = self.firing_order
        for index, neuron in enumerate(self._layers[0].neurons):
            neuron.output_pulse.value = example[index]
        for neuron in order:
            neuron.fire()
        if order[-1].activation is SOFTMAX:
            self._layers[-1].share_out()

    def backward(self, targets: Sequence[float], loss: Loss) -> None:
        """Find each δ = ∂L/∂z, last neuron first, and add this example to the gradients."""
        order, outputs = self.firing_order, self._layers[-1].neurons
        hidden = order[: -len(outputs)]
        for neuron in self._layers[0].neurons + hidden:
            neuron.output_pulse.gradient = 0.0
        self._find_output_deltas(targets, loss)
        for neuron in outputs:
            neuron.pass_back()
        for neuron in reversed(hidden):
            # Every neuron downstream has had its turn, so the pulse holds the whole of Σ w·δ.
            neuron.delta = neuron.output_pulse.gradient * neuron.slope()
            neuron.pass_back()

    def _find_output_deltas(self, targets: Sequence[float], loss: Loss) -> None:
        """δ = ∂L/∂a · f′(z), unless the loss gives δ itself, as the cross-entropies do."""
        outputs = self._layers[-1].neurons
        for index, neuron in enumerate(outputs):
            derivative = loss.derivative(neuron.output_pulse.value, targets[index], len(outputs))
            if loss.gives_delta:
                neuron.delta = derivative
            else:
                neuron.output_pulse.gradient = derivative
                neuron.delta = derivative * neuron.slope()
        if outputs[0].activation is SOFTMAX and not loss.gives_delta:
            values = [neuron.output_pulse.value for neuron in outputs]
            gradients = [neuron.output_pulse.gradient for neuron in outputs]
            for neuron, delta in zip(outputs, softmax_deltas(values, gradients), strict=True):
                neuron.delta = delta

    def clear_gradients(self) -> None:
        """Start a new batch: the backward pass adds to whatever gradient is there."""
        for neuron in self.firing_order:
            neuron.bias_dendrite.gradient = 0.0
            for dendrite in neuron.dendrites:
                dendrite.gradient = 0.0

    def outputs(self) -> list[float]:
        """The outputs of the last forward pass."""
        return [neuron.output_pulse.value for neuron in self.output_neurons]

    def loss_against(self, targets: Sequence[float]) -> float:
        """The loss of the last forward pass."""
        sums = [neuron.weighted_sum for neuron in self.output_neurons]
        return float(self.loss.value(sums, self.outputs(), list(targets), len(targets)))
