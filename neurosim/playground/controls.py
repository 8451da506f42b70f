"""The playground's widgets, and what they are set to."""

from typing import Any

import ipywidgets as widgets

from neurosim import datasets, inputs
from neurosim.maths.activations import ACTIVATIONS, SOFTMAX
from neurosim.maths.optimizers import OPTIMIZERS
from neurosim.playground.experiment import DATA_SETS, OWN, Setup

MOST_LAYERS, WIDEST = 4, 10
RATES = [0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0]
BUTTONS = ["Play", "One epoch", "Rewind", "Open this step", "Show code"]
LOOK = {"style": {"description_width": "initial"}}


def _menu(label: str, options: Any, value: Any) -> Any:
    layout = widgets.Layout(width="auto", margin="2px 14px 2px 2px")
    return widgets.Dropdown(
        description=label, options=list(options), value=value, layout=layout, **LOOK
    )


def _row(*children: Any) -> Any:
    return widgets.HBox(children, layout=widgets.Layout(flex_flow="row wrap", align_items="center"))


class Controls:
    """Those in `of_setup` start the run again when they change. Those in `of_training` do not."""

    def __init__(self, setup: Setup, has_own_data: bool) -> None:
        hidden = [inputs.whole(width, "a layer's width", at_most=WIDEST) for width in setup.hidden]
        count = inputs.whole(len(hidden), "the number of hidden layers", 0, MOST_LAYERS)
        smooth = [
            name
            for name, kind in ACTIVATIONS.items()
            if not kind.is_threshold and kind is not SOFTMAX
        ]
        names = [OWN] * has_own_data + list(DATA_SETS)
        self.data = _menu("Data", names, inputs.choice(setup.data, "data set", names))
        self.noise = _menu(
            "Noise", sorted({0.0, 0.02, 0.05, 0.1, 0.2, 0.3, setup.noise}), setup.noise
        )
        self.seed = _menu("Seed", sorted({*range(10), setup.seed}), setup.seed)
        self.features = {
            name: widgets.Checkbox(
                description=name,
                indent=False,
                layout={"width": "auto", "margin": "2px 2px 2px 16px"},
            )
            for name in datasets.FEATURES
        }
        self.layers = _menu("Hidden layers", range(MOST_LAYERS + 1), count)
        self.widths = [
            _menu(f"Width {number}", range(1, WIDEST + 1), width)
            for number, width in enumerate(hidden + [4] * (MOST_LAYERS - count), 1)
        ]
        self.activation = _menu(
            "Activation", smooth, inputs.choice(setup.activation, "activation", smooth)
        )
        self.of_setup = [self.data, self.noise, self.seed, self.layers, self.activation]
        self.of_setup += [*self.widths, *self.features.values()]
        self.of_training = {
            "optimizer": _menu("Optimizer", OPTIMIZERS, "sgd"),
            "learning_rate": _menu("Rate", RATES, 0.1),
            "batch_size": _menu("Batch", [1, 4, 10, 32, 100, 500], 10),
            "l1": _menu("L1", [0.0, *RATES[:6]], 0.0),
            "l2": _menu("L2", [0.0, *RATES[:6]], 0.0),
        }
        self.buttons = {
            name: widgets.Button(description=name, layout={"width": "auto", "min_width": "7em"})
            for name in BUTTONS
        }
        self.buttons["Play"].button_style = "primary"
        self.status, self.below = widgets.HTML(), widgets.HTML()
        self.picture = widgets.Image(format="jpeg", layout={"max_width": "1100px", "width": "100%"})
        self.box = widgets.VBox([
            _row(self.data, self.noise, self.seed),
            _row(widgets.Label("Extra inputs"), *self.features.values()),
            _row(self.layers, *self.widths, self.activation),
            _row(*self.of_training.values()),
            _row(*self.buttons.values(), self.status),
            self.picture,
            self.below,
        ])  # fmt: skip

    def setup(self) -> Setup:
        """Read the setup, and hide the widths of layers that are not there."""
        for number, width in enumerate(self.widths):
            width.layout.display = None if number < self.layers.value else "none"
        features = tuple(name for name, box in self.features.items() if box.value)
        hidden = tuple(width.value for width in self.widths[: self.layers.value])
        return Setup(
            self.data.value,
            self.noise.value,
            features,
            hidden,
            self.activation.value,
            self.seed.value,
        )

    def training(self) -> dict[str, Any]:
        """Read the keywords for train(), leaving out a penalty of 0."""
        return {name: menu.value for name, menu in self.of_training.items() if menu.value}
