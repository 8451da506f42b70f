"""Ask a question until its answer makes sense."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

from neurosim import inputs
from neurosim.cli import typed_values
from neurosim.documents.terminal import printable, say
from neurosim.errors import NeurosimError
from neurosim.files.writing import check_output, refuse_overwriting
from neurosim.reading.paths import path_of

Answer = TypeVar("Answer")


class BackError(Exception):
    """The learner wants to go back to the menu."""


def ask(question: str, understand: Callable[[str], Answer], default: str = "") -> Answer:
    """Ask until the answer makes sense. An empty answer takes the default, or else goes back."""
    prompt = f"{question} [{default}]: " if default else f"{question}: "
    while True:
        answer = input(printable(prompt, sys.stdout.encoding)).strip() or default
        if not answer or answer.lower() == "back":
            raise BackError
        try:
            return understand(answer)
        except NeurosimError as refusal:
            say(f"Sorry: {refusal}")


def ask_number(question: str, default: str, check: Callable[[Any, str], Answer]) -> Answer:
    """Ask for one number, which `check` may refuse."""

    def understand(text: str) -> Answer:
        (number,) = typed_values.typed_numbers(text, ["the answer"])
        return check(int(number) if number.is_integer() else number, "the answer")

    return ask(question, understand, default)


def agrees(question: str) -> bool:
    """Ask for yes or no; no is the default, since each such question is about losing something."""
    answers = {"y": True, "yes": True, "n": False, "no": False}
    return ask(question, lambda text: answers[inputs.choice(text.lower(), "answer", answers)], "no")


def ask_and_write(question: str, write: Callable[[str], object], *sources: str | None) -> str:
    """Ask for a name and write there: never over a source, and over another file only if agreed."""

    def write_to(path: str) -> str:
        refuse_overwriting(sources, [path])
        check_output(path)
        if path_of(path).is_file() and not agrees(f"{path} exists. Replace it?"):
            raise NeurosimError("it was left as it is. Give another name.")
        write(path)
        say(f"Wrote {path}.")
        return path

    return ask(question, write_to)
