"""The playground, driven through its widgets with no browser."""

import threading

import numpy as np
import pandas as pd
import pytest
from networks_for_tests import values

import neurosim as ns
from neurosim.playground.experiment import DATA_SETS


def reproduced(live, **scope):
    exec(live.code(), scope)
    return values(scope["model"])


def test_its_code_gives_its_very_weights_through_changes_of_rate():
    live = ns.playground()
    live.controls.features["x1*x2"].value = True
    live.controls.layers.value = 2
    start = values(live.model)
    live.step(2)
    live.controls.buttons["One epoch"].click()
    live.controls.of_training["learning_rate"].value = 0.01
    live.controls.of_training["optimizer"].value = "adam"
    live.step(2)
    assert len(live.experiment.loss) == 5
    assert live.code().count("model.train") == 2
    assert reproduced(live) == values(live.model) != start
    live.controls.buttons["Rewind"].click()
    assert values(live.model) == start == reproduced(live)


def test_every_data_set_on_the_menu_plays():
    live = ns.playground(hidden=[])
    live.controls.features["x2^2"].value = True
    for name in DATA_SETS:
        live.controls.data.value = name
        picture = live.controls.picture.value
        live.step()
        assert live.controls.picture.value != picture
        assert reproduced(live) == values(live.model)


@pytest.mark.parametrize(
    ("X", "Y"),
    [
        (
            pd.DataFrame(ns.datasets.blobs(40, classes=3)[0] * 500),
            pd.Series(["cat", "dog", "eel"]).iloc[ns.datasets.blobs(40, classes=3)[1]],
        ),
        (np.arange(30), np.arange(30) * 1000.5),
        (ns.datasets.parity(5)[0], ns.datasets.parity(5)[0][:, 2:3]),
    ],
)
def test_own_data(X, Y):
    live = ns.playground(X, Y)
    live.controls.of_training["optimizer"].value = "adam"
    live.step(60)
    assert live.experiment.loss[-1] < 0.5 * live.experiment.loss[0]
    assert reproduced(live, X=X, Y=Y) == values(live.model)


def test_the_opened_step_is_the_next_update():
    live = ns.playground(data="XOR gate")
    live.step(3)
    trace = live.open_step()
    live.step()
    assert list(trace.step.after.values()) == pytest.approx(values(live.model), abs=1e-12)


def test_it_plays_in_the_background_until_paused():
    live, moved = ns.playground(), threading.Event()
    live.controls.picture.observe(lambda _: len(live.experiment.loss) > 4 and moved.set(), "value")
    live.controls.buttons["Play"].click()
    assert moved.wait(60)
    live.controls.buttons["Play"].click()
    assert reproduced(live) == values(live.model)


def test_it_plays_on_after_surgery_and_its_code_says_so():
    live = ns.playground(hidden=3)
    live.step()
    assert "by hand" not in live.code()
    live.model.disconnect("x1", "h1")
    live.step()
    assert (len(live.experiment.loss), "by hand" in live.code()) == (2, True)
