"""A typed column: numbers or labels, as its source declares, or else as its cells show."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np

from neurosim.errors import NeurosimError, count_of, some_of
from neurosim.inputs import Array
from neurosim.reading.cells import (
    GAPS,
    NUMBER_GAPS,
    StoredNumber,
    readings_of,
    split_unit,
    typed_number,
)
from neurosim.reading.decimals import FarTest, decimal_mark, plain_numbers
from neurosim.reading.labels import TRUTHS, spellings_of
from neurosim.reading.origin import Origin

FEW = 10  # So many distinct values, or fewer, can be classes.


@dataclass(eq=False)
class Column:
    """One column. Its cells are fetched only when needed, since most can go by `stored`."""

    name: str
    origin: Origin
    fetch_cells: Callable[[], list[str]]
    stored: Array | None = None  # its numbers, where the source has them already
    kind: str = (
        ""  # as declared: "amounts", "labels", "categories" (listed labels), "text" or "dates"
    )
    role: str = ""  # as declared: "target" or "ignored"

    def taken(self, rows: Array, origin: Origin) -> "Column":
        stored = None if self.stored is None else self.stored[rows]
        return replace(
            self,
            origin=origin,
            stored=stored,
            fetch_cells=lambda: [self.cells[row] for row in rows],
        )

    @cached_property
    def cells(self) -> list[str]:
        """The cells as text. One that holds a code of the user's for a gap is empty."""
        cells, codes = self.fetch_cells(), self.origin.gaps
        return ["" if cell in codes else cell for cell in cells] if codes else cells

    @property
    def is_blank(self) -> Array:
        """Where it has a gap, as far as can be told without reading it as numbers or labels."""
        if self.stored is not None:
            return np.isnan(self.numbers)
        return np.array([cell in GAPS for cell in self.cells])

    @cached_property
    def is_gap(self) -> Array:
        return np.isnan(self.numbers) if self.holds_numbers else np.asarray(self.labels == "")

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """Each label, with the ways in which it is written. Listed labels are just as written."""
        if self.kind == "categories":
            return {cell: [cell] for cell in dict.fromkeys(self.cells) if cell}
        return spellings_of(Counter(cell for cell in self.cells if cell not in GAPS))

    @cached_property
    def labels(self) -> Array:
        """Each cell in the commonest spelling of its label; a gap is the empty text."""
        spelled = {cell: label for label, cells in self.spellings.items() for cell in cells}
        return np.array([spelled.get(cell, "") for cell in self.cells], dtype=object)

    def note_merges(self) -> None:
        for label, cells in self.spellings.items():
            if others := [repr(cell[:40]) for cell in cells if cell != label]:
                self.origin.note(f"{self.name}: took {some_of(others, 12)} to be {label[:40]!r}.")

    @cached_property
    def holds_numbers(self) -> bool:
        """Tell numbers, perhaps with a stray word, from labels, some of which look like numbers."""
        if self.kind or self._plain_numbers is not None:
            return self.kind in ("", "amounts")
        counts = Counter(cell for cell in self.cells if cell.lower() not in NUMBER_GAPS)
        words = Counter({cell: counts[cell] for cell in counts if not _read(cell, self.unit)})
        word_share = words.total() / max(counts.total(), 1)
        if len(words) == len(counts):
            return False
        if len(counts) <= FEW and word_share >= 0.05 and min(words.values()) > 1:
            return False  # as in 2, 3, 4, "5 or more"; or 1st, 2nd, 3rd
        if len(words) <= 3 and (word_share < 0.5 or len(counts) > FEW + 3):
            return True
        return word_share <= 0.1

    @cached_property
    def odd_cell(self) -> str | None:
        """In labels that are mostly numbers, the first cell that kept them from being numbers."""
        if self.holds_numbers or self.kind:
            return None
        known = [cell for cell in self.cells[:1000] if cell.lower() not in NUMBER_GAPS]
        words = [cell for cell in known if not _read(cell, self.unit)]
        return words[0] if 0 < 2 * len(words) < len(known) else None

    @cached_property
    def unit(self) -> str:
        """The unit or currency that most of the numbers are written with, if any."""
        if self._plain_numbers is not None:
            return ""
        cells = (cell for cell in self.cells if cell.lower() not in NUMBER_GAPS)
        units = Counter(split_unit(cell)[1] for cell in cells)
        return max(units, key=lambda unit: (units[unit], not unit), default="")

    @cached_property
    def numbers(self) -> Array:
        """The cells as numbers; a gap is NaN."""
        return self.numbers_in(self.unit)

    def numbers_in(self, unit: str, is_far: FarTest | None = None) -> Array:
        """Return the cells as numbers, which may be written with this unit but with no other."""
        numbers = self._plain_numbers
        if numbers is None:
            known = [cell for cell in dict.fromkeys(self.cells) if cell.lower() not in NUMBER_GAPS]
            readings = {cell: _read(cell, unit) for cell in known}
            if stray := [cell for cell in known if not readings[cell]]:
                raise self._stray_word(stray[0], unit)
            mark = decimal_mark(readings, unit, self.origin, self.place_of, is_far)
            values = {
                cell: found.get(mark, min(found.values())) for cell, found in readings.items()
            }
            numbers = np.array([values.get(cell, np.nan) for cell in self.cells])
        self._note_percent_doubt(unit, numbers)
        codes = [code for code in map(typed_number, self.origin.gaps) if code is not None]
        return np.where(np.isin(numbers, codes), np.nan, numbers) if codes else numbers

    def _note_percent_doubt(self, unit: str, numbers: Array) -> None:
        """Where percentages meet plain numbers, either could be a hundred times off."""
        if unit != "%" and self._plain_numbers is not None:
            return
        differs = [cell.endswith("%") != (unit == "%") for cell in self.cells]
        rows = np.flatnonzero(differs & (abs(numbers) > 0))
        if rows.size and (unit != "%" or abs(numbers[rows]).max() <= 1):
            self.origin.note(
                f"{self.origin.place(rows[0], self.name)}: {self.cells[rows[0]]!r} was read as "
                f"{numbers[rows[0]]:g}{unit}. If that is a hundred times off, write all of that "
                "column with % or all without, in training and later alike."
            )

    @cached_property
    def _plain_numbers(self) -> Array | None:
        """Its numbers, if they are stored, or plain, or True and False, which are 1 and 0."""
        if self.stored is not None:
            return self.stored
        cells, distinct = self.cells, set(self.cells)
        if len(distinct) <= FEW and {cell.lower() for cell in distinct - GAPS} <= {
            *TRUTHS,
            "0",
            "1",
        }:
            cells = [TRUTHS.get(cell.lower(), cell) for cell in cells]
        return plain_numbers(cells, self.origin.sure_decimal)

    def place_of(self, cell: str) -> str:
        """Say where a cell first occurs, for a message."""
        return self.origin.place(self.cells.index(cell), self.name)

    def _stray_word(self, cell: str, unit: str) -> NeurosimError:
        others = self.cells.count(cell) - 1
        again = f" (and in {count_of(others, 'more row')})" if others else ""
        could_be_header = cell == self.cells[0] and not self.origin.has_header
        return NeurosimError(
            f"{self.place_of(cell)} holds {cell[:40]!r}{again}, but that is a column of numbers"
            f"{f' in {unit}' if unit else ''}. Correct the cell, or name it as a gap (--gaps), "
            "or train without the column (--ignore)."
            + (" If that line holds the column names, use --header." if could_be_header else "")
        )


def _read(cell: str, unit: str) -> dict[str, float]:
    number, own_unit = split_unit(cell)
    if own_unit.lower() in ("", unit.lower()):
        return readings_of(number)
    # A workbook's 45% is 0.45 underneath, which is what a model that knows no percent has learned.
    return (
        {".": float(Decimal(number) / 100)} if isinstance(cell, StoredNumber) and not unit else {}
    )
