"""The page round a film or a step player, and its frame in a notebook."""

from html import escape

from neurosim.documents import html
from neurosim.documents.blocks import Picture


def player_page(title: str, data: dict[str, object]) -> str:
    """A whole page, with no Python in it and nothing to fetch."""
    script = html.script("pictures/web/saved.js")
    body = f'<main class="neurosim-app"></main>{html.data_block("data", data)}\n'
    body += f'<script type="module">{script}</script>'
    style = html.asset("pictures/web/player.css") + html.asset("pictures/web/saved.css")
    return html.page(title, body, style)


def for_notebook(title: str, page: str, still: Picture, details: str = "") -> str:
    """The page in a frame of its own, and a picture that shows if the frame is removed."""
    frame = (
        f'<iframe title="{escape(title)}" srcdoc="{escape(page)}" '
        'style="width:100%;height:520px;border:0"></iframe>'
    )
    style = "<style>.neurosim-player > iframe ~ .neurosim {display:none}</style>"
    more = f"<details><summary>Every line</summary>{details}</details>" if details else ""
    return f'<div class="neurosim-player">{style}{frame}{html.render([still])}</div>{more}'
