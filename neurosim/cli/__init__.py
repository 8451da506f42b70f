"""The command line: it parses, calls and prints.

Each command imports what it needs when it runs, so that --help loads neither NumPy nor matplotlib.
"""

import warnings
from importlib import import_module
from typing import Any

import click

from neurosim.documents.terminal import note
from neurosim.errors import NeurosimError

MODULE_OF_COMMAND = {
    "playground": "playground",
    "lesson": "course",
    "tutorials": "course",
    "train": "tables",
    "predict": "tables",
    "evaluate": "tables",
    "show": "models",
    "trace": "models",
    "export": "models",
    "menu": "menu",
    "worksheet": "worksheets",
    "mark": "worksheets",
}


class Commands(click.Group):
    """Finds each command in its module, and turns a refusal into one message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULE_OF_COMMAND)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULE_OF_COMMAND:
            return None
        module = import_module(f"neurosim.cli.{MODULE_OF_COMMAND[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
                return super().invoke(ctx)
        except NeurosimError as refusal:
            note(f"Error: {refusal}")
            ctx.exit(1)
        except BrokenPipeError:  # click ends quietly when the reader of a pipe has had enough.
            raise
        except OSError as error:
            note(f"Error: cannot use {error.filename or 'the output'!s:.200}: {error.strerror}.")
            ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="neurosim")
def main() -> None:
    """A neural network that a class can stop, open and question.

    Start with: neurosim lesson xor
    """
