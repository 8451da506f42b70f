"""Hand out the course's notebooks."""

from pathlib import Path

from neurosim.files.writing import write_file

PACKAGE = Path(__file__).parent.parent


def notebooks() -> list[Path]:
    """The notebooks: inside the package once it is installed, and beside it in a checkout."""
    return sorted(PACKAGE.glob("tutorials/*.ipynb")) or sorted(
        PACKAGE.parent.glob("tutorials/*.ipynb")
    )


def copy_notebooks(folder: Path) -> dict[Path, bool]:
    """Copy each notebook that is not there yet, and say of each whether it was copied."""
    copied = {}
    for notebook in notebooks():
        destination = folder / notebook.name
        copied[destination] = not (destination.exists() or destination.is_symlink())
        if copied[destination]:
            write_file(destination, notebook.read_bytes())
    return copied
