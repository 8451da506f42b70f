"""Let an exercise in a notebook check itself, without stopping the notebook."""

from collections.abc import Callable
from typing import Any

import numpy as np

from neurosim.views.terminal import say


def check(answer: Any, expected: Any, hint: str = "", tolerance: float = 0.001) -> None:
    """Say whether an answer is right. An answer that is, or holds, `...` is not given yet.

    `expected` is a word, numbers, or a function that says whether an answer will do.

    >>> check(0.3774, 0.3775)
    Right!
    >>> check(3, lambda answer: answer % 2 == 0, "Try an even number.")
    Not yet. Try an even number.
    """
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if any(part is ... for part in parts):
        say("Not answered yet: replace each ... above, and run both cells again.")
    else:
        say("Right!" if _is_right(answer, expected, tolerance) else f"Not yet. {hint}".strip())


def _is_right(answer: Any, expected: Any | Callable[[Any], bool], tolerance: float) -> bool:
    if callable(expected):
        return bool(expected(answer))
    if isinstance(expected, str):
        return str(answer).strip().lower() == expected.lower()
    try:
        given, wanted = (np.asarray(value, dtype=float).ravel() for value in (answer, expected))
    except (TypeError, ValueError):
        return False
    return given.shape == wanted.shape and bool(np.all(abs(given - wanted) <= tolerance))
