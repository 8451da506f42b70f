"""Why did this weight move? Its paths to the loss, their sum, a check, and the update."""

import heapq
import math
from functools import cached_property
from typing import TYPE_CHECKING

from neurosim import inputs
from neurosim.documents.blocks import Block, Equation, Heading, Text, Working
from neurosim.documents.document import Document
from neurosim.documents.numbers import bracketed, fixed, short
from neurosim.errors import NeurosimError, count_of
from neurosim.network.neuron import BIAS
from neurosim.network.wiring import Link
from neurosim.tracing.gradient_check import Nudger
from neurosim.tracing.lines import NOTATIONS
from neurosim.tracing.paths import Path, Routes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from neurosim.tracing.trace import Trace

MOST_SHOWN, MOST_FACTORS = 12, 14


class Why(Document):
    """The products of `paths`, with `remainder` and `penalty`, add up to `gradient`.

    >>> from neurosim import NetworkModel
    >>> why = NetworkModel([2, 2, 2], seed=0).trace([1, 1], [0, 1]).why("x1", "h1")
    >>> [path.neurons for path in why.paths]
    [('x1', 'h1', 'o2'), ('x1', 'h1', 'o1')]
    >>> math.isclose(sum(path.product for path in why.paths), why.gradient)
    True
    """

    def __init__(self, trace: "Trace", link: Link, limit: int) -> None:
        self.trace, self.step, self.link = trace, trace.step, link
        if trace.loss is None:
            raise NeurosimError("this trace is a forward pass alone. Give trace(x, y) a target.")
        self.step.network[link]  # refuses a link that does not exist
        limit, sign = inputs.whole(limit, "limit"), NOTATIONS[trace.notation]
        rows = [Routes(self.step, link, row, limit, sign) for row in range(len(self.step.passes))]
        found = [path for routes in rows for path in routes.largest]
        self.title = f"Why {link[0]} → {link[1]} moves"
        self.paths = heapq.nlargest(limit, found, key=lambda path: abs(path.product))
        self.path_count = sum(routes.count for routes in rows)
        self.path_sum = sum(routes.total for routes in rows)
        self.remainder = self._rest_after(self.paths)
        self.weight, self.gradient = self.step.before.parameters[link], self.step.gradients[link]
        self.penalty = 0.0 if link[0] == BIAS else self.step.penalty.gradient(self.weight)

    def _rest_after(self, paths: list[Path]) -> float:
        is_all = len(paths) == self.path_count
        return 0.0 if is_all else self.path_sum - math.fsum(path.product for path in paths)

    @cached_property
    def finite_difference(self) -> float | None:
        """The gradient as measured by nudging the weight; None on a kink or a threshold."""
        if self.step.before.layers[-1].activation.is_threshold:
            return None
        names, passes = self.step.before.layers[0].names, self.step.passes
        rows = [[example.values[name] for name in names] for example in passes]
        nudger = Nudger(
            self.step.network, rows, [[*example.targets.values()] for example in passes]
        )
        comparison = nudger.compare(self.link, self.gradient - self.penalty)
        return None if comparison is None else comparison.finite_difference + self.penalty

    def blocks(self) -> list[Block]:
        shown, digits = self.paths[:MOST_SHOWN], self.trace.digits
        lines = [self._equation(number, path) for number, path in enumerate(shown, 1)]
        terms = [path.product for path in shown]
        if len(shown) < self.path_count:
            terms.append(self._rest_after(shown))
            rest = f"{_count(self.path_count - len(shown))} smaller paths, together"
            lines.append(Equation("rest", rest, "", fixed(terms[-1], digits)))
        if self.penalty:
            terms.append(self.penalty)
            lines.append(
                Equation("penalty", "the pull of l1 and l2", "", fixed(self.penalty, digits))
            )
        added = bracketed(" + ".join(short(term, digits) for term in terms))
        lines.append(Equation("sum", "", added, fixed(sum(terms), digits)))
        own = [place for place in self.trace.places if (place.source, place.neuron) == self.link]
        update = Working([self.trace.wording.line(place).equation for place in own])
        return [
            Heading(self.title),
            Text(self._introduction()),
            Working(lines),
            Text(self._check()),
            update,
        ]

    def _introduction(self) -> str:
        if not self.path_count:
            return f"No path leads from {self.link[1]} to an output, so the loss cannot move it."
        paths = (
            count_of(self.path_count, "path")
            if self.path_count < 1e9
            else f"{_count(self.path_count)} paths"
        )
        return (
            f"It reaches the loss by {paths}. Multiply along each, and add. f′ is a neuron's slope."
        )

    def _equation(self, number: int, path: Path) -> Equation:
        digits, names = self.trace.digits, [name for name, _ in path.factors]
        values = [short(value, digits) for _, value in path.factors]
        if len(names) > MOST_FACTORS:
            names, values = ([*part[:6], "…", *part[-4:]] for part in (names, values))
        name = f"path {number}" + (f", row {path.row + 1}" if len(self.step.passes) > 1 else "")
        product = fixed(path.product, digits)
        return Equation(name, " · ".join(names), bracketed(" · ".join(values)), product)

    def _check(self) -> str:
        measured = self.finite_difference
        if measured is None:
            return "There is no slope to measure here: a neuron is a threshold, or is on its kink."
        agrees = math.isclose(measured, self.path_sum + self.penalty, rel_tol=1e-4, abs_tol=1e-7)
        return (
            f"Nudging the weight and watching the loss gives {fixed(measured, self.trace.digits)}, "
            + ("which agrees." if agrees else "which does not agree. Try check_gradients.")
        )

    def draw(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the largest paths on the network, with each factor where it arises."""
        return self._draw(ax, is_private=False)

    def _draw(self, ax: "Axes | None", is_private: bool) -> "Axes":
        from neurosim.pictures.drawn.drawings import draw_paths

        shown, example = (
            self.paths[:MOST_SHOWN],
            self.step.passes[self.paths[0].row if self.paths else 0],
        )
        links = list(dict.fromkeys([self.link, *(link for path in shown for link in path.links)]))
        factors = {target: ("f′", example.slopes[target]) for _, target in links}
        sign = NOTATIONS[self.trace.notation]
        factors |= {
            name: ("δ", sign * example.deltas[name]) for name in factors if name in example.targets
        }
        if self.link[0] != BIAS:
            symbol = "a" if self.link[0] in self.step.before.neurons else "x"
            factors[self.link[0]] = symbol, example.values[self.link[0]]
        row = f" Factors of row {shown[0].row + 1}." if shown and len(self.step.passes) > 1 else ""
        caption = f"grad({','.join(self.link)}) = {fixed(self.gradient, self.trace.digits)}.{row}"
        return draw_paths(self.step.before, links, factors, caption, ax, is_private)

    def _illustrated(self) -> Document:
        from neurosim.pictures.drawn.figures import picture_of

        picture = picture_of(self._draw(None, is_private=True), self.title)
        heading, *rest = self.blocks()
        return Document([heading, picture, *rest], self.title)

    def to_html(self) -> str:
        return self._illustrated().to_html()

    def _repr_html_(self) -> str:
        return self._illustrated()._repr_html_()


def _count(count: int) -> str:
    return f"{count:,}" if count < 1e9 else f"about 10^{round(math.log10(count))}"
