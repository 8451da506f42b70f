"""Write blocks as HTML."""

import base64
from collections.abc import Sequence
from html import escape
from importlib.resources import files

from neurosim.documents.blocks import Block, Heading, Picture, Table, Text, Working


def asset(part: str, name: str) -> str:
    """Read one of the package's scripts or style sheets."""
    return files("neurosim").joinpath(part, "assets", name).read_text(encoding="utf-8")


def data_address(content: bytes, media_type: str) -> str:
    """Put a picture into its own address, so that a page needs no other file."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def page(title: str, body: str, style: str = "") -> str:
    """Return a whole page. Its policy forbids any request, whatever it holds."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    policy += "script-src 'unsafe-inline'"
    style = asset("documents", "page.css") + style
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title>\n'
        f"<style>\n{style}</style></head>\n<body>\n{body}\n</body></html>\n"
    )


def render(blocks: Sequence[Block]) -> str:
    # The classes ask a notebook not to read a user's $…$ as mathematics.
    body = "\n".join(_block(block) for block in blocks)
    return f'<div class="neurosim tex2jax_ignore mathjax_ignore">\n{body}\n</div>'


def _text(text: str) -> str:
    # JupyterLab typesets $…$ whatever the class, but never across an element's edge.
    return escape(text).replace("$", "<span>$</span>")


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"<h{block.level + 1}>{_text(block.text)}</h{block.level + 1}>"
        case Text():
            return f"<p>{_text(block.text)}</p>"
        case Picture():
            return f'<img src="{escape(block.address)}" alt="{escape(block.description)}">'
        case Working():
            return _block(Table(["Name", "Rule", "Numbers", "Result"], block.equations))
        case Table():
            sides = ["right" if numeric else "left" for numeric in block.numeric_columns()]
            head = _row(block.headers, "th", sides) if any(block.headers) else ""
            body = "\n".join(_row(row, "td", sides) for row in block.rows)
            return f"<table><thead>{head}</thead><tbody>\n{body}\n</tbody></table>"


def _row(cells: Sequence[str], tag: str, sides: list[str]) -> str:
    pairs = zip(cells, sides, strict=True)
    row = "".join(f'<{tag} style="text-align:{side}">{_text(cell)}</{tag}>' for cell, side in pairs)
    return f"<tr>{row}</tr>"
