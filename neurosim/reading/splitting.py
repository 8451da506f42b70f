"""Cut a text into rows of cells, finding the separator that does it best."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from neurosim.building.spelling import name_key
from neurosim.errors import NeurosimError
from neurosim.reading.cells import is_number, is_word

SPACES, WIDE_SPACES, NO_SEPARATOR = " ", "  ", "\n"
# In order of preference: commas turn up inside the cells of a file with semicolons far more often
# than the other way round.
SEPARATORS = ["\t", ";", ",", "|", SPACES, WIDE_SPACES]
SPACED_CELL = {
    SPACES: re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)'),
    WIDE_SPACES: re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+(?: \S+)*)'),
}
# Excel's "sep=;", and the fence and the rule of a table copied from a chat, are not rows.
MARKUP = re.compile(r"sep=|```|\| ?:?--[-|: ]*$")
SAMPLE_ROWS, SAMPLE_CHARACTERS = 200, 100_000
LONGEST_LINE = 500_000


class Row(NamedTuple):
    """The cells of a row, and the line of the file on which it starts."""

    line: int
    cells: tuple[str, ...]


def lines_of(text: str) -> list[str]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return ["" if MARKUP.match(line) else line for line in lines]


def find_separator(lines: list[str], names: Iterable[str], split_at_spaces: bool) -> str:
    if (longest := max(map(len, lines))) > LONGEST_LINE:
        raise NeurosimError(
            f"it has a line of {longest:,} characters, and the limit is {LONGEST_LINE:,}. "
            "Give each example a line of its own."
        )
    count = min(max(SAMPLE_CHARACTERS // (longest + 1), 20), SAMPLE_ROWS)
    written = [line for line in lines if line.strip()]
    plain = list(islice((line for line in written if not line.startswith("#")), count))
    sample = plain if len(plain) > 1 else written[:count]
    # Under a lone column name, "1,5" is one number.
    is_named = bool(sample) and name_key(sample[0]) in map(name_key, names)
    if is_named and not any(map(is_word, sample[1:])):
        return NO_SEPARATOR
    return _best_separator(sample, SEPARATORS if split_at_spaces else SEPARATORS[:-2])


def padded(row: Row, width: int) -> Row:
    """Cut a row to this width, or fill it up with empty cells."""
    return Row(row.line, (row.cells + ("",) * (width - len(row.cells)))[:width])


def usual_width(rows: Sequence[Row]) -> int:
    """Return the commonest number of cells. Titles and comments, mostly one cell, have no say."""
    plain = [row for row in rows if not row.cells[0].startswith("#")]
    widths = Counter(len(row.cells) for row in (plain if len(plain) > 1 else rows))
    return max(widths, key=lambda width: (width > 1, widths[width], width), default=0)


def _best_separator(sample: list[str], separators: list[str]) -> str:
    scores = {separator: _score(sample, separator) for separator in separators}
    best = max(scores, key=lambda separator: scores[separator])
    return best if scores[best] >= 0.3 else NO_SEPARATOR


def _score(sample: list[str], separator: str) -> float:
    """Return the share of rows that split evenly, less a little for cells that look joined."""
    rows = split_lines(sample, separator, check_quotes=False)
    width = usual_width(rows)
    if width < 2:
        return 0.0
    even = [row for row in rows if len(row.cells) == width or filled_width(row) == width]
    joins = [sum(_joins_left(cell, separator) for cell in row.cells[:50]) for row in even]
    lacks_corner = len(rows[0].cells) == width - 1 > 1  # R writes no name above its row names.
    return (sum(0.7 + 0.3 / (1 + count) for count in joins) + 0.9 * lacks_corner) / len(rows)


def _joins_left(cell: str, separator: str) -> int:
    others = sum(cell.count(other) for other in "\t;,|" if other != separator)
    if not (others or " " in cell) or is_number(cell):
        return 0
    return others + max(0, sum(map(is_number, cell.split()[:20])) - 1)


def filled_width(row: Row) -> int:
    """Count the cells up to the last one that holds anything."""
    width = len(row.cells)
    while width and not row.cells[width - 1]:
        width -= 1
    return width


def split_lines(lines: list[str], separator: str, check_quotes: bool = True) -> list[Row]:
    """Return the rows that hold anything."""
    if separator in SPACED_CELL:
        found = enumerate(map(SPACED_CELL[separator].findall, lines), 1)
        records: Iterable[tuple[int, list[str]]] = (
            (line, [quoted.replace('""', '"') or bare for quoted, bare in cells])
            for line, cells in found
        )
    else:
        records = _delimited(
            lines, "\x1f" if separator == NO_SEPARATOR else separator, check_quotes
        )
    stripped = ((line, tuple(map(str.strip, cells))) for line, cells in records)
    rows = [Row(line, cells) for line, cells in stripped if any(cells)]
    return _without_doubled_tabs(rows) if separator == "\t" else rows


def _delimited(
    lines: list[str], delimiter: str, check_quotes: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            # A cell may hold line breaks, but a quote left open must not swallow the rows below.
            if check_quotes and reader.line_num > start + 1:
                record = lines[start : reader.line_num]
                list(csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True))
            yield start + 1, cells
            start = reader.line_num
    except csv.Error:
        if check_quotes:
            raise NeurosimError(
                f'line {start + 1} opens a quote (") that is not closed, or has a cell of over '
                f"{csv.field_size_limit():,} characters. Close the quote, or shorten the cell."
            ) from None


def _without_doubled_tabs(rows: list[Row]) -> list[Row]:
    """Where a row is too long, its doubled tabs were typed to line up, and are not empty cells."""
    width = usual_width(rows)
    for index, row in enumerate(rows):
        if filled_width(row) > width and len(row.cells) - row.cells.count("") == width:
            rows[index] = Row(row.line, tuple(filter(None, row.cells)))
    return rows
