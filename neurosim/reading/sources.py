"""Open any source as a Table. What a source declares is followed, and the rest is worked out."""

import math
import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import charset_normalizer

from neurosim import inputs
from neurosim.errors import NeurosimError, count_of, some_of
from neurosim.reading import declared
from neurosim.reading.cells import cell_text
from neurosim.reading.frames import from_memory
from neurosim.reading.layout import Layout, find_roster
from neurosim.reading.long_text import take_ordinary_lines, with_ordinary_lines
from neurosim.reading.origin import Origin
from neurosim.reading.paths import path_of
from neurosim.reading.splitting import (
    NO_SEPARATOR,
    SPACED_CELL,
    Row,
    find_separator,
    lines_of,
    padded,
    split_lines,
)
from neurosim.reading.summaries import without_side_notes
from neurosim.reading.table import Table, table_of
from neurosim.reading.workbook import read_workbook

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MOST_BYTES = 250_000_000
FOREIGN_WORD = re.compile(r"[A-Za-z]{0,12}+[^\x00-\x7f][^\s,;|\"]{0,20}")


@dataclass(frozen=True)
class Reading:
    """How to read a source. The user may state the first five, and the rest are the caller's."""

    header: bool | None = None
    sheet: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    gaps: Any = ()  # one code for a missing value, or several
    names: Collection[str] = ()  # of columns to expect, which tell a header where nothing else does
    is_roster: bool = (
        False  # a list of people: spaces part no cells, and no row is a title or total
    )
    keeps_empty_rows: bool = False
    as_version_1: bool = (
        False  # Its models learned from merges, type rows and counts as plain cells.
    )


def read_table(source: Any, **options: Any) -> Table:
    """Read a file, a DataFrame, or rows given as dicts or lists. `options` are those of Reading.

    >>> table = read_table([{"Name": "Ada", "mark": 7.5}])
    >>> table.header, table.rows, table["name"].cells
    (['Name', 'mark'], [('Ada', '7.5')], ['Ada'])
    """
    if isinstance(source, Table):
        return source
    reading = Reading(
        **{
            inputs.choice(name, "option", Reading.__annotations__): value
            for name, value in options.items()
        }
    )
    if reading.decimal not in (None, ".", ","):
        raise NeurosimError(f"the decimal mark must be '.' or ',', not {reading.decimal!r}.")
    is_file = isinstance(source, str | os.PathLike)
    try:
        table = _from_file(path_of(source), reading) if is_file else from_memory(source)
        if not len(table) or not table.columns:
            raise NeurosimError("it has no rows of data. Add a row for each example.")
    except NeurosimError as refusal:
        raise NeurosimError(
            f"cannot read {source if is_file else 'the table'}: {refusal}"
        ) from None
    table.origin.decimal = reading.decimal or table.origin.decimal
    table.origin.gaps = gap_codes(reading.gaps)
    return table


def gap_codes(gaps: Any) -> list[str]:
    is_many = isinstance(gaps, Iterable) and not isinstance(gaps, str)
    return [code for code in map(cell_text, gaps if is_many else [gaps]) if code]


def _from_file(path: Path, reading: Reading) -> Table:
    data, origin = _read_bytes(path), Origin([], path=path.resolve(), decimal=reading.decimal)
    ordinary: dict[int, str] = {}
    if data.startswith(b"PK\x03\x04"):
        rows = read_workbook(
            data, reading.sheet, MOST_BYTES, origin.notes, not reading.as_version_1
        )
        empty = set(range(rows[0].line, rows[-1].line)) if rows else set()
    else:
        text = _decode(data, reading.encoding, origin)
        del data  # A long file must not stand in memory three times.
        if declared.IS_ARFF.match(text):
            return declared.read_arff(text, origin)
        lines = lines_of(text)
        del text
        origin.separator = find_separator(lines, reading.names, not reading.is_roster)
        empty = _empty_rows(lines, origin.separator) if reading.keeps_empty_rows else set()
        top = split_lines(lines[:12], origin.separator, check_quotes=False)
        if (
            not reading.is_roster
            and _declared_table(top, replace(origin, notes=[]), reading) is None
        ):
            ordinary = take_ordinary_lines(lines, origin.separator)
        rows = split_lines(lines, origin.separator)
    if not ordinary and (table := _declared_table(rows, origin, reading)) is not None:
        return table
    empty -= {row.line for row in rows}
    return _laid_out(rows, ordinary, empty if reading.keeps_empty_rows else set(), origin, reading)


def _declared_table(rows: list[Row], origin: Origin, reading: Reading) -> Table | None:
    if reading.is_roster or reading.as_version_1:
        return None
    table = declared.read_orange(rows, origin)
    return declared.read_counted(rows, origin) if table is None and not reading.header else table


def _laid_out(
    rows: list[Row], ordinary: dict[int, str], empty: set[int], origin: Origin, reading: Reading
) -> Table:
    """Find the table among the rows of a file that declares nothing."""
    if reading.is_roster:
        heading, body, skipped = find_roster(rows, reading.names)
    else:
        rows = rows if ordinary else without_side_notes(rows, origin.notes)
        layout = Layout(rows, origin.separator in SPACED_CELL, is_sample=bool(ordinary))
        heading, body, skipped = layout.find(
            reading.header, reading.names, not reading.as_version_1
        )
    if skipped:
        origin.note(
            f"Skipped {count_of(len(skipped), 'line')} of titles, comments, units or totals: "
            f"{some_of(skipped)}."
        )
    inside = _inside_margins(heading, body, ordinary.values(), origin.separator)
    if (
        heading or body
    ):  # An empty row counts from the header on, but not as the space above a total.
        first = (
            heading.line
            if heading
            else max((line for line in skipped if line < body[0].line), default=0)
        )
        last = body[-1].line if body and max(skipped, default=0) > body[-1].line else math.inf
        body = sorted(
            body + [padded(Row(line, ()), inside.stop) for line in empty if first < line < last]
        )
    origin.lines, origin.has_header = [row.line for row in body], heading is not None
    names = heading.cells[inside] if heading else [""] * inside.stop
    table = table_of(names, [row.cells[inside] for row in body], origin)
    return with_ordinary_lines(table, ordinary, inside.start) if ordinary else table


def _inside_margins(
    heading: Row | None, body: list[Row], lines: Collection[str], separator: str
) -> slice:
    """Leave out the columns at either side that have neither a name nor a value."""
    rows = [row.cells for row in ([heading, *body] if heading else body)]
    width = min(map(len, rows), default=0)
    used = [index for index in range(width) if any(row[index] for row in rows)]
    if lines and used:  # A column may be empty at both ends of a long file, and not between.
        used.append(min(len(line) - len(line.lstrip(separator)) for line in lines))
        used.append(width - 1 - min(len(line) - len(line.rstrip(separator)) for line in lines))
    # Without names, a column's position is all that identifies it, so the left margin stays.
    return slice(min(used) if heading else 0, max(used) + 1) if used else slice(0, 0)


def _empty_rows(lines: list[str], separator: str) -> set[int]:
    """A line of nothing but separators is a row. So is a blank line within a lone column."""
    blank = [number for number, line in enumerate(lines, 1) if not line.strip(separator + ' "')]
    if separator == NO_SEPARATOR:
        last = max(set(range(1, len(lines) + 1)) - set(blank), default=0)
        return {number for number in blank if number < last or '"' in lines[number - 1]}
    return {number for number in blank if separator.strip(" ") and separator in lines[number - 1]}


def _read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size <= MOST_BYTES:
            with path.open("rb") as file:
                data = file.read(-1 if path.is_file() else MOST_BYTES + 1)  # a pipe has no size
            if len(data) <= MOST_BYTES:
                return data
    except OSError as error:
        raise NeurosimError(f"{error.strerror}. Check its name and folder.") from error
    raise NeurosimError(
        f"it is larger than the limit of {MOST_BYTES / 1e6:,.0f} MB. Use a part of it."
    )


def _decode(data: bytes, encoding: str | None, origin: Origin) -> str:
    if encoding is not None:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, TypeError, UnicodeError) as error:
            raise NeurosimError(f"it is not {encoding} ({error}). Name another encoding.") from None
    # Its own ranking is by likeness to prose, which a column of °C or € is not; so ours is used.
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    text = "\0" if match is None else str(match)
    if match is None or 10 * text[:1000].count("\0") > len(text[:1000]):
        raise NeurosimError(
            "it is neither text nor an .xlsx workbook, or its encoding is unknown. Save it as "
            "CSV UTF-8 or as .xlsx, or name its encoding with --encoding."
        )
    if match.encoding == "cp1252" and (word := FOREIGN_WORD.search(text)):
        origin.note(
            f"{origin.name} is not Unicode, so it was read as Windows-1252, with words such as "
            f"{word[0]!r}. If that is garbled, name another: --encoding cp1250, gbk, shift_jis…"
        )
    return text
