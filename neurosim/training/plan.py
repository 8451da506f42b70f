"""The settings of a run, checked once, and the order in which it meets its rows."""

from dataclasses import dataclass

import numpy as np

from neurosim import inputs
from neurosim.building import own_code
from neurosim.errors import NeurosimError
from neurosim.inputs import Array
from neurosim.maths.optimizers import Optimizer
from neurosim.maths.penalties import Penalty
from neurosim.network.network import Network

PRECISIONS: dict[str, type[np.floating]] = {"double": np.float64, "single": np.float32}
TOY = 16  # Up to this many dendrites × rows for each layer, the objects are as quick as arrays.


@dataclass(frozen=True)
class Plan:
    """Everything, beside the network and the rows, that decides what a run does."""

    epochs: int
    optimizer: Optimizer
    penalty: Penalty
    batch_size: int
    shuffle: bool
    seed: int
    engine: str
    precision: str
    target_loss: float | None = None
    patience: int | None = None

    def __post_init__(self) -> None:
        inputs.whole(self.epochs, "epochs")
        inputs.whole(self.batch_size, "batch_size")
        if self.target_loss is not None:
            inputs.number(self.target_loss, "target_loss", at_least=0)
        if self.patience is not None:
            inputs.whole(self.patience, "patience")

    @property
    def dtype(self) -> type[np.floating]:
        return PRECISIONS[self.precision]

    def order(self, epoch: int, row_count: int) -> Array | None:
        """The shuffle of one epoch, which any replay can draw again; None for rows as given."""
        if not self.shuffle or self.batch_size >= row_count:
            return None
        return np.random.default_rng([self.seed, epoch]).permutation(row_count)


def choose_engine(network: Network, row_count: int, engine: str, precision: str) -> str:
    """Return "neurons" or "matrices": by size, and never bypassing the user's own code."""
    inputs.choice(engine, "engine", ["auto", "neurons", "matrices"])
    is_single = inputs.choice(precision, "precision", PRECISIONS) == "single"
    if own_code.has_own_code(network):
        if engine == "matrices" or is_single:
            raise NeurosimError(
                "this network has your own neuron or activation, which matrices would bypass. "
                "Leave engine= and precision= out, and the neurons will be fired one by one."
            )
        return "neurons"
    if engine == "neurons" and is_single:
        raise NeurosimError("precision='single' is for engine='matrices'; neurons hold doubles.")
    if engine != "auto":
        return engine
    work = row_count * sum(len(neuron.dendrites) for neuron in network.neurons)
    return "neurons" if work <= TOY * (len(network.layers) - 1) and not is_single else "matrices"
