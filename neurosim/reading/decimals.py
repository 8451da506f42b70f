"""Settle whether 1,250 or 553.000 has decimals or thousands. Whatever is not certain is said."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from neurosim.errors import NeurosimError
from neurosim.inputs import Array
from neurosim.reading.cells import GAPS, LARGEST_NUMBER, StoredNumber, readings_of, split_unit
from neurosim.reading.origin import Origin

Readings = Mapping[str, Mapping[str, float]]  # cell -> decimal mark -> value
FarTest = Callable[[Array], Array]  # whether each value lies far outside a model's training rows
MARK_NAMES = {".": "point", ",": "comma"}
CURRENCIES = ("$", "£", "€", "¥", "₹", "eur", "euro", "usd", "gbp", "chf", "kr", "zł")


def shown_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that some of these cells show, unless others show the other."""
    written = {cell for cell in cells if not isinstance(cell, StoredNumber)}
    found = (readings_of(split_unit(cell)[0]) for cell in written if "," in cell or "." in cell)
    marks = {mark for readings in found if len(readings) == 1 for mark in readings}
    return marks.pop() if len(marks) == 1 else None


def for_python(text: str, mark: str | None) -> str:
    """Rewrite numbers so that float() takes those with this decimal mark, and none in doubt."""
    text = text.replace("_", "?!")  # Python would read 1_000.
    if mark != ".":
        text = text.replace(".", "?!")
    return text.replace(",", ".") if mark == "," else text


def plain_numbers(cells: Sequence[str], mark: str | None) -> Array | None:
    """The quick way, for cells that are nothing but plain numbers and gaps."""
    text = for_python("\0".join(["nan" if cell in GAPS else cell for cell in cells]), mark)
    with suppress(ValueError):
        numbers = np.fromiter(map(float, text.split("\0")), float)
        if len(numbers) == len(cells) and not (abs(numbers) > LARGEST_NUMBER).any():
            return numbers
    return None


def decimal_mark(
    readings: Readings,
    unit: str,
    origin: Origin,
    place: Callable[[str], str],
    is_far: FarTest | None,
) -> str:
    """Choose a column's decimal mark: by its own cells, or else by weaker signs, with a note."""
    doubtful = [cell for cell, found in readings.items() if len(set(found.values())) > 1]
    if not doubtful or origin.decimal:
        return origin.decimal or "."
    own = {mark for found in readings.values() if len(found) == 1 for mark in found}
    if len(own) == 1:
        return own.pop()
    cell, has_commas = doubtful[0], any("," in cell for cell in doubtful)
    mark = (
        None
        if own
        else (
            _as_in_training([readings[cell] for cell in doubtful], is_far)
            or origin.shown_decimal
            or origin.trained_decimal
            or _customary(has_commas, unit, origin.separator)
        )
    )
    low, high = sorted(readings[cell].values())
    if mark is None:
        raise NeurosimError(
            f"{place(cell)}: {cell!r} could be {low:g} or {high:g}. Say which mark is the decimal "
            "one, with --decimal point or --decimal comma (in Python, decimal='.' or decimal=',')."
        )
    other = "," if mark == "." else "."
    is_plain = mark == "." and not has_commas and unit.lower() not in CURRENCIES
    is_usual = origin.separator != ";" and "." in (origin.shown_decimal, origin.trained_decimal)
    if not (is_plain and is_usual):
        origin.note(
            f"{place(cell)}: {cell!r} was read as {readings[cell][mark]:g}. If it means "
            f"{readings[cell][other]:g}, use --decimal {MARK_NAMES[other]}."
        )
    return mark


def _as_in_training(doubtful: list[Mapping[str, float]], is_far: FarTest | None) -> str | None:
    """The two readings are a thousand times apart, so a model has usually seen only one's like."""
    if is_far is None:
        return None
    far = {mark: is_far(np.array([found[mark] for found in doubtful])).sum() for mark in ".,"}
    return None if far["."] == far[","] else min(far, key=lambda mark: far[mark])


def _customary(has_commas: bool, unit: str, separator: str) -> str | None:
    """Spreadsheets write semicolons where the comma is the decimal mark, and commas elsewhere."""
    if not has_commas:  # Money seldom has three decimals.
        return None if separator == ";" or unit.lower() in CURRENCIES else "."
    if separator == ";":
        return ","
    return "." if separator == "," or unit in ("$", "£") else None
