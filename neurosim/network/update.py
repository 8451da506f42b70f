"""The update: once every gradient of a batch is known, each weight moves."""

from collections.abc import Sequence

from neurosim.maths.optimizers import Optimizer
from neurosim.maths.penalties import Penalty
from neurosim.network.neuron import BIAS, Dendrite


def finish_gradients(dendrites: Sequence[Dendrite], batch_size: int, penalty: Penalty) -> None:
    """Turn each summed gradient into the batch's mean, and add the penalty's pull on weights."""
    for dendrite in dendrites:
        dendrite.gradient /= batch_size
    if penalty:
        for dendrite in dendrites:
            if dendrite.input_pulse.name != BIAS:
                dendrite.gradient += penalty.gradient(dendrite.synaptic_weight)


def move_weights(
    dendrites: Sequence[Dendrite],
    memories: Sequence[list[float]],
    optimizer: Optimizer,
    update: int,
) -> None:
    """Move each learnable weight downhill. For plain gradient descent, w ← w − η · gradient."""
    for dendrite, memory in zip(dendrites, memories, strict=True):
        if dendrite.learnable:
            dendrite.synaptic_weight -= optimizer.descent(dendrite.gradient, memory, update)
