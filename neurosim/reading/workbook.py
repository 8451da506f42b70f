"""Take the rows out of an Excel workbook, following its percent formats and merged cells."""

import io
import itertools
import re
import warnings
import zipfile
from decimal import Decimal
from typing import Any

from neurosim.errors import NeurosimError, unknown_name
from neurosim.reading.cells import StoredNumber, cell_text, is_number, number_text
from neurosim.reading.splitting import Row, padded

MOST_CELLS = 50_000_000
LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # In a number format, these are only shown.
MERGE = re.compile(rb"<(?:\w+:)?mergeCell\s[^>]*ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
Grid = dict[int, list[str]]  # the cells of each line that holds anything


def read_workbook(
    data: bytes, sheet: str | None, most_bytes: int, notes: list[str], follows_formats: bool
) -> list[Row]:
    """Return the rows of the named sheet, or of the first that holds a table."""
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > most_bytes:
            raise NeurosimError(
                f"it unpacks to {unpacked / 1e6:,.0f} MB, and the limit is "
                f"{most_bytes / 1e6:,.0f} MB. Save fewer rows, or save it as CSV."
            )
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            grid, merges = _read_sheet(data, sheet, notes)
    except NeurosimError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise NeurosimError(
            "it is not an .xlsx workbook, or it is damaged. Save it again as .xlsx or CSV."
        ) from error
    width = max(map(len, grid.values()), default=0)
    _check_size(width * len(grid))
    grid = {
        line: list(padded(Row(line, tuple(cells)), width).cells) for line, cells in grid.items()
    }
    if follows_formats:
        _spread(grid, merges)
        _join_header(grid, merges)
    else:
        grid = {line: list(map(_as_stored, cells)) for line, cells in grid.items()}
    return [Row(line, tuple(cells)) for line, cells in sorted(grid.items())]


def _read_sheet(data: bytes, name: str | None, notes: list[str]) -> tuple[Grid, list[Any]]:
    from openpyxl.utils import range_boundaries  # slow to import, and most tables are text

    sheets = _open(data, data_only=True)
    if name is None:
        grids = {
            title: _grid(each) for title, each in sheets.items() if each.sheet_state == "visible"
        }
        name = _first_table(grids)
        grid = grids[name]
        if len(grids) > 1:
            notes.append(f"Read the sheet {name!r}; --sheet names another.")
    elif name in sheets:
        grid = _grid(sheets[name])
    else:
        raise unknown_name("sheet", name, sheets)
    with sheets[name]._get_source() as source:  # In its quick mode, openpyxl skips the merges.
        text = source.read()
    if FORMULA.search(text):
        _check_formulas(sheets[name], _open(data, data_only=False)[name])
    return grid, [range_boundaries(cells.decode()) for cells in MERGE.findall(text)]


def _open(data: bytes, data_only: bool) -> dict[str, Any]:
    import openpyxl

    book: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    return {sheet.title: sheet for sheet in book.worksheets}


def _grid(sheet: Any) -> Grid:
    grid, cell_count = {}, 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        _check_size(cell_count := cell_count + len(cells) + 1)
        if any(texts := list(map(_shown, cells))):
            grid[line] = texts
    return grid


def _shown(cell: Any) -> str:
    """A cell that holds 0.69 and shows 69% is 69%, as it is when the sheet is saved as CSV."""
    if type(cell.value) in (int, float) and "%" in LITERAL.sub("", cell.number_format):
        return StoredNumber(number_text(float(Decimal(repr(cell.value)) * 100)) + "%")
    return cell_text(cell.value)


def _as_stored(cell: str) -> str:
    """Undo _shown: under 69% lies 0.69."""
    if isinstance(cell, StoredNumber) and cell.endswith("%"):
        return cell_text(float(Decimal(cell[:-1]) / 100))
    return cell


def _check_formulas(results: Any, formulas: Any) -> None:
    """A program that writes formulas does not work them out, and they would pass for gaps."""
    cells = (itertools.chain.from_iterable(sheet.iter_rows()) for sheet in (results, formulas))
    for result, formula in zip(*cells, strict=True):
        if formula.data_type == "f" and result.value is None and result.data_type != "str":
            raise NeurosimError(
                f"line {formula.row}, column {formula.column} of the sheet {results.title!r} holds "
                "a formula with no result. Open the workbook in a spreadsheet and save it again."
            )


def _spread(grid: Grid, merges: list[Any]) -> None:
    """Give a merged cell's value to all that it covers, unless it is a title, alone on its line."""
    cell_count = 0
    for left, top, right, bottom in merges:
        cells = grid.get(top, [])
        if left <= len(cells) and (len(cells) - cells.count("") > 1 or left == right):
            span = len(cells[left - 1 : right])
            _check_size(cell_count := cell_count + span * (bottom - top + 1))
            for line in grid.keys() & range(top, bottom + 1):
                grid[line][left - 1 : right] = [cells[left - 1]] * span


def _join_header(grid: Grid, merges: list[Any]) -> None:
    """A name that is merged downwards says how many lines the header takes. Make them one."""
    top = min(grid, key=lambda line: grid[line].count(""), default=0)  # the first full line
    own = [(right > left, bottom) for left, start, right, bottom in merges if start == top]
    bottom = max((bottom for _, bottom in own), default=top)
    lines = sorted(line for line in grid if top <= line <= bottom)
    has_groups = any(is_wide for is_wide, _ in own)
    if top in grid and (has_groups or lines == [top]) and not any(map(is_number, grid[top])):
        columns = zip(*(grid.pop(line) for line in lines), strict=True)
        grid[bottom] = [" ".join(dict.fromkeys(filter(None, cells))) for cells in columns]


def _check_size(cell_count: int) -> None:
    if cell_count > MOST_CELLS:
        raise NeurosimError(
            f"it spans more than the limit of {MOST_CELLS:,} cells. "
            "Copy just the table to a new workbook."
        )


def _first_table(grids: dict[str, Grid]) -> str:
    """Pass over a sheet of notes, which is small beside the data."""
    sizes = {
        name: sum(len(cells) - cells.count("") - 0.9 for cells in grid.values())
        for name, grid in grids.items()
    }
    return next(name for name, size in sizes.items() if size >= max(sizes.values()) / 4)
