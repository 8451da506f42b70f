"""The command that opens the menu. The menu itself is loaded only when it is run."""

import click


@click.command()
def menu() -> None:
    """Build, train and test a network by answering questions.

    \b
    Example:
      neurosim menu
    """
    from neurosim.cli.workbench import Workbench

    Workbench().run()
