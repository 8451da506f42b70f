"""A challenge's goal, such as accuracy>=95,neurons<=6. It is data, and is only ever compared."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from neurosim.errors import NeurosimError

MEASURES = {
    "accuracy": "training accuracy (%)",
    "held_accuracy": "held-out accuracy (%)",
    "loss": "training loss",
    "held_loss": "held-out loss",
    "neurons": "hidden neurons",
    "inputs": "inputs",
    "dendrites": "dendrites",
    "epochs": "epochs",
}
CONDITION = re.compile(rf"({'|'.join(MEASURES)})([<>]=)(\d+\.?\d*|\.\d+)")


class Condition(NamedTuple):
    words: str
    is_met: bool


def conditions(goal: str, measures: Mapping[str, float]) -> list[Condition]:
    found = []
    for text in filter(None, goal.replace(" ", "").split(",")):
        match = CONDITION.fullmatch(text)
        if not match:
            raise NeurosimError(f"the goal {text[:40]!r} must be like accuracy>=95 or neurons<=6.")
        name, is_floor, limit = match[1], match[2] == ">=", float(match[3])
        is_met = name in measures and (
            measures[name] >= limit if is_floor else measures[name] <= limit
        )
        words = f"{MEASURES[name]} at {'least' if is_floor else 'most'} {limit:g}"
        found.append(Condition(words if is_floor or limit else f"no {MEASURES[name]}", is_met))
    return found
