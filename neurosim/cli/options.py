"""What several commands take."""

import click

from neurosim.reading.paths import path_of

# A name is resolved once, here, so that every guard and every writer sees the same file.
A_PATH = click.types.FuncParamType(path_of)
A_PATH.name = "path"
encoding_option = click.option(
    "--encoding", metavar="NAME", help="Of text that is not Unicode, such as cp1250 or gbk."
)
