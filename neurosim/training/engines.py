"""The two engines. Each makes the updates for some rows, batch by batch; the loop does the rest."""

import numpy as np

from neurosim.inputs import Array
from neurosim.maths import arrays
from neurosim.network.neuron import BIAS
from neurosim.network.update import finish_gradients, move_weights
from neurosim.training.firing import Fired, fire_matrices, fire_neurons
from neurosim.training.matrices import Matrices
from neurosim.training.plan import Plan
from neurosim.training.state import Learner, TrainingState


class NeuronEngine:
    """Fires the objects themselves, in plain Python."""

    def __init__(self, network: Learner, plan: Plan) -> None:
        self.network, self.plan, self.loss = network, plan, network.loss
        self.dendrites = list(network.parameters().values())

    def load(self, state: TrainingState) -> None:
        """Go on from this moment."""
        self.network.restore(state)
        self.start, self.memories, self.updates = state, state.memory.T.tolist(), state.updates
        self._met: list[float] = []

    def state(self, epochs: int) -> TrainingState:
        """Return the present moment."""
        values = np.array([dendrite.synaptic_weight for dendrite in self.dendrites])
        memory = np.array(self.memories).T.reshape(self.start.memory.shape)
        return self.start.advanced(values, memory, self.updates, epochs)

    def learn(self, rows: Array, targets: Array) -> None:
        """Make one update for each batch of these rows."""
        network, plan, outputs = self.network, self.plan, self.network.output_neurons
        examples = list(zip(rows.tolist(), targets.tolist(), strict=True))
        for start in range(0, len(examples), plan.batch_size):
            batch = examples[start : start + plan.batch_size]
            network.clear_gradients()
            for row, target in batch:
                network.forward(row)
                network.backward(target, self.loss)
                for neuron in outputs:
                    self._met += neuron.weighted_sum, neuron.output_pulse.value
            self.updates += 1
            finish_gradients(self.dendrites, len(batch), plan.penalty)
            move_weights(self.dendrites, self.memories, plan.optimizer, self.updates)

    def met(self) -> Fired:
        """Hand over the outputs met in training since this was last asked."""
        met, self._met = np.array(self._met), []
        return Fired(*met.reshape(-1, len(self.network.output_neurons), 2).T)

    def fire(self, rows: Array) -> Fired:
        """Return the outputs for rows that are not learned from."""
        return fire_neurons(self.network, rows)


class MatrixEngine:
    """Works on the same weights, packed into arrays. It does what NeuronEngine's methods do."""

    def __init__(self, network: Learner, plan: Plan) -> None:
        self.plan, self.matrices = plan, Matrices(network, plan.dtype)

    def load(self, state: TrainingState) -> None:
        self.start, self.updates = state, state.updates
        self._sums: list[Array] = []
        self._outputs: list[Array] = []
        self.matrices.parameters[...] = self._packed(state.values)
        self.memory = [self._packed(slot) for slot in state.memory]
        self.learnable = self._packed(state.learnable)
        self.all_learn = bool(self.learnable.all())
        self.is_penalised = bool(self.plan.penalty)
        if self.is_penalised:
            self.is_weight = self._packed(np.array([source != BIAS for source, _ in state.links]))

    def _packed(self, per_link: Array) -> Array:
        packed = np.zeros_like(self.matrices.parameters)
        packed[self.matrices.places] = per_link
        return packed

    def state(self, epochs: int) -> TrainingState:
        packed = np.array([self.matrices.parameters, *self.memory], dtype=float)
        unpacked = packed.take(self.matrices.places, axis=1)
        # Single precision must not round a frozen weight.
        values = np.where(self.start.learnable, unpacked[0], self.start.values)
        return self.start.advanced(values, unpacked[1:], self.updates, epochs)

    def learn(self, rows: Array, targets: Array) -> None:
        plan, size, parameters = self.plan, self.plan.batch_size, self.matrices.parameters
        inputs, wanted = rows.T, targets.T
        for start in range(0, len(rows), size):
            gradient = self._gradient(inputs, wanted, start, min(start + size, len(rows)))
            if self.is_penalised:
                gradient += plan.penalty.gradient(parameters, arrays) * self.is_weight
            if not self.all_learn:
                gradient *= self.learnable
            self.updates += 1
            parameters -= plan.optimizer.descent(gradient, self.memory, self.updates, arrays)

    def _gradient(self, inputs: Array, targets: Array, start: int, stop: int) -> Array:
        """The mean gradient of one batch. A large one is taken in turns that fit in the cache."""
        matrices, share, earlier = self.matrices, 1.0 / (stop - start), None
        while True:
            end = min(start + matrices.rows_at_once, stop)
            sums, outputs = matrices.forward(inputs[:, start:end])
            matrices.backward(targets[:, start:end], share)
            self._sums.append(sums)
            self._outputs.append(outputs)
            if earlier is not None:
                matrices.gradient += earlier
            if end == stop:
                return matrices.gradient
            start, earlier = end, matrices.gradient.copy()

    def met(self) -> Fired:
        met = Fired.joined(self._sums, self._outputs)
        self._sums, self._outputs = [], []
        return met

    def fire(self, rows: Array) -> Fired:
        return fire_matrices(self.matrices, rows)


Engine = NeuronEngine | MatrixEngine


def start_engine(network: Learner, plan: Plan, state: TrainingState) -> Engine:
    """Return the plan's engine, ready to go on from a moment."""
    engine = (NeuronEngine if plan.engine == "neurons" else MatrixEngine)(network, plan)
    engine.load(state)
    return engine
