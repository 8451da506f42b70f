"""Write blocks as HTML."""

import base64
import json
import posixpath
import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files

from neurosim.documents.blocks import Block, Heading, Picture, Table, Text, Working

IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)


def asset(name: str) -> str:
    """Read one of the package's scripts or style sheets, such as "pictures/web/player.css"."""
    return files("neurosim").joinpath(name).read_text(encoding="utf-8")


def script(entry: str) -> str:
    """Join an ES module and all that it imports into one, so that a page needs no other file."""
    texts: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in texts:
            text = asset(name)
            for imported in IMPORT.findall(text):
                add(posixpath.normpath(posixpath.join(posixpath.dirname(name), imported)))
            texts[name] = re.sub(
                r"^export (?!default)", "", IMPORT.sub("", text), flags=re.MULTILINE
            )

    add(entry)
    return "\n".join(texts.values())


def data_block(name: str, data: object) -> str:
    """Hand data to a script. With every < escaped, no text in it can become markup."""
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")
    return f'<script id="{name}" type="application/json">{text}</script>'


def data_address(content: bytes, media_type: str) -> str:
    """Put a picture into its own address, so that a page needs no other file."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def page(title: str, body: str, style: str = "") -> str:
    """Return a whole page. Its policy forbids any request, whatever it holds."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    policy += "script-src 'unsafe-inline'"
    style = asset("documents/assets/page.css") + style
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
