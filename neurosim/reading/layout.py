"""Find the table among the rows of a file: under its titles, above its totals, with its header."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise, zip_longest

from neurosim.building.spelling import label_key, name_key
from neurosim.errors import NeurosimError, count_of
from neurosim.reading.cells import GAPS, is_number, is_word, parse_number, split_unit
from neurosim.reading.splitting import SAMPLE_ROWS, Row, filled_width, padded, usual_width
from neurosim.reading.summaries import above_summaries, first_cell

TOP_ROWS = 40  # a header is looked for this far down
UNIT = re.compile(
    r"[(\[].*[)\]]|-+|[%$€£]|°.?|\w{1,4}/\w{1,4}|[kcmµμn]?(m[23²³]?|g|s|l|v|a|w|j|n|pa|hz)"
    r"|units?|years?|days?|h|min|usd|eur|lbs?|in|ft|mph|ppm",
    re.IGNORECASE,
)


def filled(row: Row) -> int:
    """Count the cells that hold anything."""
    return len(row.cells) - row.cells.count("")


class Layout:
    """What the rows of a file are usually like, against which the odd ones stand out."""

    def __init__(self, rows: list[Row], spaced: bool, is_sample: bool) -> None:
        self.rows, self.spaced, self.is_sample = rows, spaced, is_sample
        self.width = usual_width(rows)
        even = [row.cells for row in rows[: 5 * SAMPLE_ROWS] if len(row.cells) == self.width]
        columns = list(zip(*even, strict=True))
        # How often each label occurs in each column of text; None for a column of numbers.
        self.labels = [_labels_unless_numbers(column) for column in columns]
        self.lettered = [any(map(_has_letters, _below_the_top(column))) for column in columns]
        self.used_width = sum(labels != Counter() for labels in self.labels)
        self.has_numbers = None in self.labels

    def find(
        self, header: bool | None, names: Collection[str], joins_names: bool
    ) -> tuple[Row | None, list[Row], list[int]]:
        """Return the header, the rows of data, and the lines that are neither."""
        rows = [row for row in self.rows if not self._is_comment(row)]
        kept: set[int] = set()
        start = None if header is False else self._header_index(rows[:TOP_ROWS], names)
        if start is not None:
            heading, body = rows[start], rows[start + 1 :]
            for upper in range(max(start - 1, 0), min(start + 1, len(rows) - 1)):
                if joins_names and self._are_one_header(*rows[upper : upper + 2]):
                    heading, body = _joined(*rows[upper : upper + 2]), rows[upper + 2 :]
                    kept.add(rows[upper].line)
                    break
        else:
            heading, body = None, self._below_titles(rows)
            if body and header is not False:
                heading = self._header_in_comment(body[0], names)
                if not heading and (header or self._numbers_are_names(body)):
                    heading, body = body[0], body[1:]
        if heading and body and self._is_units(body[0]):
            body = body[1:]
        if heading and any(map(is_word, heading.cells)) and self.width > 1:
            body = [row for row in body if row.cells != heading.cells]  # files joined end to end
        while len(body) > 2 and self._is_remark(body[-1], body[-2]):
            body.pop()
        body = above_summaries(body, self.labels, self.is_sample)
        if heading and self._has_row_names(heading, body):
            heading = Row(heading.line, ("", *heading.cells))
        kept |= {row.line for row in body} | {heading.line if heading else 0}
        self._check_widths([heading, *body] if heading else body)
        return heading, body, [row.line for row in self.rows if row.line not in kept]

    def _fits(self, row: Row) -> bool:
        return filled_width(row) <= self.width and len(row.cells) >= self.used_width

    def _likeness(self, row: Row) -> int:
        """Count the cells that are like their column, less the words that stand among numbers."""
        likeness = 0
        for cell, labels, has_letters in zip(row.cells, self.labels, self.lettered, strict=False):
            if labels is not None:
                likeness += labels[label_key(cell)] > 1
            elif _has_letters(cell) and not has_letters:
                likeness -= 1  # Over plain numbers, 1x1 and 400nm are names.
            else:
                likeness += is_number(cell) - is_word(cell)
        return likeness

    def _is_comment(self, row: Row) -> bool:
        """A row that starts with # is a comment, unless it is data, as a colour like #ff0000 is."""
        first = row.cells[0]
        if not first.startswith("#") or first in GAPS:
            return False
        labels = self.labels[0]
        if labels is None or not first[1:2].strip() or not self._fits(row):
            return True
        return label_key(first[1:]) in labels or filled(row) < min(2, self.width)

    def _header_in_comment(self, first: Row, names: Collection[str]) -> Row | None:
        """NumPy and gnuplot write the header as the last comment: '# x y'. A sentence is none."""
        above = [row for row in self.rows[:TOP_ROWS] if row.line < first.line]
        if not above or not above[-1].cells[0].startswith("#"):
            return None
        line, (name, *others) = above[-1]
        name = name.lstrip("# ")
        row = Row(line, (name or "#", *others) if name or not self.spaced else tuple(others))
        are_short = all(
            0 < len(cell.partition("(")[0].split()) <= 2 for cell in row.cells[: self.used_width]
        )
        is_expected = not set(names).isdisjoint(row.cells)
        return (
            row
            if self._fits(row) and self._is_heading(row) and (are_short or is_expected)
            else None
        )

    def _are_one_header(self, upper: Row, lower: Row) -> bool:
        """A name may span several columns, which the row under it tells apart."""
        if lower.line != upper.line + 1 or not (self._fits(upper) and self._fits(lower)):
            return False
        if (
            filled(upper) < 2
            or self._is_units(lower)
            or any(map(is_number, upper.cells + lower.cells))
        ):
            return False
        pairs = list(zip(upper.cells, lower.cells, strict=False))
        is_spanned = any(
            below and (not above or upper.cells.count(above) > 1) for above, below in pairs
        )
        is_tall = any(above and below in ("", above) for above, below in pairs)
        return is_spanned and (self._likeness(lower) < 0 if self.has_numbers else is_tall)

    def _is_heading(self, row: Row) -> bool:
        if self.has_numbers:
            return self._likeness(row) < 0
        return self._likeness(row) <= self.width // 4 and 2 * filled(row) > self.used_width

    def _header_index(self, top: list[Row], names: Collection[str]) -> int | None:
        keys = {name_key(name) for name in names}
        matches = [len(keys & {name_key(cell) for cell in row.cells}) for row in top]
        if top and 2 * max(matches) >= max(1, min(len(keys), self.used_width)):
            return matches.index(max(matches))
        if names and not self.has_numbers and not any(map(self._likeness, top)):
            return None  # nothing but its names could tell a header from the other rows
        found = None
        for index, row in enumerate(top):
            # Among words alone any row could pass for names, so the first full one must do.
            is_full = found is not None and all(top[found].cells[1 : self.used_width])
            if (is_full and not self.has_numbers) or (found is not None and self._is_units(row)):
                break
            if self._could_head(row, top[index + 1 :]) and self._are_titles(top[:index], row):
                found = index
        return found

    def _could_head(self, row: Row, below: list[Row]) -> bool:
        if self._fits(row):
            return self._is_heading(row) and 2 * filled(row) >= min(self.used_width, 4)
        if self._has_row_names(row, below):
            return self._is_heading(Row(row.line, ("", *row.cells)))
        # Names of the wrong number, right above the data, are refused rather than passed over:
        # that is how decimal commas in a file of commas show.
        is_last = bool(below) and below[0].line == row.line + 1 and self._likeness(below[0]) > 0
        are_names = filled(row) > 1 and not any(map(is_number, row.cells))
        return is_last and are_names and not self.spaced and self._likeness(row) < 0

    def _are_titles(self, above: list[Row], heading: Row) -> bool:
        set_apart = len(above) > 1 and heading.line > above[-1].line + 1
        return all(
            filled(row) < filled(heading)
            or row.cells[0].endswith(":")
            or ((set_apart or not self._fits(row)) and self._likeness(row) <= 0)
            for row in above
        )

    def _below_titles(self, rows: list[Row]) -> list[Row]:
        for index, row in enumerate(rows[:TOP_ROWS]):
            is_sparse = not self._fits(row) or 2 * filled(row) <= min(self.used_width, 4)
            if not is_sparse or self._likeness(row) > 0 or not any(map(is_word, row.cells)):
                return rows[index:]
        return rows

    def _numbers_are_names(self, body: list[Row]) -> bool:
        """Columns may be named 0, 1, 2 or by years. Where that is in doubt, ask."""
        first, below = body[0], body[1:SAMPLE_ROWS]
        run = _counting_run(first)
        if len(run) > 1 and below and not _counting_run(below[0]):
            values = [parse_number(cell) for row in below for cell in row.cells]
            fractions = sum(value % 1 != 0 for value in values if value is not None)
            if 1900 < run[0] < 2100 or len(run) > 4 or (len(run) > 2 and fractions > len(below)):
                return True
            if len(run) > 2 and run[0] == 0:
                raise _header_in_doubt(first)
        # A label that occurs once, over labels that all occur often, may be its column's name.
        alone = [
            labels[label_key(cell)] == 1 and sum(count < 10 for count in labels.values()) == 1
            for cell, labels in zip(first.cells, self.labels, strict=False)
            if labels and 1 < len(labels) < len(below) / 5
        ]
        if any(alone) and (all(alone) or not self.has_numbers):
            raise _header_in_doubt(first)
        return False

    def _is_units(self, row: Row) -> bool:
        cells = [cell for cell in row.cells if cell]
        text_is_blank = all(
            labels is None or not is_word(cell) or cell[0] in "(["
            for cell, labels in zip(row.cells, self.labels, strict=False)
        )
        are_units = all(UNIT.fullmatch(cell) and cell not in GAPS for cell in cells)
        return self.has_numbers and text_is_blank and are_units and set(cells) != {"-"}

    def _is_remark(self, last: Row, above: Row) -> bool:
        index, text = first_cell(last)
        if filled(last) > 1 or not is_word(text) or self.used_width < 2:
            return False
        is_set_apart = " " in text and ":" in text and last.line > above.line + 1
        return len(last.cells) == 1 or index >= self.width or is_set_apart

    def _has_row_names(self, heading: Row, body: list[Row]) -> bool:
        """R writes a name before each row, and nothing above those names."""
        if len(heading.cells) != self.width - 1 or len(body) < 2:
            return False
        names = [row.cells[0] for row in body if len(row.cells) == self.width]
        is_named = all(name.isdecimal() or is_word(name) for name in names)
        if self.labels[0] is None and not self.spaced:  # Or did the header lose its last name?
            is_named = all(name == str(number) for number, name in enumerate(names[:100], 1))
        # With two columns of digits, these are more likely the halves of decimal commas.
        is_wide = self.width > 2 or self.labels[0] is not None
        ends_filled = any(row.cells[-1] for row in body)
        return is_named and is_wide and ends_filled and len(set(names)) == len(names)

    def _check_widths(self, rows: list[Row]) -> None:
        widths = [filled_width(row) for row in rows]
        needed = max((width for width in widths if width <= self.width), default=0)
        for row, width in zip(rows, widths, strict=True):
            if width > self.width or len(row.cells) < needed:
                raise NeurosimError(
                    f"line {row.line} has {count_of(len(row.cells), 'cell')}, but most lines have "
                    f"{self.width}. Give every line the same number: write ? for a missing value, "
                    "put quotes round a cell that holds the separator, and start a remark with #."
                )


def _joined(upper: Row, lower: Row) -> Row:
    """Put each group's name before those under it, unless they are all different as they are."""
    names, group = [], ""
    used = [below for above, below in zip(upper.cells, lower.cells, strict=False) if above or below]
    if "" not in used and len(set(used)) == len(used) and set(used).isdisjoint(upper.cells):
        return lower
    for above, below in zip_longest(upper.cells, lower.cells, fillvalue=""):
        group = above or (group if below else "")
        names.append(group if below == group else f"{group} {below}")
    return Row(lower.line, tuple(name.strip() for name in names))


def find_roster(rows: list[Row], names: Collection[str]) -> tuple[Row | None, list[Row], list[int]]:
    """As Layout.find, for a list of people. A person can be called anything, so all rows count."""
    keys = {name_key(name) for name in names}
    headings = (row for row in rows[:TOP_ROWS] if keys & {name_key(cell) for cell in row.cells})
    heading = next(headings, None)
    first = heading.line if heading else 0
    body = [row for row in rows if row.line > first and not row.cells[0].startswith("# ")]
    for row in body:
        if heading and filled_width(row) > len(heading.cells) > 1:
            raise NeurosimError(
                f"line {row.line} has more cells than the header. Put quotes round any cell that "
                "holds a comma, such as a decimal one."
            )
    width = max((len(row.cells) for row in rows if row.line >= first), default=0)
    kept = {first, *(row.line for row in body)}
    heading, body = heading and padded(heading, width), [padded(row, width) for row in body]
    return heading, body, [row.line for row in rows if row.line not in kept]


def _has_letters(cell: str) -> bool:
    """Tell whether letters follow the cell's digits, as a unit's do."""
    return split_unit(cell)[1][:1].isalpha()


def _below_the_top(column: Sequence[str]) -> list[str]:
    """The top of a column may hold titles, so it is judged by some cells from further down."""
    cells = [cell for cell in column if cell not in GAPS]
    return cells[min(len(cells) // 2, TOP_ROWS) :][:30]


def _labels_unless_numbers(column: Sequence[str]) -> Counter[str] | None:
    judged = _below_the_top(column)
    numbers = sum(map(is_number, judged))
    if numbers and numbers >= sum(map(is_word, judged)):
        return None
    return Counter(label_key(cell) for cell in column if cell)


def _counting_run(row: Row) -> list[int]:
    """Return the row's numbers if they count up in ones, as 0, 1, 2 or 2019, 2020 do."""
    cells = [cell for cell in row.cells if is_number(cell)]
    run = [int(cell) for cell in cells if cell.isdecimal()]
    counts_up = len(run) == len(cells) > 1 and all(b == a + 1 for a, b in pairwise(run))
    return run if counts_up else []


def _header_in_doubt(row: Row) -> NeurosimError:
    return NeurosimError(
        f"line {row.line} ({', '.join(row.cells[:6])}) could be column names or a row of data. "
        "Say which with --header or --no-header (in Python, header=True or header=False)."
    )
