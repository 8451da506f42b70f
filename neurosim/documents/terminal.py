"""Print text so that any terminal can show it and none obeys it."""

import re
import sys
from typing import TextIO

WIDTH = 80

# How to spell our symbols where the output's encoding lacks them, as Windows code pages do.
PLAIN_SPELLING = {
    "δ": "delta", "η": "eta", "λ": "lambda", "β": "beta", "ε": "eps", "ρ": "rho", "μ": "mu",
    "Σ": "sum", "∂": "d", "√": "sqrt", "−": "-", "·": "*", "×": "x", "½": "1/2", "²": "^2",
    "←": "<-", "→": "->", "≥": ">=", "≤": "<=", "≈": "~", "′": "'", "…": "...", "─": "-",
    "₁": "1", "₂": "2", "±": "+/-",
}  # fmt: skip
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str, encoding: str | None = None) -> str:
    """Spell out control characters, and whatever the encoding cannot hold."""
    text = CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], text)
    encoding = encoding or "utf-8"
    if "δ−".encode(encoding, "ignore").decode(encoding) != "δ−":
        text = text.translate(str.maketrans(PLAIN_SPELLING))
    return text.encode(encoding, "backslashreplace").decode(encoding)


def say(text: str = "", file: TextIO | None = None) -> None:
    """Print a result, on standard output unless a file is given."""
    file = file or sys.stdout
    print(printable(text, getattr(file, "encoding", None)), file=file, flush=True)


def say_data(text: str) -> None:
    """Print text that another program may read: unchanged and as UTF-8, unless it is on screen."""
    if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        say(text.removesuffix("\n"))
    else:
        sys.stdout.buffer.write(text.encode("utf-8"))
        sys.stdout.buffer.flush()


def note(text: str) -> None:
    """Print a note or progress, on standard error; but a notebook would show that as a fault."""
    say(text, sys.stdout if in_notebook() else sys.stderr)


def output_encoding() -> str | None:
    """The encoding of standard output, if it has one."""
    return getattr(sys.stdout, "encoding", None)


def in_notebook() -> bool:
    """Say whether this is running in a Jupyter kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")
