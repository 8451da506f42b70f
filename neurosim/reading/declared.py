"""Files that say what their columns are: Weka's ARFF, Orange's tables, and TensorFlow's."""

import re

from neurosim.errors import NeurosimError, count_of
from neurosim.reading.cells import is_word
from neurosim.reading.origin import Origin
from neurosim.reading.splitting import Row, filled_width, padded
from neurosim.reading.table import Cells, Table, table_of

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
IS_ARFF = re.compile(r"(?:\s*+%[^\r\n]*+)*+\s*@relation\b", re.IGNORECASE)
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{.*\}}|\w+)", re.IGNORECASE)
VALUE = re.compile(rf"{QUOTED}|%.*|[^\s,%]+")
PREFIX = re.compile(r"^(?!#)([cmi]?)([CDST]?)#(?=\w)")
MOST_TITLES = 6  # lines above the names
KINDS = {
    **dict.fromkeys(["numeric", "real", "integer", "c", "continuous"], "amounts"),
    **dict.fromkeys(["d", "discrete"], "labels"),
    **dict.fromkeys(["s", "string", "text"], "text"),
    **dict.fromkeys(["t", "time", "date"], "dates"),
}
ROLES = {
    **dict.fromkeys(["c", "class"], "target"),
    **dict.fromkeys(["m", "meta", "i", "ignore", "w", "weight"], "ignored"),
}


def read_arff(text: str, origin: Origin) -> Table:
    """Read a line for each attribute, and after @data, a line for each row."""
    lines = ((number, line.strip()) for number, line in enumerate(re.split("\r\n?|\n", text), 1))
    names, kinds, zeros = [], [], []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@attribute"):
            match = ATTRIBUTE.match(line)
            if not match or not (match[2][0] == "{" or match[2].lower() in KINDS):
                raise NeurosimError(
                    f"line {number} is no numeric, nominal, string or date attribute. Take it out."
                )
            names.append(_unquoted(match[1]))
            kinds.append(KINDS.get(match[2].lower(), "categories"))
            zeros.append([*_values(match[2][1:-1]), ""][0] if match[2][0] == "{" else "0")
    rows = [Row(number, _arff_row(line, zeros)) for number, line in lines if line[:1] not in "%"]
    return _declared(names, rows, origin, kinds, [""] * len(names))


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if re.fullmatch(QUOTED, value) else value


def _values(line: str) -> Cells:
    values = (value for value in VALUE.findall(line) if not value.startswith("%"))
    return tuple("" if value == "?" else _unquoted(value) for value in values)


def _arff_row(line: str, zeros: list[str]) -> Cells:
    """A sparse row, such as {1 5, 4 yes}, names the place of each value that is not a zero."""
    if not line.startswith("{"):
        return _values(line)
    values = _values(line[1:].rpartition("}")[0])
    given = dict(zip(values[::2], values[1::2], strict=False))
    return (*(given.pop(str(place), zero) for place, zero in enumerate(zeros)), *given.values())


def read_orange(rows: list[Row], origin: Origin) -> Table | None:
    """Under the names stands a row of types, or of lists of labels, and then a row of roles."""
    tables = (
        _orange_from(rows[start:], origin) for start in range(min(len(rows) - 2, MOST_TITLES))
    )
    found = next((table for table in tables if table is not None), None)
    return _orange_by_prefixes(rows, origin) if found is None and rows else found


def _orange_by_prefixes(rows: list[Row], origin: Origin) -> Table | None:
    """In Orange's short form, cD#kind is a class of labels, and C#size holds amounts."""
    matches = [PREFIX.match(cell) for cell in rows[0].cells]
    if not any(match and all(match.groups()) for match in matches):  # C#4 alone may be a note.
        return None
    names = [PREFIX.sub("", cell) for cell in rows[0].cells]
    roles = [ROLES.get(match[1], "") if match else "" for match in matches]
    kinds = [KINDS.get(match[2].lower(), "") if match else "" for match in matches]
    return _declared(names, rows[1:], origin, kinds, roles)


def _orange_from(rows: list[Row], origin: Origin) -> Table | None:
    if rows[1].line != rows[0].line + 1:
        return None
    has_roles = rows[2].line == rows[0].line + 2  # An empty row of roles has been dropped.
    names, width = rows[0].cells, filled_width(rows[0])
    types = padded(rows[1], width).cells
    flags = [cell.split() for cell in padded(rows[2], width).cells] if has_roles else [[]] * width
    is_tab = origin.path is not None and origin.path.suffix.lower() == ".tab"
    are_types = all(cell.lower() in KINDS or " " in cell or not cell for cell in types)
    are_types = are_types and filled_width(rows[1]) <= width
    are_flags = all(flag in ROLES or "=" in flag for cell in flags for flag in cell)
    is_plain = ["class"] in flags or "continuous" in types or (is_tab and KINDS.keys() & types)
    if not (are_types and are_flags and is_plain):
        return None
    kinds = [KINDS.get(cell.lower(), "categories" if cell else "") for cell in types]
    roles = [next((ROLES[flag] for flag in cell if flag in ROLES), "") for cell in flags]
    body = [padded(row, max(width, filled_width(row))) for row in rows[3 if has_roles else 2 :]]
    body = [
        Row(line, tuple("" if cell in "?~" else cell for cell in cells)) for line, cells in body
    ]
    return _declared(list(names[:width]), body, origin, kinds, roles)


def read_counted(rows: list[Row], origin: Origin) -> Table | None:
    """The first line counts the rows and the inputs, and then names the classes 0, 1, 2…"""
    first, body = rows[0].cells[: filled_width(rows[0])] if rows else (), rows[1:]
    if len(first) < 2 or not body or not all(cell.isdecimal() for cell in first[:2]):
        return None
    classes, width = (
        {str(number): name for number, name in enumerate(first[2:])},
        len(body[0].cells),
    )
    are_named = len(classes) > 1 and all(row.cells[-1] in (*classes, "") for row in body)
    counts_rows = first[0] == str(len(body)) and len(first) != width
    names_classes = are_named and all(map(is_word, classes.values()))
    if first[1] != str(width - 1) or not (counts_rows or names_classes):
        return None
    if are_named:
        body = [Row(line, (*cells[:-1], classes.get(cells[-1], ""))) for line, cells in body]
    origin.has_header = False
    origin.note(f"Line {rows[0].line} counts the rows and the inputs, so it is not a row.")
    kinds = [""] * (width - 1) + ["categories" if are_named else ""]
    return _declared([""] * width, body, origin, kinds, [""] * (width - 1) + ["target"])


def _declared(
    names: list[str], rows: list[Row], origin: Origin, kinds: list[str], roles: list[str]
) -> Table:
    for line, cells in rows:
        if len(cells) != len(names):
            raise NeurosimError(
                f"line {line} has {count_of(len(cells), 'value')}, but the file declares "
                f"{count_of(len(names), 'column')}. Write ? for a missing value."
            )
    origin.lines, origin.decimal = [row.line for row in rows], "."
    table = table_of(names, [row.cells for row in rows], origin)
    for column, kind, role in zip(table.columns, kinds, roles, strict=True):
        column.kind, column.role = kind, role
    return table
