"""The sizes of layers: how they are typed, and how large they can be."""

import itertools

from neurosim.errors import NeurosimError

MOST_DENDRITES = 1_000_000
MOST_NEURONS = 100_000


def typed_sizes(text: str) -> list[int]:
    """Return the layer sizes in '2,4,1', '2 4 1' or '2-4-1'."""
    sizes = text.replace(",", " ").replace("-", " ").split()
    if not sizes or text.strip().startswith("-") or not all(size.isdecimal() for size in sizes):
        raise NeurosimError(f"got {text!r}, but expected numbers of neurons, such as 8,4.")
    return [int(size) for size in sizes]


def check_size(counts: list[int]) -> None:
    """Refuse, before anything is made, a network too large to be held as objects."""
    dendrites = sum(left * right for left, right in itertools.pairwise(counts))
    if dendrites > MOST_DENDRITES or sum(counts) > MOST_NEURONS:
        raise NeurosimError(
            f"this network would have {dendrites:,} dendrites and {sum(counts):,} neurons, but the "
            f"limits are {MOST_DENDRITES:,} and {MOST_NEURONS:,}. Use smaller layers."
        )


def check_complete(layer_count: int) -> None:
    if layer_count < 2:
        raise NeurosimError(
            f"a network needs a layer of inputs and one of outputs, but this has {layer_count}. "
            "Use add_layer, or NetworkModel([2, 1])."
        )
