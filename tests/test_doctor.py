"""Each fault has a broken run, and a cure that follows the remedy's own words."""

import itertools
import re
import tracemalloc

import numpy as np
import pytest
from networks_for_tests import XOR
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict

from neurosim import Activation, NetworkModel, NeuralLayer, datasets
from neurosim.building.examples import Examples
from neurosim.doctor.yardstick import Yardstick
from neurosim.scoring.task import Task
from neurosim.training.engines import MatrixEngine

pytestmark = pytest.mark.filterwarnings("ignore::neurosim.errors.NeurosimWarning")
CIRCLE, MOONS, PLANE = datasets.circle(), datasets.moons(), datasets.plane()
LARGE = CIRCLE[0] * 1000 + 3000, CIRCLE[1]
NOISY = {"optimizer": "adam", "learning_rate": 0.01, "validation": datasets.moons(200, 0.4, 1)}


def network(*sizes, **options):
    return NetworkModel(sizes, **{"seed": 0, **options})


def keywords(remedy):
    """The settings that a remedy names."""
    return {name: eval(value) for name, value in re.findall(r"(\w+)=('\w+'|[\d.]*\d)", remedy)}


def again(model):
    model.reset()
    return model


def standardised(remedy):
    scope = {"X": LARGE[0]}
    exec(re.search(r"X = [^,]*", remedy)[0], scope)
    return scope["X"], LARGE[1]


CASES = {
    "unscaled": (
        lambda: (network(2, 8, 1), LARGE, {"epochs": 300}),
        lambda model, remedy: again(model).train(*standardised(remedy), 300),
    ),
    "diverged": (
        lambda: (network(2, 8, 1, output="linear"), PLANE, {"learning_rate": 10}),
        lambda model, remedy: again(model).train(*PLANE, **keywords(remedy)),
    ),
    "twins": (
        lambda: (network(2, NeuralLayer(5, 0.1), NeuralLayer(1, 0.1)), XOR, {}),
        lambda model, remedy: network(2, 5, 1).train(*XOR),
    ),
    "linear": (
        lambda: (network(2, 4, 1, activation="linear"), CIRCLE, {"epochs": 300}),
        lambda model, remedy: eval(
            re.search(r"NetworkModel\(.*\)", remedy)[0][:-1] + ", seed=0)"
        ).train(*CIRCLE, 300),
    ),
    "dead": (
        lambda: (
            network(2, NeuralLayer(6, activation="relu", bias=-5), 1),
            CIRCLE,
            {"epochs": 300},
        ),
        lambda model, remedy: network(2, 6, 1, **keywords(remedy)).train(*CIRCLE, 300),
    ),
    "saturated": (
        lambda: (network(2, 6, 1, init=(5, 10)), CIRCLE, {"epochs": 300}),
        lambda model, remedy: network(2, 6, 1).train(*CIRCLE, 300),
    ),
    "vanishing": (
        lambda: (network(2, *[4] * 6, 1, activation="sigmoid"), MOONS, {"epochs": 500}),
        lambda model, remedy: network(2, 4, 4, 1, **keywords(remedy)).train(*MOONS, 500),
    ),
    "overfitting": (
        lambda: (network(2, 32, 32, 1), datasets.moons(60, 0.4, 4), NOISY),
        lambda model, remedy: again(model).train(
            *datasets.moons(60, 0.4, 4), **NOISY, **keywords(remedy)
        ),
    ),
    "stalled": (
        lambda: (network(2, 2, 1, seed=7), XOR, {}),
        lambda model, remedy: network(2, 8, 1, seed=7).train(*XOR, **keywords(remedy)),
    ),
    "unfinished": (
        lambda: (network(2, 5, 1), XOR, {"epochs": 50}),
        lambda model, remedy: model.train(*XOR, **keywords(remedy)),
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_the_fault_is_named_first_and_its_remedy_cures_it(kind):
    broken, cure = CASES[kind]
    model, rows, options = broken()
    history = model.train(*rows, **options, progress=False)
    weights, (finding, *others) = model.weights, history.diagnose()
    assert finding.kind == kind
    assert not {"stalled", "unfinished"} & {other.kind for other in others}
    assert ("Not learned" in str(history)) == (kind != "overfitting")
    assert model.weights == weights
    cured = cure(model, finding.remedy)
    assert cured.diagnose() == []
    if kind == "overfitting":
        assert cured.validation_loss[cured.kept_epoch - 1] < history.validation_loss[-1] / 2
    else:
        assert cured.accuracy[-1] > 0.95 if cured.accuracy else cured.loss[-1] < 0.005


def test_findings_name_their_neurons():
    model, rows, options = CASES["unscaled"][0]()
    findings = model.train(*rows, **options).diagnose()
    assert [(finding.kind, finding.neurons[:2]) for finding in findings] == [
        ("unscaled", ["x1", "x2"]),
        ("saturated", ["h1", "h2"]),
    ]


def test_a_line_that_is_merely_unfinished_is_not_called_linear():
    (finding,) = network(2, 1).train(*datasets.gate("and"), 20).diagnose()
    assert finding.kind == "unfinished"


@pytest.mark.parametrize(
    ("rows", "activation"),
    list(
        itertools.product(
            [CIRCLE, MOONS, datasets.quadrants(), datasets.blobs(noise=0.8)], ["tanh", "relu"]
        )
    ),
)
def test_healthy_runs_are_quiet_even_with_noise_or_a_dead_relu(rows, activation):
    model = network(2, 10, 1, activation=activation)
    model["h1"].bias = -9
    history = model.train(*rows, 100, 0.02, optimizer="adam", validation=0.2)
    assert (history.diagnose(), history.verdict()) == ([], None)


def test_noise_stopped_by_patience_is_not_told_to_go_on():
    X, Y = datasets.plane(150, seed=1)[0], datasets.moons(150)[1]
    (finding,) = (
        network(2, 16, 1).train(X, Y, optimizer="adam", validation=0.3, patience=20).diagnose()
    )
    assert (finding.kind, "better inputs" in finding.remedy) == ("stalled", True)


def test_a_run_that_diverged_at_once_can_still_be_shown():
    history = network(1, 1, output="linear").train([[1e200]], [1])
    assert history.loss == []
    assert [finding.kind for finding in history.diagnose()] == ["unscaled", "diverged"]
    assert "overflowed" in str(history)
    assert history.plot().get_ylabel() == "loss"
    history.table()


@pytest.mark.parametrize(
    ("model", "rows", "options", "kind", "words"),
    [
        (
            network(2, NeuralLayer(1, bias=None), output="step"),
            datasets.gate("and"),
            {},
            "stalled",
            "bias=None",
        ),
        (network(2, 8, 1), CIRCLE, {"l2": 1}, "stalled", "no penalty"),
        (network(2, 8, 1), (CIRCLE[0] * [1, 1e-4], CIRCLE[1]), {}, "unscaled", "Standardise"),
        (network(2, 1, loss="half_sse"), XOR, {"target_loss": 0.13}, "linear", "hidden layer"),
    ],
)
def test_the_remedy_names_the_setting_at_fault(model, rows, options, kind, words):
    (finding,) = model.train(*rows, epochs=200, **options).diagnose()
    assert (finding.kind, words in finding.remedy) == (kind, True)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "activation", ["linear", Activation("cube", lambda z: z**3, lambda z: 3 * z**2)]
)
@pytest.mark.parametrize("scale", [3, 1e80])
def test_a_run_that_overflows_can_be_examined_and_drawn(activation, scale):
    history = network(2, 3, 1, activation=activation, output="linear").train(
        XOR[0] * scale, XOR[1], 200, 5
    )
    assert "diverged" in [finding.kind for finding in history.diagnose()]
    assert "Not learned" in str(history)
    for plot in (history.plot, history.plot_gradients):
        plot().figure.canvas.draw()
    assert history.animate(frames=3).epochs[-1] == history.epochs


def test_showing_a_run_trains_nothing_and_the_doctor_does_little(monkeypatch):
    chance, learned = np.random.default_rng(0), []
    X, Y = chance.normal(size=(100, 10_000)), chance.normal(size=100)
    history = NetworkModel([10_000, 2, 1], output="linear", seed=0).train(X, Y, 20, 1e-5)
    learn = MatrixEngine.learn
    monkeypatch.setattr(
        MatrixEngine, "learn", lambda self, batches: learned.extend(batches) or learn(self, batches)
    )
    tracemalloc.start()
    assert "Not learned" in str(history)
    assert learned == []
    assert history.diagnose()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0 < len(learned) <= 3 * 20 * 4
    assert peak < 100e6  # A system of inputs × inputs would take 800 MB.


@pytest.mark.parametrize("width", [5, 80])
def test_the_straight_line_is_ridge_regression_with_each_row_left_out(width):
    chance = np.random.default_rng(0)
    X, Y = chance.normal(size=(40, width)), chance.normal(size=(40, 1))
    yardstick = Yardstick(Examples(X, Y), Task("regression"))
    rows = np.column_stack([yardstick.standard_rows, np.ones(40)])
    expected = cross_val_predict(Ridge(fit_intercept=False), rows, Y, cv=40).ravel()
    found = yardstick._straight_line_guesses(rows[:, :-1] @ rows[:, :-1].T)
    assert found.ravel() == pytest.approx(expected)
