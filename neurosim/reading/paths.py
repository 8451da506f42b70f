"""The one rule for what a file's name stands for."""

import os
from pathlib import Path

from neurosim.errors import NeurosimError

PathLike = str | os.PathLike[str]


def path_of(name: PathLike) -> Path:
    """~/ is the home folder, but ~$notes.csv, as Excel names its locks, is just a name."""
    if not isinstance(name, str | os.PathLike) or "\0" in os.fspath(name):
        raise NeurosimError(f"got {name!r:.60}, but expected the name of a file.")
    return Path(os.path.expanduser(name))  # noqa: PTH111  (Path's own raises for such a name.)
