"""What all the columns of a table share: where they came from, and what is known about it."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Origin:
    lines: list[int] = field(repr=False)  # the line of the file that each row came from
    has_header: bool = True
    path: Path | None = None
    separator: str = ""
    decimal: str | None = None  # the decimal mark, if the user stated it
    shown_decimal: str | None = None  # the one that its cells show, as 2,5 does and 2,500 does not
    trained_decimal: str | None = None  # that of the table which a model learned from
    gaps: list[str] = field(default_factory=list)  # the user's own codes for a missing value
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.path.name if self.path else "the table"

    @property
    def dialect(self) -> tuple[str, str]:
        """The separator and the decimal mark with which to write more of the same."""
        separator = self.separator if self.separator in (";", "\t", "|") else ","
        return separator, self.decimal or self.shown_decimal or ("," if separator == ";" else ".")

    @property
    def sure_decimal(self) -> str | None:
        """The mark that is stated, or that both the cells and the separator speak for."""
        customary = "," if self.separator == ";" else "."
        return self.decimal or (customary if self.shown_decimal == customary else None)

    def place(self, row: int, column: str) -> str:
        """Say where a cell is, for a message."""
        where = f"{self.name}, line" if self.path else "row"
        named = (
            column
            if column.removeprefix("column ").isdecimal() and " " in column
            else f"column {column!r}"
        )
        return f"{where} {self.lines[row]}, {named}"

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def unnamed(index: int) -> str:
    """Return what a column without a name is called."""
    return f"column {index + 1}"
