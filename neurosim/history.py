"""A History: the figures of a run, and the way back into any moment of it."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from neurosim import inputs
from neurosim.documents.blocks import Block, Text
from neurosim.documents.document import Document
from neurosim.errors import count_of
from neurosim.scoring.metrics import Task
from neurosim.tracing.step import take_step
from neurosim.tracing.trace import Trace
from neurosim.training.examples import Examples
from neurosim.training.replay import Replay

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from neurosim.doctor.findings import Diagnosis
    from neurosim.pictures.film import Film

STOPS = {
    "running": "and still running",
    "epochs": "",
    "target_loss": "until the loss reached its target",
    "patience": "until the loss stopped improving",
    "no_errors": "until an epoch had no errors",
    "diverged": "until the numbers overflowed",
    "interrupted": "until it was interrupted",
}


class History(Document):
    """What train() returns. `loss[e]` is the mean loss met during epoch e, counted from 0.

    >>> from neurosim import NetworkModel, datasets
    >>> model = NetworkModel([2, 5, 1], seed=0)
    >>> history = model.train(*datasets.gate("xor"))
    >>> history.accuracy[-1], history.stop_reason
    (1.0, 'epochs')
    >>> history.model_at(1000).weights == model.weights
    True
    """

    def __init__(self, replay: Replay, validation: Examples | None, task: Task) -> None:
        self.replay, self.plan, self.examples = replay, replay.plan, replay.examples
        self.validation, self.task, self.engine = validation, task, replay.plan.engine
        self.loss: list[float] = []
        self.accuracy: list[float] = []  # empty unless the targets are classes
        self.validation_loss: list[float] = []  # measured at the end of each epoch
        self.validation_accuracy: list[float] = []
        self.stop_reason = "running"
        self.epochs = 0  # how many were completed
        self.kept_epoch = 0  # The model was left as it was after this many; see `patience`.

    @property
    def curves(self) -> dict[str, list[float]]:
        return {
            "loss": self.loss,
            "accuracy": self.accuracy,
            "validation loss": self.validation_loss,
            "validation accuracy": self.validation_accuracy,
        }

    def close(self, stop_reason: str, epochs: int, kept_epoch: int) -> None:
        """End the run, dropping the figures of any epoch that was cut short."""
        self.stop_reason, self.epochs, self.kept_epoch = stop_reason, epochs, kept_epoch
        for curve in self.curves.values():
            del curve[epochs:]

    def model_at(self, epoch: int) -> Any:
        """Return a copy of the model as it was after this many epochs of this run."""
        epoch = inputs.whole(epoch, "epoch", at_least=0, at_most=self.epochs)
        return next(self.replay.moments([epoch]))

    def trace(self, epoch: int = 0, batch: int = 0, **style: Any) -> Trace:
        """Open one update of the run, neuron by neuron. `style` is what Trace.narrow takes."""
        plan, count = self.plan, len(self.examples.inputs)
        last_epoch = self.epochs if self.stop_reason == "diverged" else self.epochs - 1
        epoch = inputs.whole(epoch, "epoch", at_least=0, at_most=last_epoch)
        batch = inputs.whole(batch, "batch", at_least=0, at_most=(count - 1) // plan.batch_size)
        network = next(self.replay.moments([epoch], batch))
        order = plan.order(self.replay.first_epoch + epoch, count)
        rows = (np.arange(count) if order is None else order)[batch * plan.batch_size :]
        examples = self.examples.taken(rows[: plan.batch_size])
        state = network.training_state(plan.optimizer)
        step = take_step(
            network, *examples, plan.optimizer, plan.penalty, state.memory, state.updates + 1
        )
        return Trace(step, is_batch=True).narrow(**style)

    def table(self, rows: int | None = 20) -> None:
        """Print about so many of the run's epochs, or with None, all of them."""
        from neurosim.training.epoch_table import epoch_table

        Document(epoch_table(self, rows)).print()

    def diagnose(self) -> "Diagnosis":
        """Name what went wrong, if anything did, with the evidence and a remedy."""
        from neurosim.doctor.diagnosis import diagnose

        return diagnose(self)

    def verdict(self) -> str | None:
        """One line, if the run ended without having learned."""
        from neurosim.doctor.diagnosis import verdict

        return verdict(self)

    def plot(
        self,
        *others: "History",
        metric: str = "loss",
        labels: list[str] | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw the loss or the accuracy of this run, and of any others; `labels` names them."""
        from neurosim.pictures.drawn.run_pictures import plot_curves

        return plot_curves([self, *others], metric, labels, ax)

    def plot_surface(self, *links: tuple[str, str], ax: "Axes | None" = None) -> "Axes":
        """Draw the loss over two weights, such as ("x1", "h1"), with the run's path across it."""
        from neurosim.pictures.drawn.run_pictures import plot_surface

        return plot_surface(self, links, ax)

    def plot_gradients(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the size of each layer's gradients through the run."""
        from neurosim.pictures.drawn.run_pictures import plot_gradients

        return plot_gradients(self, ax)

    def animate(self, frames: int = 60) -> "Film":
        """Make a film of the network, its answers and its loss moving together."""
        from neurosim.pictures.drawn.run_pictures import animate

        return animate(self, frames)

    def latest_figures(self) -> str:
        """The last epoch's figures, short enough for a progress bar."""
        return "  ".join(
            f"{name.replace('validation', 'val').replace('accuracy', 'acc')} {curve[-1]:.3g}"
            for name, curve in self.curves.items()
            if curve
        )

    def ending(self) -> str:
        """Say how long the run was, and how it ended."""
        earlier, optimizer = self.replay.first_epoch, self.plan.optimizer
        words = [
            f"Trained for {count_of(self.epochs, 'epoch')}",
            f"more, going on from {earlier:,} to {earlier + self.epochs:,}," if earlier else "",
            f"({optimizer.name}, learning rate {optimizer.rate:g}, {self.engine})",
            STOPS[self.stop_reason],
        ]
        ending = " ".join(filter(None, words)) + "."
        if self.kept_epoch < self.epochs:
            ending += f" The best weights were kept, from after {self.kept_epoch:,}."
        return ending

    def blocks(self) -> list[Block]:
        last = max(self.kept_epoch - 1, 0)
        figures = [
            f"{name} {curve[0]:.4g} → {curve[last]:.4g}"
            for name, curve in self.curves.items()
            if curve
        ]
        lines = [
            self.ending(),
            ", ".join(figures).capitalize() + "." if figures else "",
            self._advice(),
        ]
        return [Text(line) for line in lines if line]

    def _advice(self) -> str:
        verdict = self.verdict()
        return f"{verdict} See diagnose()." if verdict else ""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # The past does not change, so a copy of the model can share it.
