"""Read a whole column as numbers or as labels, refusing what could be misread."""

from collections import Counter
from contextlib import suppress
from functools import cached_property

import numpy as np

from neurosim.building.spelling import label_key
from neurosim.errors import NeurosimError, count_of
from neurosim.inputs import Array
from neurosim.reading.cells import GAPS, LARGEST_NUMBER, NUMBER_GAPS, readings_of, split_unit
from neurosim.reading.table import Table

FEW = 10  # So many distinct values, or fewer, can be classes.


class Column:
    """One column of a table."""

    def __init__(self, table: Table, name: str) -> None:
        self.table, self.name, self.cells = table, name, table.column(name)

    @cached_property
    def labels(self) -> Array:
        """Each cell in the commonest spelling of its label; a gap is the empty text."""
        counts = Counter(self.cells)
        keys = {cell: label_key(cell) for cell in counts if cell not in GAPS}
        spellings: dict[str, str] = {}
        for cell in sorted(keys, key=lambda cell: -counts[cell]):
            spellings.setdefault(keys[cell], " ".join(cell.split()))
        spelled = {cell: spellings[key] for cell, key in keys.items()}
        return np.array([spelled.get(cell, "") for cell in self.cells], dtype=object)

    @cached_property
    def holds_numbers(self) -> bool:
        """Tell numbers, perhaps with a stray word, from labels, some of which look like numbers."""
        if self._plain_numbers is not None:
            return True
        counts = Counter(cell for cell in self.cells if cell.lower() not in NUMBER_GAPS)
        words = Counter(
            {cell: count for cell, count in counts.items() if not self._read(cell, self.unit)}
        )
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
        if self.holds_numbers:
            return None
        known = [cell for cell in self.cells[:1000] if cell.lower() not in NUMBER_GAPS]
        words = [cell for cell in known if not self._read(cell, self.unit)]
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

    def numbers_in(self, unit: str) -> Array:
        """Return the cells as numbers, which may be written with this unit but with no other."""
        if self._plain_numbers is not None:
            return self._plain_numbers
        readings = {}
        for cell in dict.fromkeys(self.cells):
            if cell.lower() not in NUMBER_GAPS:
                readings[cell] = self._read(cell, unit)
                if not readings[cell]:
                    raise self._stray_word(cell, unit)
        mark = self._decimal_mark(readings)
        values = {cell: found.get(mark, min(found.values())) for cell, found in readings.items()}
        return np.array([values.get(cell, np.nan) for cell in self.cells])

    @staticmethod
    def _read(cell: str, unit: str) -> dict[str, float]:
        number, own_unit = split_unit(cell)
        return readings_of(number) if own_unit.lower() in ("", unit.lower()) else {}

    @cached_property
    def _plain_numbers(self) -> Array | None:
        """The quick way, for a column with nothing in it but plain numbers and gaps."""
        text, marks = "\n".join(self.cells), self.table.decimal_marks
        # Python reads 1_000 as a number; and here, 1.234 may be a thousand and more.
        doubts_points = "," in marks or (self.table.separator == ";" and not marks)
        if "_" in text or ("." in text and doubts_points) or ("," in text and marks != {","}):
            return None
        with suppress(ValueError):
            cells = ("nan" if cell in GAPS else cell.replace(",", ".") for cell in self.cells)
            numbers = np.fromiter(map(float, cells), float, len(self.cells))
            if not (abs(numbers) > LARGEST_NUMBER).any():
                return numbers
        return None

    def _decimal_mark(self, readings: dict[str, dict[str, float]]) -> str:
        """Settle cells like 1,234 by the rest of the column, or else by the rest of the table."""
        doubtful = [cell for cell, found in readings.items() if len(set(found.values())) > 1]
        if not doubtful or self.table.decimal:
            return self.table.decimal or "."
        marks = {mark for found in readings.values() if len(found) == 1 for mark in found}
        if len(marks) < 2 and len(marks := marks or self.table.decimal_marks) == 1:
            return min(marks)
        has_commas = any("," in cell for cell in doubtful)
        separator = self.table.separator
        # Spreadsheets use semicolons where the comma is the decimal mark, and commas elsewhere.
        if has_commas and not marks and separator == ";":
            return ","
        groups_thousands = self.unit in ("$", "£") or (separator == "," and len(doubtful) > 2)
        if separator != ";" and (not has_commas or (groups_thousands and not marks)):
            return "."
        cell = doubtful[0]
        raise NeurosimError(
            f"{self.place_of(cell)}: {cell!r} could be {min(readings[cell].values()):g} or "
            f"{max(readings[cell].values()):g}. Say which mark is the decimal one, with "
            "--decimal point or --decimal comma (in Python, decimal='.' or decimal=',')."
        )

    def place_of(self, cell: str) -> str:
        """Say where a cell first occurs, for a message."""
        return self.table.place(self.cells.index(cell), self.name)

    def _stray_word(self, cell: str, unit: str) -> NeurosimError:
        others = self.cells.count(cell) - 1
        again = f" (and in {count_of(others, 'more row')})" if others else ""
        could_be_header = cell == self.cells[0] and not self.table.has_header
        return NeurosimError(
            f"{self.place_of(cell)} holds {cell[:40]!r}{again}, but that is a column of numbers"
            f"{f' in {unit}' if unit else ''}. Correct the cell, or empty it if the value is "
            "unknown, or train without the column (--ignore)."
            + " If that line holds the column names, use --header."
            * could_be_header
        )
