"""The live playground: a network that learns while its settings are changed."""

import io
import math
import threading
import time
import weakref
from collections.abc import Iterable
from html import escape
from importlib.util import find_spec
from typing import Any

from neurosim import inputs
from neurosim.building.records import record_of
from neurosim.documents.html import data_address
from neurosim.documents.terminal import say
from neurosim.errors import NeurosimError
from neurosim.inputs import Data
from neurosim.model import NetworkModel
from neurosim.pictures.answers import AnswerView, Plane
from neurosim.pictures.drawn.scene import Scene
from neurosim.pictures.frames import Frame
from neurosim.pictures.trace import Trace
from neurosim.playground.experiment import OWN, Experiment, Setup
from neurosim.training import probes

FRAME_SECONDS, UPDATES_A_FRAME = 1 / 30, 70
LONGEST_PLAY = 300  # seconds, so that a forgotten playground does not run all night
_PLAYING: "weakref.WeakSet[Playground]" = weakref.WeakSet()


def playground(
    X: Data = None,
    Y: Data = None,
    *,
    data: str = "circle",
    hidden: int | Iterable[int] = (4,),
    activation: str = "tanh",
    noise: float = 0.05,
    seed: int = 0,
) -> "Playground":
    """Open the playground in a notebook, on a toy data set or on your own X and Y.

    >>> live = playground(data="moons")
    >>> live.step(3)
    >>> print(live.code().splitlines()[-1])
    model.train(X, Y, epochs=3, optimizer='sgd', learning_rate=0.1, batch_size=10, validation=0.3)
    """
    if find_spec("ipywidgets") is None:
        raise NeurosimError(
            "the playground needs ipywidgets. Run: pip install ipywidgets, and restart Jupyter."
        )
    if (X is None) != (Y is None):
        raise NeurosimError("got only one of X and Y. Give both, or neither for a toy data set.")
    noise, own = inputs.number(noise, "noise", at_least=0), None if X is None else (X, Y)
    widths = tuple(hidden) if isinstance(hidden, Iterable) else (hidden,)
    setup = Setup(OWN if own else data, noise, (), widths, activation, inputs.seed_or_new(seed))
    return Playground(setup, own)


class Playground:
    """It plays in a thread of its own, so that the notebook and the controls stay free."""

    def __init__(self, setup: Setup, own: tuple[Data, Data] | None) -> None:
        from neurosim.playground.controls import Controls

        self.controls, self._own = Controls(setup, own is not None), own
        self._turn = threading.RLock()  # held by whoever is using the model or the scene
        self._stop = threading.Event()
        self._stop.set()
        self._start_again()
        for control in self.controls.of_setup:
            control.observe(lambda _: self._start_again(), "value")
        actions = [self._play_or_pause, self.step, self.rewind, self.open_step, self._show_code]
        for button, action in zip(self.controls.buttons.values(), actions, strict=True):
            button.on_click(lambda _, action=action: action())

    @property
    def model(self) -> NetworkModel:
        """The live model. Pause before you change it."""
        return self.experiment.model

    def play(self) -> None:
        """Start playing, and pause any other playground."""
        for other in list(_PLAYING):
            other.pause()
        _PLAYING.add(self)
        self._stop = threading.Event()
        self.controls.buttons["Play"].description = "Pause"
        threading.Thread(target=self._keep_playing, args=[self._stop], daemon=True).start()

    def pause(self) -> None:
        """Stop after the frame that is being made."""
        self._stop.set()
        with self._turn:
            self.controls.buttons["Play"].description = "Play"

    def step(self, epochs: int = 1) -> None:
        """Pause, and train for one epoch, or for several."""
        self.pause()
        self.advance(epochs)

    def advance(self, epochs: int) -> None:
        """Train for some epochs, and show the result."""
        with self._turn:
            history = self.experiment.train(epochs, self.controls.training())
            self._draw(history.latest_figures())
            if history.stop_reason == "diverged":
                self.pause()
                self.controls.status.value = "It diverged. Rewind, and choose a smaller rate."

    def rewind(self) -> None:
        """Go back to the same start."""
        self.pause()
        with self._turn:
            self.experiment.rewind()
            self.controls.below.value = ""
            self._draw()

    def open_step(self) -> Trace:
        """Pause, and show the very next update in the step player."""
        self.pause()
        with self._turn:
            run, settings = self.experiment, self.controls.training()
            ahead = self.model.copy().train(run.X, run.Y, 1, validation=run.validation, **settings)
        trace = ahead.trace(epoch=0, batch=0)
        self.controls.below.value = trace._repr_html_()
        return trace

    def code(self) -> str:
        """The few lines that reproduce the run so far."""
        with self._turn:
            return self.experiment.code()

    def print_code(self) -> None:
        say(self.code())

    def _show_code(self) -> None:
        self.controls.below.value = f'<pre style="line-height:1.4">{escape(self.code())}</pre>'

    def _play_or_pause(self) -> None:
        (self.play if self._stop.is_set() else self.pause)()

    def _keep_playing(self, stop: threading.Event) -> None:
        end = time.monotonic() + LONGEST_PLAY
        try:
            while (now := time.monotonic()) < end:
                with self._turn:
                    if stop.is_set():
                        return
                    batches = math.ceil(
                        len(self.experiment.X) / self.controls.training()["batch_size"]
                    )
                    self.advance(min(math.ceil(UPDATES_A_FRAME / batches), 10))
                stop.wait(max(now + FRAME_SECONDS - time.monotonic(), 0.004))
        finally:
            if not stop.is_set():
                self.pause()

    def _start_again(self) -> None:
        with self._turn:
            self.experiment = run = Experiment(self.controls.setup(), self._own)
            for name, box in self.controls.features.items():
                box.disabled = not run.can_derive(name)
            self._first_loss = probes.mean_loss(self.model, probes.some_rows(run.examples)) or 1.0
            self.controls.below.value = ""
            self._set_scene()
            self._draw()

    def _set_scene(self) -> None:
        run, examples = self.experiment, probes.some_rows(self.experiment.examples)
        self._view = AnswerView(examples, run.task, steps=48)
        self._plane = self._view.plane and Plane(examples.inputs, steps=20)
        self._scene = Scene(record_of(self.model), self._view, bool(run.validation), self._plane)

    def _draw(self, figures: str = "") -> None:
        weights = record_of(self.model).parameters
        if weights.keys() != self._scene.diagram.network.parameters.keys():  # after surgery
            self._set_scene()
        run, scene = self.experiment, self._scene
        epochs, answers = len(run.loss), self._view.answers(self.model)
        # The axes grow by doubling, since each change redraws the whole background.
        growth = min(max(run.loss, default=0) / self._first_loss, 1000)
        scene.set_loss_limits(
            0, 50 * _doubled(epochs / 50), 1.2 * self._first_loss * _doubled(growth / 1.2)
        )
        scene.show(
            Frame(weights, 4.0, answers, (run.loss, run.validation_loss), f"epoch {epochs:,}")
        )
        if scene.maps and self._plane:
            scene.maps.show(self._plane.neuron_maps(self.model))
        file = io.BytesIO()
        scene.frame().save(file, "JPEG", quality=90, subsampling=0)
        self.controls.picture.value = file.getvalue()
        self.controls.status.value = f"epoch {epochs:,}  {figures}".strip().replace("  ", " &emsp;")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The widgets, and a still picture for where there is no kernel."""
        still = data_address(bytes(self.controls.picture.value), "image/jpeg").partition(",")[2]
        return {
            **self.controls.box._repr_mimebundle_(**options),
            "image/jpeg": still,
            "text/plain": repr(self),
        }

    def __repr__(self) -> str:
        return f"<Playground at epoch {len(self.experiment.loss)}; it plays in a Jupyter notebook>"


def _doubled(needed: float) -> int:
    """The least of 1, 2, 4, ... that is at least as large."""
    return int(2 ** math.ceil(math.log2(max(needed, 1))))
