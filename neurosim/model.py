"""NetworkModel: the front door. Each method checks what it is given, and delegates."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from neurosim.building import checks, own_code
from neurosim.building.records import NetworkRecord, record_of
from neurosim.documents.document import Document
from neurosim.documents.network_tables import layer_table, weight_table
from neurosim.errors import NeurosimError
from neurosim.files.writing import PathLike
from neurosim.history import History
from neurosim.inputs import Array, Data
from neurosim.maths.optimizers import Optimizer, get_optimizer
from neurosim.maths.penalties import Penalty
from neurosim.scoring import metrics
from neurosim.tracing.gradient_check import GradientCheck
from neurosim.tracing.step import forward_only, take_step
from neurosim.tracing.trace import Trace
from neurosim.training.examples import checked_examples, with_validation
from neurosim.training.firing import outputs_of
from neurosim.training.loop import Callback, Run
from neurosim.training.plan import Plan, choose_engine
from neurosim.training.state import Learner

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class NetworkModel(Learner):
    """A neural network that can be fired, traced, trained, printed and drawn.

    `layers` holds counts or NeuralLayers, inputs first. `activation` is for the hidden layers
    (tanh), and `output` for the last. `init=(low, high)` starts weights and biases in that range.

    >>> from neurosim import datasets
    >>> X, Y = datasets.gate("xor")
    >>> model = NetworkModel([2, 5, 1], seed=0)
    >>> history = model.train(X, Y)
    >>> model.predict(X).round().ravel()
    array([0., 1., 1., 0.])
    """

    def fire(self, example: Data) -> list[float]:
        """Send one example through, neuron by neuron, and return the outputs."""
        rows = checks.checked_inputs(self, example)
        if len(rows) > 1:
            raise NeurosimError(f"fire takes one example, but got {len(rows)}. Use predict(X).")
        checks.check_objects(self)
        self.forward(rows[0].tolist())
        self._refuse_overflow(np.array([self.outputs()]))
        return self.outputs()

    def predict(self, X: Data) -> Array:
        """Return the outputs for many rows, as an array of (rows, outputs)."""
        outputs = np.ascontiguousarray(outputs_of(self, checks.checked_inputs(self, X)))
        self._refuse_overflow(outputs)
        return outputs

    def _refuse_overflow(self, outputs: Array) -> None:
        if np.isnan(outputs).any() and own_code.has_own_code(self):
            row = np.isnan(outputs).any(axis=1).argmax() + 1
            raise NeurosimError(
                f"your own activation or neuron overflows on row {row}. "
                "Scale the inputs, or write it so that it holds for a large z."
            )

    def evaluate(self, X: Data, Y: Data) -> metrics.Metrics:
        """Return loss, accuracy, mse, r2, log_loss, roc_auc and confusion for these rows."""
        return metrics.evaluate(self, checked_examples(self, X, Y))

    def trace(
        self,
        x: Data,
        y: Data = None,
        learning_rate: float | None = None,
        *,
        optimizer: str | Optimizer = "sgd",
        l1: float = 0.0,
        l2: float = 0.0,
        **style: Any,
    ) -> Trace:
        """Work through one update on an example or a batch, and change no weight.

        Without y, it is the forward pass alone. `style` is what Trace.narrow takes.
        """
        chosen, penalty = get_optimizer(optimizer, learning_rate), Penalty(l1, l2)
        x = list(x) if isinstance(x, Iterator) else x
        rows = checks.checked_inputs(self, x)
        if y is None:
            step = forward_only(self, rows)
        else:
            targets, state = checks.checked_targets(self, y, len(rows)), self.training_state(chosen)
            step = take_step(self, rows, targets, chosen, penalty, state.memory, state.updates + 1)
        return Trace(step, is_batch=np.ndim(x) == 2 or len(rows) > 1).narrow(**style)

    def step(self, x: Data, y: Data, learning_rate: float | None = None, **options: Any) -> Trace:
        """Do what `trace` does, and apply the update."""
        if y is None:
            raise NeurosimError("step needs a target y to learn from. To only fire, use trace(x).")
        trace = self.trace(x, y, learning_rate, **options)
        step, state = trace.step, self.training_state(trace.step.optimizer)
        values = np.array(list(step.after.values()))
        memory = np.array(list(step.memory_after.values())).T.reshape(state.memory.shape)
        self.restore(state.advanced(values, memory, step.update, state.epochs))
        return trace

    def check_gradients(self, x: Data, y: Data) -> GradientCheck:
        """Compare backprop's gradients with finite differences."""
        return GradientCheck(self, *checked_examples(self, x, y))

    def train(
        self,
        X: Data,
        Y: Data,
        epochs: int = 1000,
        learning_rate: float | None = None,
        *,
        optimizer: str | Optimizer = "sgd",
        batch_size: int | None = None,
        shuffle: bool | None = None,
        l1: float = 0.0,
        l2: float = 0.0,
        validation: Any = None,
        target_loss: float | None = None,
        patience: int | None = None,
        on_epoch: Callback | None = None,
        progress: bool | None = None,
        engine: str = "auto",
        precision: str = "double",
    ) -> History:
        """Learn from the rows, going on from any earlier training.

        Batches are 32 shuffled rows, but step neurons take one row at a time, in order.
        `validation` is a share or (X, Y). `on_epoch(epoch, history)` is called after each epoch.
        """
        checks.check_objects(self)
        checks.check_can_learn(self)
        output, given = self.output_neurons[0].activation, checked_examples(self, X, Y)
        checks.remember_columns(self, X)
        examples, held_out = with_validation(self, given, validation)
        plan = Plan(
            epochs,
            get_optimizer(optimizer, learning_rate),
            Penalty(l1, l2),
            (1 if output.is_threshold else 32) if batch_size is None else batch_size,
            not output.is_threshold if shuffle is None else bool(shuffle),
            self.seed,
            choose_engine(self, len(examples.inputs), engine, precision),
            precision,
            target_loss,
            patience,
        )
        task = metrics.Task.of(output, given.targets)
        return Run(self, examples, held_out, plan, task, on_epoch, progress).go()

    def record(self) -> NetworkRecord:
        """Return the network as it is now, as plain data."""
        return record_of(self)

    def summary(self, weights: bool = False, digits: int = 4) -> Document:
        """The layer table, and on request every weight and bias, to display or export."""
        record = self.record()
        return Document(layer_table(record) + (weight_table(record, digits) if weights else []))

    def print(self, weights: bool = False, digits: int = 4) -> None:
        """Print the layer table, and on request every weight and bias."""
        self.summary(weights, digits).print()

    def draw(
        self, x: Data = None, y: Data = None, *, ax: "Axes | None" = None, digits: int = 2
    ) -> "Axes":
        """Draw the weights and biases; given x, its pulses too; given x and y, the gradients."""
        from neurosim.pictures.drawn.drawings import draw_network

        if x is None:
            return draw_network(self.record(), ax=ax, digits=digits)
        step = self.trace(x, y).step
        if len(step.passes) > 1:
            raise NeurosimError(f"draw takes one example, but got {len(step.passes)}. Try X[0].")
        return draw_network(step.before, step.passes[0], step.gradients, ax=ax, digits=digits)

    def plot_decision(
        self, X: Data, Y: Data, output: str = "o1", *, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the answer at every point of the plane, or for one input, the fitted curve."""
        from neurosim.pictures.drawn.model_pictures import plot_decision

        return plot_decision(self, X, Y, output, ax)

    def plot_neurons(self, X: Data, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the network with a map inside each neuron of where in the plane it fires."""
        from neurosim.pictures.drawn.model_pictures import plot_neurons

        return plot_neurons(self, X, ax)

    def plot_hidden(
        self, X: Data, Y: Data, layer: int | None = None, *, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the rows as a hidden layer sees them: model.layers[layer], or the last hidden."""
        from neurosim.pictures.drawn.model_pictures import plot_hidden

        return plot_hidden(self, X, Y, layer, ax)

    def plot_confusion(
        self, X: Data, Y: Data, labels: Any = None, *, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw how often each class is taken for each other; `labels` names the classes."""
        from neurosim.pictures.drawn.model_pictures import plot_confusion

        return plot_confusion(self, X, Y, labels, ax)

    def plot_roc(self, X: Data, Y: Data, labels: Any = None, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the ROC curve of each class."""
        from neurosim.pictures.drawn.model_pictures import plot_roc

        return plot_roc(self, X, Y, labels, ax)

    def save(self, path: PathLike) -> Path:
        """Write a readable JSON file, which neurosim.load opens."""
        from neurosim.files.model_file import write_model

        own_code.check_can_be_saved(self)
        return write_model(path, self.record())

    def export(self, path: PathLike) -> Path:
        """Write an ONNX file, which runs without neurosim."""
        from neurosim.files.onnx_file import write_onnx

        own_code.check_can_be_saved(self)
        return write_onnx(path, self.record())

    def __repr__(self) -> str:
        sizes = [layer.count for layer in self._layers]
        return f"NetworkModel({sizes}, seed={self.seed})"

    def _repr_html_(self) -> str | None:
        return self.summary()._repr_html_() if len(self._layers) >= 2 else None
