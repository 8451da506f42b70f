"""The command that writes the playground's page."""

from pathlib import Path

import click

from neurosim.cli.options import A_PATH
from neurosim.documents.terminal import note
from neurosim.files.writing import check_output, refuse_overwriting, write_file


@click.command()
@click.option("--out", type=A_PATH, metavar="FILE.html", help="Only write the page, to this file.")
@click.option(
    "--data", type=A_PATH, metavar="FILE", help="A table to open with. The page holds all of it."
)
@click.option("--target", metavar="COL", help="Its column to learn [the last].")
@click.option("--model", type=A_PATH, metavar="MODEL", help="A saved network to open with.")
def playground(out: Path | None, data: Path | None, target: str | None, model: Path | None) -> None:
    """Write the playground as one web page, and open it.

    The page needs no installing and no network, so it can be posted for a whole class.

    \b
    Example:
      neurosim playground --out playground.html
    """
    import webbrowser

    from neurosim.playground.page import opening_commands, page_text

    path = out or Path("playground.html")
    refuse_overwriting([data, model], [path])
    check_output(path, "page that neurosim wrote")
    write_file(path, page_text(opening_commands(data, target, model)), "page that neurosim wrote")
    note(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB).")
    if out is None and not webbrowser.open(path.resolve().as_uri()):
        note("Open it in a browser.")
