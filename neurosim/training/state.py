"""What training remembers from one run to the next, and a network that remembers it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from neurosim.building import checks
from neurosim.errors import NeurosimError
from neurosim.inputs import Array
from neurosim.maths.optimizers import Optimizer
from neurosim.network.network import Network
from neurosim.network.wiring import Link

if TYPE_CHECKING:
    from neurosim.history import History


@dataclass(frozen=True, eq=False)
class TrainingState:
    """One moment of training. Each array has a column for each link, and is never changed."""

    links: list[Link]
    learnable: Array
    values: Array  # the weights and biases
    first_values: Array  # as they were before any training
    optimizer: str  # whose memory this is
    memory: Array
    updates: int  # made by that optimizer
    epochs: int  # The shuffle depends on this count and the seed alone.

    def advanced(self, values: Array, memory: Array, updates: int, epochs: int) -> "TrainingState":
        """Return a later moment of the same run."""
        kept = self.links, self.learnable
        return TrainingState(
            *kept, values, self.first_values, self.optimizer, memory, updates, epochs
        )

    def is_finite(self) -> bool:
        return bool(np.isfinite(self.values).all() and np.isfinite(self.memory).all())

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


class Learner(Network):
    """A network that remembers its training, so that it can go on, or go back."""

    _state: TrainingState | None = None
    history: "History | None" = None  # the latest run

    def training_state(self, optimizer: Optimizer) -> TrainingState:
        """The weights as they are now, with whatever is still known from earlier training."""
        checks.check_objects(self)
        links = self.parameters()
        values = np.array([dendrite.synaptic_weight for dendrite in links.values()], dtype=float)
        learnable = np.array([dendrite.learnable for dendrite in links.values()], dtype=bool)
        memory = np.zeros((len(optimizer.memory_rules), len(links)))
        state = TrainingState(list(links), learnable, values, values, optimizer.name, memory, 0, 0)
        return state if self._state is None else _carried_over(self._state, state)

    def restore(self, state: TrainingState) -> None:
        """Put a moment's weights on the dendrites, and remember the rest of it."""
        links = self.parameters()
        for link, value in zip(state.links, state.values.tolist(), strict=True):
            if link in links:
                links[link].synaptic_weight = value
        self._state = state

    def reset(self) -> None:
        """Go back to the weights before any training, and forget that training."""
        if self._state is not None:
            self.restore(replace(self._state, values=self._state.first_values))
        self._state = self.history = None

    def forget_optimizer(self) -> None:
        """Keep the weights, but let the next run's optimizer start with no memory."""
        if self._state is not None:
            self._state = replace(self._state, optimizer="")

    def disconnect(self, source: str, target: str) -> None:
        super().disconnect(source, target)
        if self._state is not None:  # If it is connected again, that is a new dendrite.
            links = [("", "") if link == (source, target) else link for link in self._state.links]
            self._state = replace(self._state, links=links)

    def add_layer(self, layer: Any) -> None:
        if self._state is not None:
            raise NeurosimError(
                "this network has been trained, and a new layer would make its outputs hidden. "
                "Call reset() first, or start over from model = NetworkModel()."
            )
        super().add_layer(layer)


def _carried_over(old: TrainingState, new: TrainingState) -> TrainingState:
    """Match old columns to new by link, since dendrites may have been cut or added between."""
    column_of = {link: column for column, link in enumerate(old.links)}
    columns = np.array([column_of.get(link, -1) for link in new.links], dtype=int)
    known = columns >= 0
    first_values, memory = new.values.copy(), new.memory.copy()
    first_values[known] = old.first_values[columns[known]]
    goes_on = old.optimizer == new.optimizer
    if goes_on:
        moving = known & new.learnable  # A frozen weight must not coast on.
        memory[:, moving] = old.memory[:, columns[moving]]
    updates = old.updates if goes_on else 0
    return replace(
        new, first_values=first_values, memory=memory, updates=updates, epochs=old.epochs
    )
