"""Columns that share a scale, as the pixels of a picture do, are scaled together.

Standardised alone, a pixel that is nearly always blank would shout whenever it is not.
"""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from neurosim.inputs import Array
from neurosim.reading.columns import Column
from neurosim.tabular.encoding import Numbers

FEWEST_ALIKE = 16


def shared_codings(columns: list[Column], rows: Array) -> dict[str, Numbers]:
    """Find columns named alike but for digits, many of which run between the very same ends."""
    families = defaultdict(list)
    for column in columns:
        families[re.sub(r"\d+", "", column.name)].append(column)
    found: dict[str, Numbers] = {}
    for family in families.values():
        if len(family) >= FEWEST_ALIKE:
            numeric = [
                each for each in family if each.holds_numbers and not each.is_gap[rows].all()
            ]
            found |= _coded_together(numeric, rows)
    return found


def _coded_together(family: list[Column], rows: Array) -> dict[str, Numbers]:
    spans = {}
    for column in family:
        values = column.numbers[rows]
        spans[column] = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    counts = Counter((low, high) for low, high in spans.values() if low < high)
    (low, high), count = counts.most_common(1)[0] if counts else ((0.0, 0.0), 0)
    if count < FEWEST_ALIKE:
        return {}
    members = [column for column, span in spans.items() if low <= span[0] and span[1] <= high]
    sample = rows[:: len(rows) // 1000 + 1]
    pooled = np.concatenate([column.numbers[sample] for column in members])
    mean, fill = float(np.nanmean(pooled)), float(np.nanmedian(pooled))
    shared = Numbers("", mean, high - low, fill, span=[low, high])
    return {each.name: replace(shared, name=each.name, unit=each.unit) for each in members}
