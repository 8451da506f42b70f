"""How numbers are written."""

import math
import re

_NUMBER = r"-\d[\d.]*(?:e[-+]\d+)?"
_AFTER_AN_OPERATOR = re.compile(rf"([·+−/] ?)({_NUMBER})")
_SQUARED = re.compile(rf"({_NUMBER}|\d[\d.]*e[-+]\d+)²")


def fixed(value: float, digits: int = 4) -> str:
    """Write a result to so many decimals, but never a small number as 0.

    >>> fixed(0.5), fixed(-0.0), fixed(3.21e-7)
    ('0.5000', '0.0000', '3.21e-07')
    """
    if value and not 0.5 * 10**-digits <= abs(value) < 1e9:
        return f"{value:.{max(digits - 2, 1)}e}"
    return f"{value:z.{digits}f}"


def short(value: float, digits: int = 4) -> str:
    """Write a number as `fixed` does, without the zeros at its end.

    >>> short(0.5), short(20), short(1e-7)
    ('0.5', '20', '1e-07')
    """
    head, mark, power = fixed(value, digits).partition("e")
    return (head.rstrip("0").rstrip(".") if "." in head else head) + mark + power


def significant(value: float, digits: int = 4) -> str:
    """Write a number as `short` does, but keep so many digits of a small one.

    >>> significant(0.00012345678), significant(12.345678)
    ('0.0001235', '12.3457')
    """
    return f"{value:z.{digits}g}" if abs(value) < 0.1 else short(value, digits)


def brief(value: float, digits: int = 2) -> str:
    """Write a number for a label: to so many decimals, unless that makes it long or hides it."""
    return (
        f"{value:z.{digits}f}"
        if not value or 0.5 <= abs(value) * 10**digits < 10 ** (digits + 3)
        else f"{value:.2g}"
    )


def near_one(value: float, digits: int = 4) -> str:
    """Write a number as `short` does, but with digits enough to take it from 1.

    >>> near_one(0.99999876), near_one(0.75), near_one(1.0)
    ('0.99999876', '0.75', '1')
    """
    gap = 1 - abs(value)
    return short(
        value, min(max(digits, 2 - math.floor(math.log10(gap))), 17) if 0 < gap < 0.01 else digits
    )


def bracketed(arithmetic: str) -> str:
    """Put brackets round the negative numbers that need them.

    >>> bracketed("-1 · -2 + tanh(-3) − -4²")
    '-1 · (-2) + tanh(-3) − (-4)²'
    """
    return _AFTER_AN_OPERATOR.sub(r"\1(\2)", _SQUARED.sub(r"(\1)²", arithmetic))
