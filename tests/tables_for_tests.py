"""A small made-up table with the usual quirks, and a way to write it."""

import csv

import numpy as np

HEADER = ["id", "size", "colour", "weight", "kind"]


def birds(count=120, seed=0):
    """The kind follows from the size, and the weight from the size and the colour."""
    chance, rows = np.random.default_rng(seed), []
    for number in range(count):
        size = round(10 * (number % 3 + 1) + chance.normal(), 2)
        colour = str(chance.choice(["red", "blue"]))
        weight = round(100 * size + 500 * (colour == "red") + chance.normal(0, 20), 1)
        rows.append([number + 1, size, colour, weight, ["wren", "jay", "crow"][number % 3]])
    return rows


def write_csv(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path
