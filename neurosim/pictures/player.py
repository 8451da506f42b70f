"""The player that films and traces share: a stage, some moments, and controls to move between."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape

from neurosim.documents import html
from neurosim.documents.blocks import Picture


@dataclass(frozen=True)
class Moment:
    """One position of the slider. Every string is ready to show; the script computes nothing."""

    heading: str
    lit: list[str] = field(default_factory=list)  # ids that show at this moment alone
    writes: dict[str, list[str]] = field(default_factory=dict)  # id -> [text, class], from now on
    groups: dict[str, str] = field(default_factory=dict)  # the neuron and the phase it belongs to
    equation: Sequence[str] = ()  # name, rule, numbers, result
    jumps: list[str] = field(default_factory=list)  # ids that lead here when clicked


@dataclass(frozen=True)
class Player:
    title: str
    stage: str  # HTML
    moments: Sequence[Moment]
    still: Callable[[], Picture]  # for where frames and scripts are not allowed
    seconds: float  # for each moment, when playing
    notes: Sequence[str] = ()

    def page(self, below: str = "") -> str:
        """A whole page, with nothing to fetch."""
        data = {"moments": [vars(moment) for moment in self.moments], "seconds": self.seconds}
        body = html.asset("pictures", "player.html").format(
            kind="trace" if self.moments[0].equation else "film",
            stage=self.stage,
            notes="".join(f"<p>{escape(note)}</p>" for note in self.notes),
            data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
            script=html.asset("pictures", "player.js"),
        )
        return html.page(self.title, body + below, html.asset("pictures", "player.css"))

    def for_notebook(self, details: str = "") -> str:
        """The page in a frame of its own, and a picture that shows if the frame is removed."""
        frame = (
            f'<iframe title="{escape(self.title)}" srcdoc="{escape(self.page())}" '
            'style="width:100%;height:520px;border:0"></iframe>'
        )
        style = "<style>.neurosim-player > iframe ~ .neurosim {display:none}</style>"
        more = f"<details><summary>Every line</summary>{details}</details>" if details else ""
        return (
            f'<div class="neurosim-player">{style}{frame}{html.render([self.still()])}</div>{more}'
        )
