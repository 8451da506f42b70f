"""Write a file whole or not at all, and never over one of another kind, or one that was read."""

import errno
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from neurosim.errors import NeurosimError
from neurosim.reading.paths import PathLike, path_of

# What the start of each kind of file holds. Any other kind is told by its ending alone.
SIGNS = {
    "model file": rb'"format":\s*"neurosim model"',
    "ONNX file": rb"(?s)\A\x08.[\x12\x1a\x22\x28\x32\x3a]",
    "page that neurosim wrote": rb'<link rel="icon" href="data:,"><title>',
    "text that neurosim wrote": rb"(?m)^(={4,}|-{4,}|(\xe2\x94\x80){4,})\r?$|\ATrained for",
    "table of predictions": rb'\A[^\n]*[,;\t|]"?prediction([_\r\n]|[,;\t|]"?probability_)',
    "table of the menu's rows": rb"\A(\xef\xbb\xbf)?x1[,;]",
}
KIND_BY_ENDING = {".html": "page that neurosim wrote", ".txt": "text that neurosim wrote"}
ADVICE = {
    errno.EACCES: "If it is open in Excel or another program, close it. Or choose another place.",
    errno.ENOSPC: "Free some space, or choose another disk.",
    errno.ENAMETOOLONG: "Choose a shorter name.",
}


def write_file(path: PathLike, content: str | bytes, kind: str | None = None) -> Path:
    """Write beside the destination and then rename, so that a failure leaves the old file whole."""
    data = content.encode("utf-8") if isinstance(content, str) else content
    with _refusing(path):
        destination = _destination(path, kind)
        destination.parent.mkdir(parents=True, exist_ok=True)
        draft = destination.parent / f".{uuid.uuid4().hex}.part"
        try:
            draft.write_bytes(data)
            if destination.exists():
                shutil.copymode(destination, draft)
            draft.replace(destination)
        finally:
            draft.unlink(missing_ok=True)
    return path_of(path)


def check_output(path: PathLike | None, kind: str | None = None) -> None:
    """Refuse now what write_file would refuse after all the work. It leaves nothing behind."""
    if path is not None:
        with _refusing(path):
            folder = next(parent for parent in _destination(path, kind).parents if parent.exists())
            with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
                trial.write(b"\n")


def _destination(path: PathLike, kind: str | None) -> Path:
    destination = Path(os.path.realpath(path_of(path)))
    if max(len(os.fsencode(part)) for part in destination.parts) > 255:
        raise OSError(errno.ENAMETOOLONG, "its name is too long")
    if not destination.exists():
        return destination
    if not destination.is_file():
        raise NeurosimError(f"cannot write {path}: it is not a file. Give the name of a file.")
    with destination.open("r+b") as file:  # This fails if it is read-only, or open in Excel.
        start = file.read(1_000_000)
    kind = kind or KIND_BY_ENDING.get(destination.suffix.lower())
    if kind and start.strip() and not re.search(SIGNS[kind], start):
        raise NeurosimError(
            f"writing {path} would overwrite a file that is no {kind}. "
            "Give the output another name, or delete that file first."
        )
    return destination


@contextmanager
def _refusing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = ADVICE.get(error.errno or 0, "Try another place.")
        raise NeurosimError(f"cannot write {path!s:.200}: {error.strerror}. {advice}") from error


def refuse_overwriting(
    sources: Iterable[PathLike | None], outputs: Iterable[PathLike | None]
) -> None:
    """Refuse an output that is an input, or another output, under any of its names.

    >>> refuse_overwriting(["data.csv"], ["./data.csv"])
    Traceback (most recent call last):
    neurosim.errors.NeurosimError: writing ./data.csv would overwrite data.csv, ...
    """
    taken = [path for path in sources if path is not None]
    for output in (path for path in outputs if path is not None):
        for other in taken:
            if _same_file(output, other):
                raise NeurosimError(
                    f"writing {output} would overwrite {other}, which is in use here. "
                    "Give the output another name."
                )
        taken.append(output)


def _same_file(one: PathLike, other: PathLike) -> bool:
    first, second = (Path(os.path.realpath(path_of(path))) for path in (one, other))
    try:
        return first.samefile(second)  # sees through hard links, and a disk that ignores case
    except OSError:
        return first == second
