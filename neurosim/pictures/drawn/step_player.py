"""Turn a Trace into the step player: one diagram with ids, and what each line does to them."""

from collections.abc import Mapping
from typing import Any, TypeVar

from matplotlib.artist import Artist

from neurosim.building.names import Link
from neurosim.documents.blocks import Picture
from neurosim.documents.numbers import short
from neurosim.network.neuron import BIAS
from neurosim.pictures.drawn.diagram import Diagram, diagram_axes
from neurosim.pictures.drawn.drawings import bias_notes, brief
from neurosim.pictures.drawn.figures import image_bytes, picture_of
from neurosim.pictures.layout import Layout
from neurosim.pictures.palette import INK
from neurosim.pictures.player import Moment, Player
from neurosim.tracing.lines import Line
from neurosim.tracing.outline import PHASES
from neurosim.tracing.trace import TraceText

Drawn = TypeVar("Drawn", bound=Artist)
ROOM = 5  # The player shows a line at a time, so it can hold this many times what a page shows.


def player_of(trace: TraceText) -> Player:
    """Return the player for the lines that this trace shows."""
    trace = trace.narrow(limit=trace.limit and ROOM * trace.limit)
    stage, lines = Stage(trace), trace.shown()
    moments = [stage.moment(line) for line in lines] or [Moment("No line was chosen.")]
    notes = trace.left_out(lines)
    if trace.loss is not None:
        notes += [*trace.wording.opening(), "Click a dendrite to see its gradient, marked ∇."]
    svg = image_bytes(stage.diagram.ax, "svg").decode()
    return Player(trace.title, svg[svg.index("<svg") :], moments, stage.still, 1.6, notes)


class Stage:
    """The diagram, with an id on each thing that a line can light up or write on."""

    def __init__(self, trace: TraceText) -> None:
        self.trace, self.step, self.digits = trace, trace.step, min(trace.digits, 4)
        network = self.step.before
        layout = Layout(network, characters=self.digits + 4, notes=2, wanted=[trace.neuron or ""])
        self.diagram = diagram = Diagram(network, layout, diagram_axes(layout, is_private=True))
        diagram.show_weights(network.parameters)
        weights = {  # padded, so that each box has room for what is written in it later
            link: brief(network.parameters[link], self.digits).center(self.digits + 6, "\u00a0")
            for link in layout.links
        }
        room = dict.fromkeys(layout.centres, "…")
        self.labels = {
            **_with_ids("weight", diagram.label_dendrites(weights, network.parameters)),
            **_with_ids("value", diagram.name_neurons(room, characters=self.digits + 2)),
            **_with_ids("bias", diagram.write_notes(bias_notes(network, self.digits))),
            **_with_ids("delta", diagram.write_notes(dict.fromkeys(network.neurons, "…"), line=1)),
        }
        runs = {link: diagram.highlight_dendrite(link, INK) for link in layout.links}
        for run in runs.values():  # a dot every 32 points, which the style sheet sets moving
            run.set(linewidth=8, linestyle=(0, (0.01, 3.99)), dash_capstyle="round", zorder=2.5)
        self.glows = {
            **_with_ids("glow", {link: diagram.highlight_dendrite(link) for link in layout.links}),
            **_with_ids("glow", {name: diagram.highlight_neuron(name) for name in layout.centres}),
            **_with_ids("glow-run", runs),
        }
        self._row: int | None = -1

    def still(self) -> Picture:
        """The plain diagram, with the first row's pulses."""
        for glow in self.glows.values():
            glow.set_visible(False)
        for name, label in self.labels.items():
            if name.startswith("delta"):
                label.set_visible(False)
        for name, value in self.step.passes[0].values.items():
            if _id("value", name) in self.labels:
                self.labels[_id("value", name)].set_text(brief(value, min(self.digits, 3)))
        return picture_of(self.diagram.ax, "The network before this step")

    def moment(self, line: Line) -> Moment:
        """Say what one line lights up and writes. Lines must come in order."""
        place, link = line.place, (line.place.source, line.place.neuron)
        phase = place.phase + ("" if place.row is None else f" {place.row + 1}")
        heading = PHASES[place.phase] + ("" if place.row is None else f", row {place.row + 1}")
        if place.row is not None or len(self.step.passes) == 1:
            heading += f": {self.trace.example(place.row or 0)}"
        writes = {**self._fresh_row(place.row), **self._writes(line)}
        clickable = [_id("glow", link), *self._writes(line)] if place.kind == "grad" else []
        return Moment(
            heading,
            lit=[name for name in self._lit(line) if name in self.glows],
            writes={name: text for name, text in writes.items() if name in self.labels},
            groups={"phase": phase, "neuron": f"{phase} {place.neuron}"},
            equation=line.equation,
            jumps=[name for name in clickable if name in self.glows or name in self.labels],
        )

    def _fresh_row(self, row: int | None) -> dict[str, list[str]]:
        """At the start of each row, put its inputs on, and wipe what the last row left."""
        if row == self._row or (row is None and len(self.step.passes) > 1):
            return {}
        self._row, values = row, self.step.passes[row or 0].values
        wiped = {name: ["", ""] for name in self.labels if name.startswith(("value", "delta"))}
        inputs = self.step.before.layers[0].names
        return wiped | {
            _id("value", name): [short(values[name], self.digits), ""] for name in inputs
        }

    def _writes(self, line: Line) -> dict[str, list[str]]:
        place, text = line.place, brief(line.value, self.digits)
        if place.kind == "a":
            return {_id("value", place.neuron): [text, ""]}
        if place.kind == "delta":
            return {_id("delta", place.neuron): [f"δ = {text}", "gradient"]}
        if place.kind not in ("grad", "new"):
            return {}
        mark, kind = ("∇", "gradient") if place.kind == "grad" else ("", "new")
        if place.source == BIAS:
            return {_id("bias", place.neuron): [f"{mark}b = {text}", kind]}
        return {_id("weight", (place.source, place.neuron)): [mark + text, kind]}

    def _lit(self, line: Line) -> list[str]:
        place, name = line.place, line.place.neuron
        if place.kind == "loss":
            return [_id("glow", output) for output in self.step.before.layers[-1].names]
        if place.source:
            return [_id("glow", name), _id("glow", (place.source, name))]
        end = {"z": 1, "delta": 0}.get(place.kind)  # Pulses come in; δs come back up the axon.
        links = [
            link for link in self.diagram.layout.links if end is not None and link[end] == name
        ]
        return [
            _id("glow", name),
            *(_id(kind, link) for link in links for kind in ("glow", "glow-run")),
        ]


def _id(kind: str, subject: str | Link) -> str:
    return "-".join([kind, *([subject] if isinstance(subject, str) else subject)])


def _with_ids(kind: str, artists: Mapping[Any, Drawn]) -> dict[str, Drawn]:
    for subject, artist in artists.items():
        artist.set_gid(_id(kind, subject))
    return {_id(kind, subject): artist for subject, artist in artists.items()}
