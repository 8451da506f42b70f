"""The one kind of refusal, and the one kind of warning."""

import difflib
from collections.abc import Iterable, Sequence


class NeurosimError(ValueError):
    """A refusal that says what it got, what it expected and what to do."""


class NeurosimWarning(UserWarning):
    """Something ran, but will not give what its user hopes for."""


def unknown_name(kind: str, name: object, known: Iterable[str]) -> NeurosimError:
    """Return the refusal for a name that is not known, with the nearest one that is."""
    names = list(known)
    by_lower_case = {known_name.lower(): known_name for known_name in names}
    nearest = difflib.get_close_matches(str(name).lower(), by_lower_case, n=1, cutoff=0.5)
    guess = f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""
    return NeurosimError(f"there is no {kind} {name!r}.{guess} Choose from: {some_of(names, 12)}.")


def some_of(names: Iterable[object], most: int = 6) -> str:
    """List names for a message, leaving out the middle of a long list."""
    shown = [str(name) for name in names]
    if len(shown) > most:
        shown = [*shown[: most - 1], "...", shown[-1]]
    return ", ".join(shown)


def range_of(values: Sequence[float]) -> str:
    """Write the value that all share, or their range once they differ."""
    low, high = min(values), max(values)
    return f"{low:.6g}" if low == high else f"{low:.4g} to {high:.4g}"


def count_of(count: int, noun: str) -> str:
    """Write a count with its noun: '1 row', '1,500 rows'."""
    ending = "es" if noun.endswith(("s", "tch")) else "s"
    return f"{count:,} {noun}{'' if count == 1 else ending}"
