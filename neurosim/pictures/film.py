"""A film of training, which plays in a notebook and saves as GIF, HTML or MP4."""

import io
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from neurosim import inputs
from neurosim.documents.blocks import Picture
from neurosim.documents.html import data_address
from neurosim.errors import NeurosimError, count_of
from neurosim.files.writing import write_file
from neurosim.pictures.palette import CLASS_COLOURS, INK, tint
from neurosim.pictures.player import for_notebook, player_page
from neurosim.reading.paths import PathLike

TITLE = "A network learning"
CLEAR = 255  # the palette's place for "as in the first frame"


@cache
def _palette() -> Image.Image:
    """Every tint of our colours. One palette for all frames is quick, and does not flicker."""
    tints = [tint(colour, step / 20) for colour in [INK, *CLASS_COLOURS] for step in range(2, 21)]
    image = Image.new("P", (1, 1))
    image.putpalette(
        [round(255 * part) for colour in [(1, 1, 1), (0, 0, 0), *tints] for part in colour]
    )
    return image


class Film:
    """Frames, with the epoch of each in `epochs`."""

    def __init__(
        self, frames: Iterable[Image.Image], epochs: list[int], captions: list[str]
    ) -> None:
        self.frames = [
            frame.quantize(palette=_palette(), dither=Image.Dither.NONE) for frame in frames
        ]
        self.epochs, self.captions = epochs, captions
        self.frames_a_second = min(max(len(epochs) // 3, 2), 10)  # A short film plays slowly.

    def __len__(self) -> int:
        return len(self.frames)

    def save(self, path: PathLike) -> Path:
        """Save as .gif or .html, or as .mp4 where ffmpeg is installed."""
        writers = {".gif": self._gif, ".html": self._html, ".mp4": self._mp4}
        ending = inputs.choice(Path(path).suffix.lower(), "file ending", writers)
        return write_file(path, writers[ending]())

    def _gif(self) -> bytes:
        file, (first, *others) = io.BytesIO(), self.frames
        durations = [1000 // self.frames_a_second] * len(others) + [2000]  # Rest on the last frame.
        first.save(
            file,
            "GIF",
            save_all=True,
            append_images=others,
            duration=durations if others else 2000,
            loop=0,
            optimize=False,
        )
        return file.getvalue()

    def _html(self) -> bytes:
        return self._page().encode()

    def _mp4(self) -> bytes:
        program = shutil.which("ffmpeg")
        if program is None:
            raise NeurosimError("an .mp4 needs the program ffmpeg. Install it, or save as .gif.")
        with tempfile.TemporaryDirectory() as folder:
            film = Path(folder, "film.mp4")
            size = "{}x{}".format(*self.frames[0].size)
            source = f"-f rawvideo -pix_fmt rgb24 -s {size} -r {self.frames_a_second} -i -"
            encoding = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white -pix_fmt yuv420p"
            pixels = b"".join(frame.convert("RGB").tobytes() for frame in self.frames)
            command = [program, "-loglevel", "error", *source.split(), *encoding.split(), str(film)]
            done = subprocess.run(command, input=pixels, capture_output=True)
            if done.returncode:
                reason = done.stderr.decode(errors="replace").strip()
                raise NeurosimError(f"ffmpeg failed: {reason}. Save as .gif or .html instead.")
            return film.read_bytes()

    def _page(self) -> str:
        """Each frame lies over the first, and holds only the pixels that differ from it."""
        first, *others = map(np.asarray, self.frames)
        images = [first, *(np.where(pixels == first, CLEAR, pixels) for pixels in others)]
        data = {"images": list(map(_png, images)), "captions": self.captions}
        return player_page(TITLE, {**data, "seconds": 1 / self.frames_a_second})

    def _repr_html_(self) -> str:
        last = Picture(_png(np.asarray(self.frames[-1])), f"The last frame: {self.captions[-1]}")
        return for_notebook(TITLE, self._page(), last)

    def __repr__(self) -> str:
        return (
            f"<Film: {count_of(len(self), 'frame')}, epochs {self.epochs[0]} to {self.epochs[-1]}>"
        )


def _png(pixels: inputs.Array) -> str:
    image, file = Image.fromarray(pixels), io.BytesIO()
    image.putpalette([*(_palette().getpalette() or []), *[255] * 768][:768])
    image.save(file, "PNG", transparency=CLEAR)
    return data_address(file.getvalue(), "image/png")
