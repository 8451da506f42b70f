"""Tell a table's rows from the totals under it and the workings beside it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from statistics import fmean, median

from neurosim.building.spelling import label_key
from neurosim.errors import some_of
from neurosim.reading.cells import parse_number, split_unit
from neurosim.reading.splitting import SAMPLE_ROWS, Row, usual_width

MOST_SUMMARIES = 8  # rows of totals, means and the like
HAND_MADE_ROWS = 5000  # Nobody adds up a longer table without saying so.
TOTAL = re.compile(r"(grand )?totals?:?")
STATISTIC = re.compile(
    r"\b(totals?|sum|mean|average|avg|median|mode|min(imum)?|max(imum)?|range|count|variance"
    r"|sd|std|stdev|dev(iation)?|mittelwert|durchschnitt|moyenne|media|promedio)\b"
)


def above_summaries(
    body: list[Row], labels_by_column: list[Counter[str] | None], is_sample: bool
) -> list[Row]:
    """Cut at the first of the closing rows that sums up the rest. Max may be a student.

    In a sample of a long file, the sums cannot be checked, so a row goes by its label.
    """
    end = len(body)
    for start in reversed(range(max(end - MOST_SUMMARIES, 2), end)):
        row, above = body[start], body[:start]
        index, text = first_cell(row)
        key = label_key(text)
        labels = labels_by_column[index] if index < len(labels_by_column) else None
        if not STATISTIC.search(key) or (labels and labels[key] > 1):
            return above if _is_exact_total(row, above) else body[:end]
        if TOTAL.fullmatch(key) or (
            STATISTIC.fullmatch(key) if is_sample else _sums_up(row, above)
        ):
            end = start
    return body[:end]


def without_side_notes(rows: list[Row], notes: list[str]) -> list[Row]:
    """Drop what a few rows hold to the right of an empty column, as workings in a sheet do."""
    has_begun = False
    for index in range(usual_width(rows[:SAMPLE_ROWS])):
        if any(any(row.cells[index : index + 1]) for row in rows):
            has_begun = True
        elif has_begun:
            lines = [row.line for row in rows if any(row.cells[index:])]
            if 0 < 2 * len(lines) < len(rows) - 1:
                notes.append(f"Skipped the cells beside the table, on lines: {some_of(lines)}.")
                return [Row(line, cells[:index]) for line, cells in rows if any(cells[:index])]
    return rows


def first_cell(row: Row) -> tuple[int, str]:
    return next((index, cell) for index, cell in enumerate(row.cells) if cell)


def _numbers_over(row: Row, above: list[Row]) -> Iterator[tuple[float, list[float]]]:
    """Yield each number of a row, with the numbers that stand over it."""

    def number(cell: str) -> float | None:
        return parse_number(split_unit(cell)[0])

    for index, stated in enumerate(map(number, row.cells)):
        parsed = (number(other.cells[index]) for other in above if index < len(other.cells))
        if stated is not None and (values := [value for value in parsed if value is not None]):
            yield stated, values


def _sums_up(row: Row, above: list[Row]) -> bool:
    """Tell a row of means from a row whose first label happens to be 'average'."""
    pairs = list(_numbers_over(row, above))

    def agreeing(statistic: Callable[[list[float]], float]) -> int:
        return sum(math.isclose(stated, statistic(over), rel_tol=0.02) for stated, over in pairs)

    # Any row may hold some of the least or greatest values, so here every column must agree.
    is_rank = max(agreeing(median), agreeing(min), agreeing(max)) == len(pairs)
    is_sum_or_mean = 2 * max(agreeing(sum), agreeing(fmean)) > len(pairs)
    return is_sum_or_mean or (is_rank and bool(pairs) and len(above) >= 10)


def _is_exact_total(row: Row, above: list[Row]) -> bool:
    """A row of sums gives itself away, with no label or with one in any language."""
    if not 10 <= len(above) <= HAND_MADE_ROWS:
        return False
    stands_out = False
    for stated, values in _numbers_over(row, above):
        if not math.isclose(stated, sum(values)):
            return False
        stands_out |= stated > 2 * max(values) > 0
    return stands_out
