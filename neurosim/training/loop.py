"""The one training loop."""

import inspect
import math
import warnings
from collections.abc import Callable

import numpy as np

from neurosim.building import checks
from neurosim.documents.progress import Progress
from neurosim.errors import NeurosimError, NeurosimWarning
from neurosim.history import History
from neurosim.inputs import Array
from neurosim.scoring.metrics import Task
from neurosim.training.engines import start_engine
from neurosim.training.examples import Examples
from neurosim.training.firing import Fired
from neurosim.training.plan import Plan
from neurosim.training.replay import Replay
from neurosim.training.state import Learner, TrainingState
from neurosim.training.threads import one_thread

Callback = Callable[[int, History], object]
ROWS_PER_STRIDE = 256  # Scoring four rows costs as much as learning them, so tiny epochs share it.
ROWS_PER_TICK = 1024  # how often a long epoch lets the progress bar move


class Run:
    """One call of train(). Whatever stops it, the model is left at the end of a whole epoch."""

    def __init__(
        self,
        model: Learner,
        examples: Examples,
        validation: Examples | None,
        plan: Plan,
        task: Task,
        on_epoch: Callback | None,
        progress: bool | None,
    ) -> None:
        _check_callback(on_epoch)
        self.model, self.plan, self.on_epoch, self.loss = model, plan, on_epoch, model.loss
        self.state = self.best = model.training_state(plan.optimizer)
        self.best_loss = math.inf
        self.replay = Replay(model, self.state, examples, plan)
        self.history = History(self.replay, validation, task)
        self.engine = start_engine(model, plan, self.state)
        self.progress = Progress(plan.epochs, self.history.latest_figures, progress)
        self.is_perceptron = checks.is_perceptron(model)
        watchers = (validation, on_epoch, plan.target_loss, plan.patience)
        is_watched = self.is_perceptron or any(watcher is not None for watcher in watchers)
        self.stride = 1 if is_watched else max(ROWS_PER_STRIDE // len(examples.inputs), 1)

    @property
    def done(self) -> int:
        """How many epochs of this run are complete."""
        return self.state.epochs - self.replay.first_epoch

    def go(self) -> History:
        """Train until there is a reason to stop."""
        self.model.history, reason = self.history, None
        try:
            with one_thread():
                while reason is None:
                    reason = self._advance()
        finally:
            self._finish(reason or "interrupted")
        if reason == "diverged":
            message = f"training diverged in epoch {self.done}: a number overflowed. The last "
            message += "finite weights are kept. Call reset(), and then train with a learning rate "
            message += f"well below {self.plan.optimizer.rate:g}, or with smaller inputs."
            warnings.warn(message, NeurosimWarning, stacklevel=3)
        return self.history

    def _advance(self) -> str | None:
        """Train for one stride of epochs, and return the reason to stop, if there is one."""
        count = min(self.stride, self.plan.epochs - self.done)
        if not self._try_epochs(count):
            self.engine.load(self.state)
            self.stride = 1  # Go over the stride again, to find the very epoch.
            return "diverged" if count == 1 else None
        self.replay.offer(self.state)
        if self.on_epoch is not None:
            self._call_back(self.on_epoch)
        self.progress.tick(self.done)
        return self._reason_to_stop()

    def _try_epochs(self, count: int) -> bool:
        """Run some epochs, and take them into the history if every number stayed finite."""
        validation = self.history.validation
        try:
            with np.errstate(all="ignore"):
                targets = [self._run_epoch(epoch) for epoch in range(self.done, self.done + count)]
                scores = self._score(self.engine.met(), np.concatenate(targets), count)
                state = self.engine.state(self.state.epochs + count)
                held_scores: tuple[list[float], list[float]] = [], []
                if validation is not None:
                    held_scores = self._score(
                        self.engine.fire(validation.inputs), validation.targets, 1
                    )
        except OverflowError:  # from the user's own function
            return False
        if not (state.is_finite() and all(map(math.isfinite, scores[0] + held_scores[0]))):
            return False
        for curve, figures in zip(
            self.history.curves.values(), (*scores, *held_scores), strict=True
        ):
            curve.extend(figures)
        self.state = state
        return True

    def _run_epoch(self, epoch: int) -> Array:
        """Learn from every row once, and return the targets in the order that they were met."""
        rows, targets = self.replay.rows_of(epoch)
        if len(rows) <= ROWS_PER_TICK:
            self.engine.learn(rows, targets)
            return targets
        piece = math.ceil(ROWS_PER_TICK / self.plan.batch_size) * self.plan.batch_size
        for start in range(0, len(rows), piece):
            self.progress.tick(epoch + start / len(rows))
            self.engine.learn(rows[start : start + piece], targets[start : start + piece])
        return targets

    def _score(self, fired: Fired, targets: Array, epochs: int) -> tuple[list[float], list[float]]:
        """The mean loss and the accuracy of each of these epochs."""

        def per_epoch(per_row: Array) -> list[float]:
            return list((per_row.reshape(epochs, -1).sum(1) / (len(per_row) // epochs)).tolist())

        task, losses = self.history.task, per_epoch(fired.losses(self.loss, targets))
        if task.kind == "regression":
            return losses, []
        return losses, per_epoch(task.correct(fired.outputs.T, targets))

    def _call_back(self, on_epoch: Callback) -> None:
        """Show the callback the model as it is, and go on from whatever it changed."""
        self.model.restore(self.state)
        self.history.epochs = self.history.kept_epoch = self.done
        on_epoch(self.done - 1, self.history)
        old, new = self.state, self.model.training_state(self.plan.optimizer)
        is_rewired = new.links != old.links or not np.array_equal(new.learnable, old.learnable)
        is_rewired = is_rewired or self.model.loss.name != self.loss.name
        self.loss, self.model.history = self.model.loss, self.history
        if is_rewired or not np.array_equal(new.values, old.values):
            self.state = new = new.advanced(new.values, new.memory, new.updates, old.epochs)
            self.replay.keep_edit(self.model, new, is_rewired)
            self.engine = start_engine(self.model, self.plan, new)

    def _reason_to_stop(self) -> str | None:
        plan, loss = self.plan, self.history.loss[-1]
        if plan.patience is not None and (watched := self._present_loss()) < self.best_loss:
            self.best, self.best_loss = self.state, watched
        if self.is_perceptron and loss == 0:
            return "no_errors"
        if plan.target_loss is not None and loss <= plan.target_loss:
            return "target_loss"
        if plan.patience is not None and self.state.epochs - self.best.epochs >= plan.patience:
            return "patience"
        return "epochs" if self.done == plan.epochs else None

    def _present_loss(self) -> float:
        """The loss of the weights as they are now. history.loss is of those met on the way."""
        if self.history.validation is not None:
            return self.history.validation_loss[-1]
        rows, targets = self.history.examples
        with np.errstate(all="ignore"):
            return self.engine.fire(rows).mean_loss(self.loss, targets)

    def _finish(self, reason: str) -> None:
        keeps_best = self.plan.patience is not None and reason in ("patience", "epochs")
        kept: TrainingState = self.best if keeps_best else self.state
        self.model.restore(kept)
        self.replay.offer(self.state, is_last=True)
        self.history.close(reason, self.done, kept.epochs - self.replay.first_epoch)
        self.progress.close(self.done)


def _check_callback(on_epoch: Callback | None) -> None:
    try:
        if on_epoch is not None:
            inspect.signature(on_epoch).bind(0, None)
    except TypeError:
        raise NeurosimError(
            "on_epoch must be a function of two arguments, as in "
            "on_epoch=lambda epoch, history: print(epoch, history.loss[-1])."
        ) from None
    except ValueError:  # Some built-in functions do not say what they take.
        pass
