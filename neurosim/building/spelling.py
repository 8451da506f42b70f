"""When two spellings are one name, and how named columns are matched."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence


def label_key(label: str) -> str:
    """Return what two spellings of one label share, whatever their case, spaces or full stop.

    >>> label_key("New  York.") == label_key("new york")
    True
    """
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().replace("’", "'").split())
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", key).removesuffix(".") or key


def name_key(name: str) -> str:
    """Return what two spellings of one column name share. A CSV file may put ' before one.

    >>> name_key("BillLength") == name_key("bill_length") == name_key("Bill length")
    True
    """
    return re.sub(r"[ _.]|(?<=[^\W\d])-(?=[^\W\d])", "", label_key(name).lstrip("'")) or name


def find_columns(wanted: Sequence[str], given: Sequence[str]) -> list[int | None]:
    """Where each wanted name is among those given: as spelled, or else in any case and spacing.

    None stands for a name that is not there, or that could be either of two columns.

    >>> find_columns(["age", "Height", "x"], ["HEIGHT", "age", "Age"])
    [1, 0, None]
    """
    exact: dict[str, list[int]] = {}
    for index, name in enumerate(given):
        exact.setdefault(name, []).append(index)
    missing = Counter(name_key(name) for name in wanted if name not in exact)
    alike: dict[str, list[int]] = {}
    for name in exact.keys() - set(wanted) if missing else ():
        alike.setdefault(name_key(name), []).extend(exact[name])
    alike = {key: places for key, places in alike.items() if missing[key] == 1}
    found = [exact.get(name) or alike.get(name_key(name), []) for name in wanted]
    return [places[0] if len(places) == 1 else None for places in found]
