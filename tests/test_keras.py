"""The Keras spelling, against runs recorded from Keras itself by benchmarks/keras_reference.py."""

import json
from pathlib import Path

import numpy as np
import pytest
from networks_for_tests import XOR
from pytest import approx

import neurosim as ns
from neurosim.keras.layers import Dense, Input
from neurosim.keras.models import Sequential
from neurosim.keras.optimizers import SGD, Adam

RUNS = json.loads((Path(__file__).parent / "fixtures" / "keras_runs.json").read_text())


@pytest.mark.filterwarnings("ignore::neurosim.errors.NeurosimWarning")
@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run['layers']}")
def test_the_same_numbers_as_keras(run):
    model = Sequential(
        [Input((len(run["rows"][0][0]),)), *(Dense(*layer) for layer in run["layers"])]
    )
    model.compile(**run["compile"])
    model.set_weights(run["start"])
    assert [weights.tolist() for weights in model.get_weights()] == run["start"]
    for expected in run["histories"]:
        history = model.fit(*run["rows"], **run["fit"]).history
        assert history == {name: approx(curve, abs=1e-4) for name, curve in expected.items()}
    assert model.predict(run["rows"][0]) == approx(np.array(run["predictions"]), abs=1e-4)


def classic(output, optimizer, seed, units=5):
    model = Sequential(seed=seed)
    model.add(Dense(units, input_dim=2, activation="tanh"))
    model.add(Dense(1, activation=output))
    model.compile(loss="binary_crossentropy", optimizer=optimizer, metrics=["accuracy"])
    model.fit(*XOR, shuffle=True, epochs=200, batch_size=4)
    return model


def test_the_classic_script_runs_and_is_warned(capsys, tmp_path):
    with pytest.warns(ns.NeurosimWarning, match=r"sigmoid.*Adam\(learning_rate=0.05\)"):
        model = classic("tanh", "adam", 0)
    assert "Epoch 200/200 - accuracy: " in capsys.readouterr().out
    loaded = ns.load(model.network.save(tmp_path / "model.json"))
    assert loaded.evaluate(*XOR)["loss"] == model.evaluate(*XOR)[0]


@pytest.mark.parametrize("seed", range(5))
def test_the_warnings_fix_learns(seed):
    assert classic("sigmoid", Adam(learning_rate=0.05), seed, units=8).evaluate(*XOR)[1] == 1


def test_the_input_width_can_come_from_the_rows_and_relu_starts_as_glorot():
    model = Sequential([Dense(300, "relu"), Dense(1)], seed=0)
    model.compile(SGD(momentum=0.5), "mse")
    model.predict(XOR[0])
    assert model.count_params() == 1201
    assert 0.13 < abs(model.get_weights()[0]).max() <= (6 / 302) ** 0.5
    assert list(model.fit(*XOR, verbose=0).history) == ["loss"]


def test_compiling_again_starts_the_optimizer_afresh():
    model = classic("sigmoid", "adam", 0)
    before = model.get_weights()[-1]
    model.compile("adam", "binary_crossentropy")
    model.fit(*XOR, verbose=0)
    assert abs(model.get_weights()[-1] - before) == approx(
        0.001, rel=0.02
    )  # Adam's first step is η.


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda model: model.fit(*XOR, nb_epoch=5), "now epochs=5"),
        (lambda model: model.fit(*XOR, sample_weight=np.ones(4)), "sample_weight"),
        (lambda model: model.compile("nadam", "mse"), "nadam"),
        (lambda model: model.compile(loss="mse", metrics=["auc"]), "auc"),
        (lambda model: model.set_weights([np.ones((5, 2))]), "shapes"),
        (lambda model: model.add(Dense(5, input_dim=2)), "run again"),
        (lambda _: Dense(1, kernel_regularizer="l2"), "kernel_regularizer"),
        (lambda _: Dense(1, "leaky_relu"), "leaky_relu"),
        (lambda _: SGD(nesterov=True), "nesterov"),
        (lambda _: ns.keras.layers.Dropout, "Dropout"),
        (lambda _: Sequential([Dense(1)]).fit(*XOR), "compile"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(action, message):
    with pytest.raises(ns.NeurosimError, match=message):
        action(classic("sigmoid", "adam", 0))
