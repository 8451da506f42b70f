"""Which spellings are one label."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from neurosim.building.spelling import label_key
from neurosim.inputs import Array

# Nobody types these capitals by chance: doubled letters, as in Aa and AaBb, or a pair such as mW.
MEANT_CAPITALS = re.compile(r"(?i:(?:([^\W\d])[ /]?\1 ?)+)$|[a-z][A-Z]$")
TRUTHS = {"true": "1", "false": "0"}


def spellings_of(counts: Counter[str]) -> dict[str, list[str]]:
    """Group the spellings of each label, under its commonest."""
    groups: dict[str, list[str]] = {}
    for cell, _ in counts.most_common():
        groups.setdefault(label_key(cell), []).append(cell)
    found: dict[str, list[str]] = {}
    for key, cells in groups.items():
        is_all_it_has = len(groups) == 1 and len(key) == 1  # a column of nothing but B and b
        is_one = not (is_all_it_has or any(map(MEANT_CAPITALS.match, cells)))
        for cell in cells:
            found.setdefault(" ".join((cells[0] if is_one else cell).split()), []).append(cell)
    return found


def label_numbers(cells: Iterable[str], labels: Sequence[str]) -> Array:
    """Number each cell by its place among a model's labels, in any spelling, or as −1."""
    places: dict[str, int] = {}
    for place, label in enumerate(labels):
        places[_key(label)] = -1 if _key(label) in places else place  # Aa and AA share a key.
    exact = {label: place for place, label in enumerate(labels)}
    numbers = {cell: exact.get(cell, places.get(_key(cell), -1)) for cell in set(cells)}
    return np.array([numbers[cell] for cell in cells], dtype=int)


def _key(label: str) -> str:
    key = label_key(label).removeprefix("'")  # A CSV file has ' before what looks like a formula.
    return TRUTHS.get(key, key)
