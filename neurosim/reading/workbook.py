"""Take the rows out of an Excel workbook."""

import io
import numbers
import warnings
import zipfile
from typing import Any

from neurosim.errors import NeurosimError, unknown_name
from neurosim.reading.cells import StoredNumber, number_text
from neurosim.reading.splitting import Row

MOST_CELLS = 50_000_000


def cell_text(value: object) -> str:
    """Write what a workbook or DataFrame holds as the text that a CSV file would hold."""
    if value is None or isinstance(value, str | bool):
        return "" if value is None else str(value).strip()
    if isinstance(value, numbers.Integral):
        return str(value)
    if isinstance(value, numbers.Real):
        return StoredNumber(number_text(float(value)).replace("nan", ""))
    return str(value).removesuffix(" 00:00:00")


def read_workbook(data: bytes, sheet: str | None, most_bytes: int) -> tuple[list[Row], list[str]]:
    """Return the rows of the named sheet, or of the first that holds a table, and a note."""
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > most_bytes:
            raise NeurosimError(
                f"it unpacks to {unpacked / 1e6:,.0f} MB, and the limit is "
                f"{most_bytes / 1e6:,.0f} MB. Save fewer rows, or save it as CSV."
            )
        sheets = _sheets(data)
    except NeurosimError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise NeurosimError(
            "it is not an .xlsx workbook, or it is damaged. Save it again as .xlsx or CSV."
        ) from error
    if sheet is None:
        sheet = _first_table(sheets)
    elif sheet not in sheets:
        raise unknown_name("sheet", sheet, sheets)
    notes = [f"Read the sheet {sheet!r}; --sheet names another."] if len(sheets) > 1 else []
    return _padded(sheets.get(sheet, [])), notes


def _sheets(data: bytes) -> dict[str, list[Row]]:
    values, formulas = _values(data, data_only=False)
    if formulas:
        values, _ = _values(data, data_only=True)
        # A program that writes formulas does not work them out, and they would pass for gaps.
        if all(values[name][line][index] is None for name, line, index in formulas):
            name, line, index = formulas[0]
            raise NeurosimError(
                f"line {line}, column {index + 1} of the sheet {name!r} holds a formula with no "
                "result. Open the workbook in a spreadsheet program and save it again."
            )
    texts = {
        name: [Row(line, tuple(map(cell_text, cells))) for line, cells in rows.items()]
        for name, rows in values.items()
    }
    return {name: [row for row in rows if any(row.cells)] for name, rows in texts.items()}


def _values(
    data: bytes, data_only: bool
) -> tuple[dict[str, dict[int, list[object]]], list[tuple[str, int, int]]]:
    """Return the values of each visible sheet by line, and where its formulas are."""
    import openpyxl  # slow to import, and most tables are text

    values: dict[str, dict[int, list[object]]] = {}
    formulas, cell_count = [], 0
    with warnings.catch_warnings(action="ignore"):  # they are about styles, which we do not read
        book: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
            rows = values[sheet.title] = {}
            for line, cells in enumerate(sheet.iter_rows(), 1):
                _check_size(cell_count := cell_count + len(cells) + 1)
                if cells:
                    rows[line] = [cell.value for cell in cells]
                formulas += [
                    (sheet.title, line, index)
                    for index, cell in enumerate(cells)
                    if cell.data_type == "f"
                ]
    return values, formulas


def _check_size(cell_count: int) -> None:
    if cell_count > MOST_CELLS:
        raise NeurosimError(
            f"it spans more than the limit of {MOST_CELLS:,} cells. "
            "Copy just the table to a new workbook."
        )


def _first_table(sheets: dict[str, list[Row]]) -> str:
    """Pass over a sheet of notes, which is small beside the data."""
    sizes = {
        name: sum(len(row.cells) - row.cells.count("") - 0.9 for row in rows)
        for name, rows in sheets.items()
    }
    return next((name for name, size in sizes.items() if size >= max(sizes.values()) / 4), "")


def _padded(rows: list[Row]) -> list[Row]:
    width = max((len(row.cells) for row in rows), default=0)
    _check_size(width * len(rows))
    return [Row(line, cells + ("",) * (width - len(cells))) for line, cells in rows]
