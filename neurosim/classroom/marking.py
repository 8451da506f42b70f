"""Mark a student's answers, line by line, against what their own earlier lines lead to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from neurosim.classroom.slips import FEEDBACK, Pencil, Quantity, Way
from neurosim.views.blocks import Block, Table, Text
from neurosim.views.document import Document
from neurosim.views.numbers import fixed

FEWEST_DECIMALS = 3  # An answer with fewer is read with zeros added: 0.4 is 0.400.
MOST_DECIMALS = 9
BLANKS = ("", "-", "?", "none", "nan", "<na>")


class Written(NamedTuple):
    """An answer as it was written. Its value is nan if it is no number."""

    text: str
    value: float
    decimals: int


def read_answer(answer: object) -> Written | None:
    """Read a number, with a decimal point or comma, or a fraction. None for a blank.

    >>> read_answer("−0,3775"), read_answer("3/8").value, read_answer(" ")
    (Written(text='−0,3775', value=-0.3775, decimals=4), 0.375, None)
    """
    text = str(answer).strip()
    if text.lower() in BLANKS:
        return None
    plain = text.translate(str.maketrans("−–,⁄", "--./")).lstrip("'= ").replace("- ", "-")
    try:
        if "/" in plain:
            top, bottom = (float(part) for part in plain.split("/"))
            value, decimals = top / bottom, 0
        else:
            value, decimals = float(plain), -int(Decimal(plain).as_tuple().exponent)
    except (ValueError, ArithmeticError):
        value, decimals = math.nan, 0
    value = value if math.isfinite(value) else math.nan
    return Written(text, value, min(max(decimals, FEWEST_DECIMALS), MOST_DECIMALS))


@dataclass(frozen=True)
class Mark:
    """`correct`, or else `follows` from the student's own earlier slip, or else wrong or `blank`."""

    written: str
    expected: float
    correct: bool = False
    follows: bool = False
    mistakes: list[str] = field(default_factory=list)

    @property
    def blank(self) -> bool:
        return not self.written

    @property
    def earned(self) -> bool:
        return self.correct or self.follows

    @property
    def feedback(self) -> str:
        if self.earned:
            return "Right." if self.correct else "Right, given your earlier value."
        if self.blank:
            return "Left blank."
        return " Or: ".join(FEEDBACK[name] for name in self.mistakes) or "This value is wrong."


class Marks(Document, dict[str, Mark]):
    """A Mark for each blank, by trace key."""

    def __init__(self, marks: Mapping[str, Mark]) -> None:
        dict.__init__(self, marks)

    @property
    def score(self) -> int:
        return sum(mark.earned for mark in self.values())

    def blocks(self) -> list[Block]:
        rows = [
            [
                str(number),
                key,
                mark.written,
                "" if mark.blank else fixed(mark.expected),
                mark.feedback,
            ]
            for number, (key, mark) in enumerate(self.items(), 1)
        ]
        table = Table(["No.", "Line", "Answer", "Key", "Feedback"], rows)
        return [Text(f"Score: {self.score} of {len(self)}."), table]


class Known(NamedTuple):
    """The value that a student goes on with, give or take `error`."""

    value: float
    error: float = 0.0
    is_astray: bool = False  # It comes from a slip.


class Band(NamedTuple):
    """Where one way of working a line can end, with honest rounding."""

    value: float
    low: float
    high: float
    is_astray: bool

    def holds(self, written: Written) -> bool:
        reach = half_unit(written.decimals) + 1e-9
        return self.low - reach <= written.value <= self.high + reach


def half_unit(decimals: int) -> float:
    return 0.5 * 10.0**-decimals


class Marker:
    """Goes down one student's sheet. `known` starts as the givens, and gains each line in turn."""

    def __init__(self, pencil: Pencil, givens: Mapping[Quantity, Known], decimals: int) -> None:
        self.pencil, self.known, self.decimals = pencil, dict(givens), decimals

    def mark(self, line: Quantity, truth: float, written: Written | None) -> Mark:
        ways = list(self.pencil.ways(line))
        right = [self._band(line, way) for way in ways if not way.slip]
        if written is None or math.isnan(written.value):
            # Whatever they had here, they may have rounded it on a scrap of paper.
            value, low, high, is_astray = right[0]
            error = max(value - low, high - value) + half_unit(self.decimals)
            self.known[line] = Known(value, error, is_astray)
            return Mark(written.text if written else "", truth)
        fitting = [band for band in right if band.holds(written)]
        is_true = Band(truth, truth, truth, False).holds(written)
        correct = is_true or any(not band.is_astray for band in fitting)
        self.known[line] = Known(written.value, half_unit(written.decimals), not correct)
        if correct or fitting:
            return Mark(written.text, truth, correct, follows=not correct)
        slips = [way.slip for way in ways if way.slip and self._band(line, way).holds(written)]
        return Mark(written.text, truth, mistakes=list(dict.fromkeys(slips)))

    def _band(self, line: Quantity, way: Way) -> Band:
        """Work the line, and again with each value that it uses at either end of its rounding."""
        used: dict[Quantity, float] = {}
        pencil = replace(
            self.pencil, lookup=lambda name: used.setdefault(name, self.known[name].value)
        )
        value = pencil.value(line, way)
        rounded = replace(pencil, rough=lambda part: round(float(part), self.decimals)).value(
            line, way
        )
        spread = 0.0
        for name in list(used):
            centre, error, _ = self.known[name]
            shifts = []
            for used[name] in (centre - error, centre + error, centre):
                shifts.append(abs(pencil.value(line, way) - value))
            spread += max((shift for shift in shifts if math.isfinite(shift)), default=0.0)
        if line.kind == "a" and self.pencil.network.layer_of[line.neuron].activation.is_threshold:
            spread = 0.0  # A threshold takes z as it is written.
        is_astray = any(self.known[name].is_astray for name in used)
        return Band(value, min(value, rounded) - spread, max(value, rounded) + spread, is_astray)
