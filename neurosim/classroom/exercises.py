"""Let an exercise in a notebook check itself, without stopping the notebook."""

from collections.abc import Callable
from typing import Any

import numpy as np

from neurosim.documents.terminal import say


def check(answer: Any, expected: Any, hint: str = "", tolerance: float = 0.001) -> None:
    """Say whether an answer is right. An answer that is, or holds, `...` is not given yet.

    `expected` is a word, numbers, or a function that says whether an answer will do.

    >>> check(0.3774, 0.3775)
    Right!
    >>> check(3, lambda answer: answer % 2 == 0, "Try an even number.")
    Not yet. Try an even number.
    >>> check("three", 3)
    Not yet: that answer could not be tried (could not convert string to float: 'three').
    """
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if any(part is ... for part in parts):
        say("Not answered yet: replace each ... above, and run both cells again.")
        return
    try:
        is_right = _is_right(answer, expected, tolerance)
    except Exception as error:  # The answer may be of any kind at all.
        say(f"Not yet: that answer could not be tried ({error}). {hint}".strip())
    else:
        say("Right!" if is_right else f"Not yet. {hint}".strip())


def _is_right(answer: Any, expected: Any | Callable[[Any], bool], tolerance: float) -> bool:
    if callable(expected):
        return bool(expected(answer))
    if isinstance(expected, str):
        return str(answer).strip().lower() == expected.lower()
    given, wanted = (np.asarray(value, dtype=float).ravel() for value in (answer, expected))
    return given.shape == wanted.shape and bool(np.all(abs(given - wanted) <= tolerance))
