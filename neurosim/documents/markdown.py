"""Write blocks as Markdown."""

import re
from collections.abc import Sequence

from neurosim.documents.blocks import Block, Heading, Picture, Table, Text, Working
from neurosim.documents.terminal import printable

# An underscore inside a word, as in half_sse, has no meaning in Markdown.
SPECIAL = re.compile(r"[\\`*\[\]<>|$~&#]|(?<![^\W_])_|_(?![^\W_])")


def escape(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", " ".join(printable(text).split()))


def render(blocks: Sequence[Block]) -> str:
    return "\n\n".join(_block(block) for block in blocks) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {escape(block.text)}"
        case Text():
            return escape(block.text)
        case Picture():
            return f"![{escape(block.description)}]({block.address})"
        case Working():
            return _block(Table(["Name", "Rule", "Numbers", "Result"], block.equations))
        case Table():
            rule = ["---:" if numeric else "---" for numeric in block.numeric_columns()]
            header, *rows = ([escape(cell) for cell in row] for row in [block.headers, *block.rows])
            return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])
