"""The settings of a run on a table, and how each is picked where the user leaves it open."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from neurosim import inputs
from neurosim.errors import NeurosimError
from neurosim.maths.activations import Activation, get_activation
from neurosim.maths.optimizers import Momentum, Optimizer, get_optimizer

TINY = 30  # With fewer rows, a held-out score would be noise, and every row is needed.
ENOUGH_TO_STOP = 60  # training rows, of which some can be spared to decide when to stop
STOPPING_SHARE = 0.15
RATES = {"adam": 0.003, "rmsprop": 0.003, "momentum": 0.01, "sgd": 0.05}
SETTLING_SLOWDOWN = 6
MOST_UPDATES = 20_000
LARGE = 2_000_000  # rows × inputs; from here on a table is learned in single precision
MOST_WORK = 400_000_000  # rows × inputs × epochs


@dataclass(frozen=True)
class Choices:
    """Everything that `learn` picks. None leaves a setting to it."""

    hidden: Sequence[int] | int | None = None
    activation: str | Activation | None = None
    optimizer: str | Optimizer | None = None
    learning_rate: float | None = None
    momentum: float | None = None
    batch_size: int | None = None
    epochs: int | None = None
    patience: int | None = None  # 0 turns early stopping off
    settle: int | None = None  # gentle epochs on all the training rows, after stopping early
    target_loss: float | None = None
    l2: float | None = None
    loss: str | None = None

    @property
    def layers(self) -> list[int]:
        """The size of each hidden layer; a lone 0 means that there are none."""
        sizes = list(self.hidden) if isinstance(self.hidden, Sequence) else [self.hidden or 0]
        return [inputs.whole(size, "a hidden layer's size") for size in sizes if sizes != [0]]

    def completed(self, rows: int, width: int, is_tiny: bool) -> Self:
        """Pick what was left open, for so many training rows and input neurons."""
        is_large = rows * width >= LARGE
        layers = (
            [16 if is_tiny else 256 if is_large and 200 <= width <= 3000 else 64]
            if self.hidden is None
            else self.layers
        )
        # Larger tables take larger batches, so that an epoch stays at some 64 updates.
        batch_size = inputs.whole(
            _given(self.batch_size, min(max(rows // 64, 32), 256)), "batch_size"
        )
        epochs = min(max(MOST_UPDATES // math.ceil(rows / batch_size), 20), 1000)
        penalty = float(f"{1 / rows:.2g}")  # The more rows, the less a network can memorise.
        if is_large:
            epochs, penalty = min(epochs, max(MOST_WORK // (rows * width), 12)), max(penalty, 1e-4)
        # Whoever names a number of epochs, or a loss to reach, means it.
        stops_early = self.epochs is None and self.target_loss is None and not is_tiny
        patience = _given(self.patience, 50 if stops_early and rows >= ENOUGH_TO_STOP else 0)
        settle = _given(self.settle, min(max(epochs // 5, 4), 30) if patience else 0)
        return replace(
            self,
            hidden=layers,
            activation=_given(self.activation, "relu" if layers else None),
            optimizer=self._optimizer(is_tiny),
            batch_size=batch_size,
            epochs=_given(self.epochs, epochs),
            patience=inputs.whole(patience, "patience", at_least=0),
            settle=inputs.whole(settle, "settle", at_least=0),
            l2=_given(self.l2, 0.0 if is_tiny or self.target_loss is not None else penalty),
        )

    def _optimizer(self, is_tiny: bool) -> Optimizer:
        chosen = _given(self.optimizer, "adam" if self.momentum is None else "momentum")
        rate = self.learning_rate
        if self.momentum is not None and chosen not in ("momentum", "sgd"):
            raise NeurosimError(
                f"--momentum is a setting of the momentum optimizer, but the optimizer is "
                f"{chosen}. Leave one of the two out."
            )
        name = chosen if self.momentum is None else "momentum"
        if rate is None and isinstance(name, str) and name in RATES:
            # A tiny table makes just one update an epoch, so it needs longer steps.
            rate = round(RATES[name] * (4 if is_tiny else 1), 6)
        return get_optimizer(chosen if self.momentum is None else Momentum(self.momentum), rate)

    def described(self, seed: int) -> str:
        """Write completed choices as the flags that would make them."""
        optimizer = get_optimizer(self.optimizer or "adam")
        flags = {
            "hidden": ",".join(map(str, self.layers)) or "0",
            "activation": self.activation and get_activation(self.activation).name,
            "optimizer": optimizer.name,
            "learning-rate": optimizer.rate,
            "momentum": getattr(optimizer, "momentum", None),
            "batch-size": self.batch_size,
            "epochs": self.epochs,
            "patience": self.patience,
            "settle": self.settle,
            "target-loss": self.target_loss,
            "l2": self.l2,
            "loss": self.loss,
            "seed": seed,
        }
        return " ".join(f"--{flag}={value}" for flag, value in flags.items() if value is not None)


def _given(value: Any, default: Any) -> Any:
    return default if value is None else value
