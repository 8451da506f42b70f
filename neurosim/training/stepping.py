"""One update on the objects, read off line by line, that goes on from any earlier training."""

from neurosim.building.examples import Examples
from neurosim.building.parameters import write_parameters
from neurosim.maths.optimizers import Optimizer
from neurosim.maths.penalties import Penalty
from neurosim.network.network import Network
from neurosim.tracing.step import Step, take_step
from neurosim.training.engines import NeuronEngine
from neurosim.training.plan import Plan
from neurosim.training.state import TrainingState, state_of


def try_step(
    network: Network, examples: Examples, optimizer: Optimizer, penalty: Penalty
) -> tuple[Step, TrainingState]:
    """Return the step, and the moment that it leads to. The weights are left as they were."""
    before = state_of(network, optimizer)
    engine = NeuronEngine(network, Plan(1, optimizer, penalty), before, examples)
    try:
        step = take_step(network, examples, optimizer, penalty, engine.memory)
        return step, engine.state(before.epochs)
    finally:
        write_parameters(network, before.numbering, before.values)
