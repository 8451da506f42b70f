"""Write a file whole or not at all, and never over one that was read."""

import os
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path

from neurosim.errors import NeurosimError

PathLike = str | os.PathLike[str]


def write_file(path: PathLike, content: str | bytes) -> Path:
    """Write beside the destination and then rename, so that a failure leaves the old file whole."""
    data = content.encode("utf-8") if isinstance(content, str) else content
    destination = Path(path).expanduser().resolve()
    if destination.exists() and not destination.is_file():
        raise NeurosimError(f"cannot write {path}: it is not a file. Give the name of a file.")
    draft = destination.parent / f".{uuid.uuid4().hex}.part"
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            if destination.exists():
                shutil.copymode(destination, draft)
            draft.replace(destination)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise NeurosimError(f"cannot write {path}: {error.strerror}. Try another place.") from error
    return Path(path)


def refuse_overwriting(
    inputs: Iterable[PathLike | None], outputs: Iterable[PathLike | None]
) -> None:
    """Refuse an output that is an input, or another output, under any of its names.

    >>> refuse_overwriting(["data.csv"], ["./data.csv"])
    Traceback (most recent call last):
    neurosim.errors.NeurosimError: writing ./data.csv would overwrite data.csv, ...
    """
    taken = [path for path in inputs if path is not None]
    for output in (path for path in outputs if path is not None):
        for other in taken:
            if _same_file(output, other):
                raise NeurosimError(
                    f"writing {output} would overwrite {other}, which is in use here. "
                    "Give the output another name."
                )
        taken.append(output)


def _same_file(one: PathLike, other: PathLike) -> bool:
    first, second = (Path(os.path.realpath(Path(path).expanduser())) for path in (one, other))
    try:
        return first.samefile(second)  # sees through hard links, and a disk that ignores case
    except OSError:
        return first == second
