"""Write a file whole or not at all."""

import os
import shutil
import uuid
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
