"""The one palette. Blue is positive and class 1; orange, with dashes, is negative and class 0."""

from matplotlib.colors import to_rgb

BLUE, ORANGE, GREEN, PURPLE = "#0b6fbf", "#e8790c", "#129a6b", "#8e4bb5"
INK, GREY, GLOW = "#1c2430", "#8a93a0", "#ffd23f"
CLASS_COLOURS = [
    ORANGE,
    BLUE,
    GREEN,
    PURPLE,
    "#d1344b",
    "#8a5a2b",
    "#e377c2",
    "#1fb5c9",
    "#9aa51c",
    GREY,
]
LINE_COLOURS = [BLUE, ORANGE, *CLASS_COLOURS[2:]]
MARKERS = "so^DvP*Xph<"  # one more than the colours, so that classes past the tenth still differ
DASHES = (0, (2.6, 1.3))
TYPE_SIZE = 13


def sign_colour(value: float) -> str:
    return BLUE if value > 0 else ORANGE if value < 0 else GREY


def class_colour(number: int) -> str:
    return CLASS_COLOURS[number % len(CLASS_COLOURS)]


def line_colour(number: int) -> str:
    return LINE_COLOURS[number % len(LINE_COLOURS)]


def tint(colour: str, strength: float) -> tuple[float, float, float]:
    """Mix a colour with white: strength 0 is white, and 1 the colour itself."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return red, green, blue
