"""The blocks of a Document. They hold plain text, which each writer escapes in its own way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

_NUMERIC = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?%?|-|")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]

    def numeric_columns(self) -> list[bool]:
        """Which columns hold only numbers, and so are aligned on the right."""
        return [
            all(_NUMERIC.fullmatch(row[column]) for row in self.rows)
            for column in range(len(self.headers))
        ]


class Equation(NamedTuple):
    """One line of arithmetic, as it would be written on a board."""

    name: str
    rule: str
    numbers: str
    result: str


@dataclass(frozen=True)
class Working:
    equations: Sequence[Equation]


@dataclass(frozen=True)
class Picture:
    """A picture as a data: address. Where it cannot be shown, `latex` or nothing stands in."""

    address: str
    description: str
    latex: str = ""


Block = Heading | Text | Table | Working | Picture
