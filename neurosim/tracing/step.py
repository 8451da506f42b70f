"""Take one real step on the objects, and keep every number that it leaves on them."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from neurosim.building import checks, own_code
from neurosim.building.records import (
    NetworkRecord,
    PassRecord,
    network_from,
    pass_record,
    record_of,
)
from neurosim.errors import NeurosimError
from neurosim.inputs import Array
from neurosim.maths.optimizers import SGD, Optimizer
from neurosim.maths.penalties import Penalty
from neurosim.network.network import Network
from neurosim.network.update import finish_gradients, move_weights
from neurosim.network.wiring import Link


@dataclass(frozen=True)
class Step:
    """The numbers of one update. With no targets, it is a forward pass and the rest is empty."""

    before: NetworkRecord
    passes: list[PassRecord]  # one for each row of the batch
    optimizer: Optimizer = field(default_factory=SGD)
    penalty: Penalty = field(default_factory=Penalty)
    update: int = 1  # how many updates this optimizer has made, this one included
    gradients: dict[Link, float] = field(default_factory=dict)
    after: dict[Link, float] = field(default_factory=dict)
    memory_before: dict[Link, list[float]] = field(default_factory=dict)
    memory_after: dict[Link, list[float]] = field(default_factory=dict)
    own_copy: Network | None = None  # kept where a record cannot hold the user's own objects

    @property
    def loss(self) -> float | None:
        """The mean loss of the batch."""
        losses = [example.loss for example in self.passes if example.loss is not None]
        return sum(losses) / len(losses) if losses else None

    @cached_property
    def network(self) -> Network:
        """The network as it was before the step."""
        return self.own_copy or network_from(self.before, Network)

    @cached_property
    def downstream(self) -> dict[str, list[str]]:
        """For each neuron, those that it feeds."""
        return {name: list(targets) for name, targets in self.network.graph.adjacency()}

    def pulse(self, source: str, row: int) -> float:
        """What a dendrite from this source carried. A bias always carries 1."""
        return self.passes[row].values.get(source, 1.0)


def forward_only(network: Network, rows: Array) -> Step:
    """Fire each row."""
    before, passes = record_of(network), []
    own_copy = network.copy() if own_code.has_own_code(network) else None
    for row in rows.tolist():
        network.forward(row)
        passes.append(pass_record(network))
    return Step(before, passes, own_copy=own_copy)


def run_passes(network: Network, rows: Array, targets: Array, penalty: Penalty) -> list[PassRecord]:
    """Run each row forward and back, leaving the batch's gradients on the dendrites."""
    checks.check_can_learn(network)
    network.clear_gradients()
    loss, passes = network.loss, []
    for row, target in zip(rows.tolist(), targets.tolist(), strict=True):
        network.forward(row)
        network.backward(target, loss)
        passes.append(pass_record(network, target))
    finish_gradients(list(network.parameters().values()), len(passes), penalty)
    return passes


def take_step(
    network: Network,
    rows: Array,
    targets: Array,
    optimizer: Optimizer,
    penalty: Penalty,
    memory: Array,
    update: int,
) -> Step:
    """Make one update, read it off, and put the weights back. `memory` is (slots, parameters)."""
    before, links = record_of(network), network.parameters()
    own_copy = network.copy() if own_code.has_own_code(network) else None
    passes = run_passes(network, rows, targets, penalty)
    memories = memory.T.tolist()
    try:
        move_weights(list(links.values()), memories, optimizer, update)
        after = {link: dendrite.synaptic_weight for link, dendrite in links.items()}
    finally:
        for link, weight in before.parameters.items():
            links[link].synaptic_weight = weight
    if not all(map(math.isfinite, after.values())):
        raise NeurosimError(
            "this step overflows: a new weight is not a finite number. No weight was changed. "
            "Use a smaller learning rate or smaller inputs, or reset() the network."
        )
    gradients = {link: dendrite.gradient for link, dendrite in links.items()}
    old_memory = dict(zip(links, memory.T.tolist(), strict=True))
    new_memory = dict(zip(links, memories, strict=True))
    return Step(
        before,
        passes,
        optimizer,
        penalty,
        update,
        gradients,
        after,
        old_memory,
        new_memory,
        own_copy,
    )
