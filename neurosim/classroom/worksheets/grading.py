"""Mark a whole class: a grade table, feedback for each student, and the commonest slips."""

import re
from collections import Counter
from pathlib import Path

from neurosim.building.spelling import label_key
from neurosim.classroom.worksheets.class_set import (
    NAME_HEADERS,
    ClassSet,
    file_stem,
    name_columns,
)
from neurosim.classroom.worksheets.marking import TOO_ROUGH, Marks
from neurosim.classroom.worksheets.slips import FEEDBACK
from neurosim.classroom.worksheets.worksheet import Worksheet
from neurosim.documents.blocks import Block, Heading, Table, Text
from neurosim.documents.document import Document
from neurosim.errors import NeurosimError, some_of, unknown_name
from neurosim.files.tables import csv_text, for_excel
from neurosim.files.writing import refuse_overwriting, write_file
from neurosim.reading.paths import PathLike
from neurosim.reading.sources import read_table

BLANK_HEADER = re.compile(r"\d|loss$|(z|a|δ|delta|grad|new) ?\(", re.IGNORECASE)
ROUNDING = "too_few_decimals"
GRADE_HEADERS = ["name", "score", "out of", "followed", "wrong", "blank", "slips"]


def mark_class(folder: Path, answers: PathLike, encoding: str | None = None) -> Document:
    """Write marks/grades.csv and a page for each student, and return a summary."""
    sheets = ClassSet.open(folder).sheets
    handed_in, notes = _read_answers(answers, sheets, encoding)
    marks = {sheet.student: sheet.mark(handed_in.get(sheet.student, {})) for sheet in sheets}
    grades = folder / "marks" / "grades.csv"
    refuse_overwriting([answers], [grades])
    rows = [_grade_row(name, own) for name, own in marks.items()]
    write_file(grades, for_excel(csv_text([GRADE_HEADERS, *rows])))
    for number, (name, own) in enumerate(marks.items(), 1):
        page = Document([Heading(f"Feedback for {name}", level=1), *own.blocks()], "Feedback")
        page.save(grades.with_name(f"{file_stem(number, name)}.html"))
    if absent := [name for name in marks if name not in handed_in]:
        notes.append(f"No row for: {some_of(absent, 20)}.")
    notes.append(f"Grades and feedback are in {grades.parent}.")
    table = Table(
        [header.capitalize() for header in GRADE_HEADERS[:-1]], [row[:-1] for row in rows]
    )
    return Document([table, *_common_slips(list(marks.values())), *map(Text, notes)])


def _read_answers(
    path: PathLike, sheets: list[Worksheet], encoding: str | None
) -> tuple[dict[str, dict[str, str]], list[str]]:
    """Return each student's cells by trace key, and notes on what was passed over."""
    first = next(iter(sheets[0].answers))
    table = read_table(
        path, names=[*NAME_HEADERS, first, f"1. {first}"], is_roster=True, encoding=encoding
    )
    columns, keys, others = name_columns(table) or [0], dict[str, int](), []
    for column, header in enumerate(table.header):
        if column in columns:
            continue
        if BLANK_HEADER.match(header):
            if keys.setdefault(sheets[0].key_of(header), column) != column:
                raise NeurosimError(
                    f"{table.origin.name} has two columns for {header!r}. Remove one."
                )
        else:
            others.append(header)
    if not keys:
        raise NeurosimError(f"{table.origin.name} has no column of answers. Fill in answers.csv.")
    # A name that a spreadsheet would have run was written with an apostrophe before it.
    students = {label_key(sheet.student).lstrip("'"): sheet.student for sheet in sheets}
    found: dict[str, dict[str, str]] = {}
    for row, line in zip(table.rows, table.origin.lines, strict=True):
        written = " ".join(row[column] for column in columns).strip()
        name = students.get(label_key(written).lstrip("'"))
        if name is None or name in found:
            unknown = unknown_name("student", written, students.values())
            fault = f"{name!r} has a second row. Keep one." if name else str(unknown)
            where = f"{table.origin.name}, line {line}:"
            raise NeurosimError(" ".join([where, fault, *table.origin.notes]))
        found[name] = {key: row[column] for key, column in keys.items()}
    if others:
        table.origin.notes.append(f"Not marked: the columns {some_of(others)}.")
    return found, table.origin.notes


def _slips_in(marks: Marks) -> list[str]:
    rounding = [ROUNDING] if any(mark.is_too_rough for mark in marks.values()) else []
    return [name for mark in marks.values() for name in mark.mistakes] + rounding


def _grade_row(name: str, marks: Marks) -> list[str]:
    followed, blank = (
        sum(getattr(mark, kind) for mark in marks.values()) for kind in ("follows", "blank")
    )
    counts = marks.score, len(marks), followed, len(marks) - marks.score - blank, blank
    return [name, *map(str, counts), " ".join(dict.fromkeys(_slips_in(marks)))]


def _common_slips(everyone: list[Marks]) -> list[Block]:
    students = Counter(name for marks in everyone for name in dict.fromkeys(_slips_in(marks)))
    rows = [
        [name, str(count), FEEDBACK.get(name, TOO_ROUGH)] for name, count in students.most_common()
    ]
    return [
        Table(["Slip", "Students", "What it means"], rows)
        if rows
        else Text("No known slip was made.")
    ]
