"""A Document is a list of blocks that can be printed, displayed and exported."""

from collections.abc import Callable, Iterable
from pathlib import Path

from neurosim import inputs
from neurosim.documents import html, latex, markdown, terminal, text
from neurosim.documents.blocks import Block
from neurosim.files.writing import write_file
from neurosim.reading.paths import PathLike


class Document:
    """Headings, text, tables, working and pictures. All text in it stays text, wherever it goes.

    >>> from neurosim.documents.blocks import Table
    >>> Document([Table(["x", "y"], [["0", "1"]])]).to_markdown()
    '| x | y |\\n| ---: | ---: |\\n| 0 | 1 |\\n'
    """

    title = "neurosim"

    def __init__(self, blocks: Iterable[Block] = (), title: str = "neurosim") -> None:
        self._blocks, self.title = list(blocks), title

    def blocks(self) -> list[Block]:
        """What there is to show. A subclass may work it out when it is asked for."""
        return self._blocks

    def print(self) -> None:
        """Print it in 80 columns, in whatever the terminal can spell."""
        terminal.say(text.render(self.blocks(), terminal.output_encoding()))

    def to_markdown(self) -> str:
        return markdown.render(self.blocks())

    def to_latex(self, standalone: bool = True) -> str:
        """A whole LaTeX document, or a part for one that loads the same packages."""
        body = latex.render(self.blocks())
        return latex.document(body) if standalone else body

    def to_html(self) -> str:
        """A whole page that needs nothing else."""
        return html.page(self.title, html.render(self.blocks()))

    def save(self, path: PathLike) -> Path:
        """Save as .html, .md, .tex or .txt."""
        writers: dict[str, Callable[[], str]] = {
            ".html": self.to_html,
            ".md": self.to_markdown,
            ".tex": self.to_latex,
            ".txt": lambda: text.render(self.blocks()) + "\n",
        }
        ending = inputs.choice(Path(path).suffix.lower(), "file ending", writers)
        return write_file(path, writers[ending]())

    def __repr__(self) -> str:
        return text.render(self.blocks())

    def __str__(self) -> str:
        return text.render(self.blocks(), terminal.output_encoding())

    def _repr_html_(self) -> str:
        return html.render(self.blocks())
