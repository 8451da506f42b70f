"""Traces, and why a weight moved."""

import io
import math
import re
import shutil
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, strategies
from networks_for_tests import PAIRS, SEEDS, XOR, mazur, measured_slope, random_case, values
from pytest import approx

import neurosim as ns
from neurosim.maths.optimizers import OPTIMIZERS


def calculated(numbers):
    """What a calculator makes of a line's numbers."""
    spelling = {"·": "*", "−": "-", "½": "0.5", "²": "**2", "^": "**", "√": "sqrt", "≥": ">="}
    functions = {**vars(math), "ln": math.log, "sign": np.sign}
    return eval(numbers.translate(str.maketrans(spelling)), functions)


@pytest.mark.parametrize(("output", "loss"), [*PAIRS, ("step", None)])
@given(
    seed=SEEDS,
    optimizer=strategies.sampled_from(list(OPTIMIZERS)),
    notation=strategies.sampled_from(["gradient", "error"]),
    rows=strategies.sampled_from([1, 3]),
    penalty=strategies.sampled_from([0, 0.1]),
)
def test_each_lines_numbers_give_its_result(output, loss, seed, optimizer, notation, rows, penalty):
    model, X, Y = random_case(seed, output, loss, rows=rows)
    if output == "step":
        model, X, Y = (
            ns.NetworkModel([2, 1], output="step", seed=seed),
            XOR[0][:rows],
            XOR[1][:rows],
        )
    options = {"optimizer": optimizer, "l1": penalty, "l2": penalty}
    model.step(X, Y, **options)
    before, trace = values(model), model.trace(X, Y, digits=15, notation=notation, **options)
    assert values(model) == before
    for line in trace:
        assert calculated(line.numbers) == approx(line.value, abs=1e-8), line
    assert max(map(len, str(trace).splitlines())) <= 80


def test_a_hidden_delta_shows_each_downstream_term():
    model, *example = mazur()
    assert repr(model.trace(*example)["delta(h1)"]) == (
        "δ(h1) = (w(h1,o1) · δ(o1) + w(h1,o2) · δ(o2)) · a · (1 − a) = "
        "(0.4 · 0.1385 + 0.5 · (-0.0381)) · 0.5933 · (1 − 0.5933) = 0.0088"
    )


def test_error_notation_turns_delta_round_and_nothing_else():
    model, *example = mazur()
    usual, other = model.trace(*example), model.trace(*example, notation="error")
    for line in usual:
        assert other[line.key].value == (-line.value if "delta" in line.key else line.value)
    assert "δ = −∂L/∂z" in str(other)
    assert other["new(h1,o1)"].rule == "w + η · δ(o1) · a(h1)"


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_it_prints_on_a_windows_code_page(encoding, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    model, *example = mazur()
    model.trace(*example, optimizer="adam").print()
    model.print()
    text = sys.stdout.buffer.getvalue().decode(encoding)
    assert "delta(o1)" in text
    assert "\\" not in text
    assert max(map(len, text.splitlines())) <= 80


def test_a_large_trace_says_what_it_left_out():
    trace = ns.NetworkModel([64, 32, 10], output="softmax", seed=0).trace(np.ones(64), 3)
    assert len(str(trace).splitlines()) < 1000
    assert "Left out: 4,620 of 4,947 lines" in str(trace)
    assert "(56 more terms)" in trace["z(h1)"].numbers
    assert calculated(re.sub(r"\(\d+ more terms\)", "", trace["z(h1)"].numbers)) == approx(
        trace["z(h1)"].value, abs=0.001
    )
    assert [line.key for line in trace.narrow("h7", "backward")] == ["delta(h7)"]
    assert "Left out" in trace.to_markdown(neuron="h7")
    assert "Left out" not in trace.to_markdown(limit=None)


def test_unknown_lines_are_refused_helpfully():
    trace = ns.NetworkModel([2, 2, 1]).trace(*XOR)
    with pytest.raises(ns.NeurosimError, match=r"z\(h1\) row 1"):
        trace["z(h1)"]
    with pytest.raises(ns.NeurosimError, match=r"Did you mean 'grad\(x1,h1\)'"):
        trace["gard(x1,h1)"]


def test_a_step_that_overflows_changes_nothing():
    model = ns.NetworkModel([1, ns.NeuralLayer(1, 1e200, activation="linear")])
    with pytest.raises(ns.NeurosimError, match="overflows"):
        model.step([1e200], [0])
    assert values(model) == [1e200, 0]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(tmp_path):
    odd = ns.Activation("my_$odd% \\one", math.sin, math.cos)
    model = ns.NetworkModel(
        [2, ns.NeuralLayer(2, activation=odd), 2, 2], "leaky_relu", "softmax", "mse", seed=0
    )
    model.connect("x1", "o1")
    trace, name = model.trace(*XOR, optimizer="adam", l1=0.1), r"[Zoë] & 李 \end{document} #_^~"
    perceptron = ns.Worksheet(ns.NetworkModel([2, 1], output="step"), *XOR, student=name)
    sheet = ns.Worksheet(model, [1, 2], 1, student=name)
    documents = [
        trace,
        trace.why("x1", "h1"),
        sheet,
        sheet.document(key=True),
        perceptron.document(key=True),
    ]
    for document in documents:
        document.save(tmp_path / "page.tex")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-800:]


@pytest.mark.parametrize(
    ("output", "loss"), [("softmax", "mse"), ("softmax", None), ("tanh", "sse")]
)
@given(seed=SEEDS, rows=strategies.sampled_from([1, 2]))
def test_the_paths_are_the_graphs_and_sum_to_the_slope(output, loss, seed, rows):
    model, X, Y = random_case(seed, output, loss, hidden="tanh", rows=rows)
    trace, ends = model.trace(X, Y), [neuron.name for neuron in model.output_neurons]
    for source, target in model.parameters():
        why = trace.why(source, target)
        routes = [(source, *path) for path in nx.all_simple_paths(model.graph, target, ends)]
        assert sorted(path.neurons for path in why.paths) == sorted(routes * rows)
        assert sum(path.product for path in why.paths) == approx(why.gradient, abs=1e-12)
        assert why.finite_difference == approx(why.gradient, abs=1e-7)
    assert why.gradient == approx(measured_slope(model, (source, target), X, Y), abs=1e-7)


def test_the_largest_paths_come_first_and_the_remainder_is_exact():
    trace = ns.NetworkModel([2, 3, 4, 4, 3], seed=0).trace([1, 2], [0, 1, 0], l2=0.1)
    every, few = trace.why("x1", "h1"), trace.why("x1", "h1", limit=5)
    assert len(every.paths) == few.path_count == 48
    assert few.paths == sorted(every.paths, key=lambda path: -abs(path.product))[:5]
    assert few.remainder == approx(sum(path.product for path in every.paths[5:]))
    assert every.path_sum + every.penalty == approx(every.gradient)


def test_astronomically_many_paths_are_not_listed():
    why = ns.NetworkModel([2, *[10] * 40, 1], seed=0).trace([1, 2], [0]).why("x1", "h1")
    assert why.path_count == 10**39
    assert sum(path.product for path in why.paths) + why.remainder == approx(why.gradient)
    assert "about 10^39" in str(why)
    assert "<img" in why._repr_html_()
