"""The playground, driven through its controller and from a notebook's cells, with no browser."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from networks_for_tests import values
from playground_for_tests import Page, as_csv, flower_rows, parameters

import neurosim as ns
from neurosim.playground import timeline
from neurosim.playground.controller import MOST_BYTES
from neurosim.playground.setup import DATA_SETS, LONGEST_ADDRESS, MOST_POINTS, PAINTED, SPEEDS

FLOWERS = as_csv(flower_rows())
OVERFLOWING = "data=plane&rows=60&activation=linear"


def as_xlsx(rows):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(file)
    return file.getvalue()


def reproduced(live):
    scope = {}
    exec(live.code(), scope)
    return parameters(scope["playground_model"])


def test_the_code_gives_the_very_weights_through_changes_of_optimizer_and_rate():
    page = Page("rows=60&features=x1*x2&hidden=3,2&activation=tanh,relu")
    start = page.parameters
    page.train(2)
    page.train(1)
    page.set(optimizer="adam", rate=0.01, l2=0.001)
    page.train(2)
    page.set(rate=0.03, batch=7)
    page.train(2)
    page.check_code()
    assert (page.frame["epoch"], page.frame["code"].count(".train(")) == (7, 3)
    assert page.parameters != start
    page.do("rewind")
    assert page.parameters == start
    assert page.frame["oldCurve"][0] == list(range(8))
    page.check_code()


def test_the_code_is_exact_when_nearly_every_row_is_held_out():
    page = Page("rows=40&split=0.9&rate=3")
    page.train(20)
    page.check_code()


def test_the_code_follows_every_kind_of_edit():
    page = Page("rows=60&optimizer=adam&rate=0.03")
    for edit in ["set:x1:h1:0.25", "cut:x2:h1", "add:x1:o1:0.5", "freeze:h1:o1", "thaw:h1:o1"]:
        before = page.parameters
        page.edit(edit)
        assert page.parameters != before
        page.check_code()
        page.train(2)
        page.check_code()


def test_going_back_gives_that_epoch_and_keeps_the_old_curve(monkeypatch):
    monkeypatch.setattr(timeline, "MOST_KEPT", 4)
    page, seen = Page("rows=40&optimizer=adam&rate=0.03"), {}
    for epoch in range(1, 13):
        page.train(1)
        if epoch == 7:
            page.edit("cut:x1:h1")
        seen[epoch] = page.parameters
    for epoch in [3, 12, 7, 9, 5]:
        page.do("go", epoch=epoch)
        assert page.parameters == seen[epoch]
        page.check_code()
    page.set(rate=0.1)
    page.train(2)
    assert (page.frame["curve"][0][-1], page.frame["oldCurve"][0][-1]) == (7, 12)
    page.check_code()


def test_going_back_before_a_cut_takes_it_out_of_the_address():
    page = Page("rows=40")
    page.train(4)
    page.edit("cut:x1:h1")
    page.do("go", epoch=2)
    assert page.scene["address"] == "rows=40"
    page.edit("cut:x1:h1")
    page.do("rewind")
    assert page.scene["address"] == "rows=40&edits=cut:x1:h1"


def test_the_code_is_right_after_an_epoch_that_overflowed():
    page = Page(f"{OVERFLOWING}&optimizer=adam&rate=0.01")
    page.train(2)
    page.set(optimizer="sgd", rate=900_000, batch=1)
    assert page.train(1)["epoch"] == 2
    page.set(optimizer="adam", rate=0.01, batch=10)
    page.train(2)
    page.check_code()


@pytest.mark.parametrize("classes", [[0], [2], [0, 1], [0, 3], [0, 1, 2, 3]])
def test_painted_points_in_any_classes(classes):
    page, places = Page(f"data=painted&points=0,0,{classes[0]}"), np.random.default_rng(0)
    page.train(1)
    for number in classes * (24 // len(classes)):
        page.do("paint", points=[*places.uniform(-1, 1, 2).round(2), number])
    page.train(3)
    assert len(page.scene["board"]["points"]) == 25
    page.do("doctor")
    page.check_code()


@pytest.mark.parametrize("name", ["flowers.csv", "flowers.xlsx"])
def test_a_table_keeps_its_names_and_has_its_code(name):
    page = Page()
    page.drop(name, FLOWERS if name.endswith("csv") else as_xlsx(flower_rows()))
    assert page.scene["inputs"] == ["length", "width"]
    assert page.scene["board"]["key"] == ["iris", "lily", "rose"]
    assert page.train(20)["scores"]["held_accuracy"] > 90
    assert np.trace(page.set(view="confusion")["confusion"]) > 10
    page.check_code()
    page.set(target="width")
    page.train(2)
    assert page.scene["target"] == "width"
    page.check_code()


def test_a_saved_model_loads_and_reopens(tmp_path):
    page = Page("rows=60&features=x1^2&hidden=3,2&activation=relu,tanh&seed=5")
    page.edit("cut:x1:h1", "add:x2:o1:0.5", "freeze:bias:h2")
    scores, path = page.train(3)["scores"], tmp_path / "model.json"
    path.write_text(page.do("save")["download"], encoding="utf-8")
    assert parameters(ns.load(path)) == page.parameters
    other = Page("rows=60")
    assert other.drop(path.name, path.read_bytes())["scores"] == scores
    assert other.parameters == page.parameters
    other.train(1)
    other.check_code()


@pytest.mark.parametrize("target", ["kind", "width"])
def test_a_saved_table_model_loads_and_reopens(tmp_path, target):
    page, other, path = Page(), Page(), tmp_path / "model.json"
    page.drop("flowers.csv", FLOWERS)
    page.set(target=target, hidden=3)
    scores = page.train(5)["scores"]
    path.write_text(page.do("save")["download"], encoding="utf-8")
    assert parameters(ns.load(path).network) == page.parameters
    assert "Choose the data" in other.drop(path.name, path.read_bytes())["message"]
    other.drop("flowers.csv", FLOWERS)
    assert other.drop(path.name, path.read_bytes())["scores"] == scores
    assert other.parameters == page.parameters


@pytest.mark.parametrize("share", [0, 0.2, 0.25, 0.37])
def test_a_learned_model_opens_with_its_own_scores_or_not_at_all(tmp_path, share):
    (tmp_path / "flowers.csv").write_bytes(FLOWERS)
    model = ns.learn(
        tmp_path / "flowers.csv", hidden=3, epochs=5, validation=share, seed=4, quiet=True
    )
    saved, page = model.save(tmp_path / "model.json").read_bytes(), Page()
    page.drop("flowers.csv", FLOWERS)
    scores = page.drop("model.json", saved)["scores"]
    assert scores["loss"] == pytest.approx(model.metrics["train"]["loss"], rel=1e-9)
    page.drop("fewer.csv", as_csv(flower_rows()[:-6]))
    assert "other rows" in page.drop("model.json", saved)["message"]


def test_the_address_restores_the_whole_setup():
    page = Page()
    page.set(data="spiral, 3 classes", rows=60, features="x1^2,sin(pi*x2)", hidden="3,2", l1=1e-5)
    page.set(task="Is 1 + 1 & <b>é</b> = 100%? #1", goal="accuracy>=95,neurons<=6")
    page.edit("set:x1:h1:0.30000000000000004", "cut:x2:h2", "add:x1:o2:-1e-7", "freeze:bias:o1")
    other = Page("#" + page.scene["address"])
    assert other.scene == page.scene
    assert other.parameters == page.parameters


def trained_on_flowers():
    page = Page()
    page.drop("flowers.csv", FLOWERS)
    page.train(2)
    return page


def check_refusal(refused, words):
    page = trained_on_flowers()
    before = page.do("code", shown=True), page.scene["address"]
    message = refused(page)["message"]
    assert message.startswith("Sorry") and words in message and len(message) < 500
    after = page.do("code", shown=True), page.scene["address"]
    assert after == before
    page.do("rewind")
    assert page.train(2)["weights"] == before[0]["weights"]


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("colour=red", "colour"),
        ("data=spirol", "spiral"),
        ("rate=nan", "rate"),
        ("rate=1e999", "rate"),
        ("rows=" + "9" * 5000, "rows"),
        ("data=" + "z" * 5000, "data"),
        ("hidden=1000000", "width"),
        ("hidden=1,1,1,1,1,1,1", "layers"),
        ("activation=", "activation"),
        ("output=softmax", "softmax"),
        ("data=painted&points=0,0,0.5", "class"),
        ("edits=cut:x9:h1", "x9"),
        ("goal=__import__('os')", "goal"),
        ("task=" + "a" * LONGEST_ADDRESS, "limit"),
        ("data=your data&encoding=nonsense", "nonsense"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_address_is_refused_and_loses_nothing(address, words):
    check_refusal(lambda page: page.send("open", address=address), words)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("edit", {"edit": ""}, "edit"),
        ("edit", {"edit": "set:x1:h1:inf"}, "number"),
        ("edit", {"edit": "add:o1:h1:1"}, "backwards"),
        ("edit", {"edit": "cut:bias:h1"}, "bias"),
        ("set", {"values": {"goal": "accuracy=high"}}, "goal"),
        ("set", {"values": {"target": "height"}}, "height"),
        ("paint", {"points": [0, 0, 1] * MOST_POINTS}, "painted points"),
        ("go", {"epoch": None}, "epoch"),
        ("challenge", {"number": 12}, "challenge"),
    ],
)
def test_a_bad_command_is_refused_and_loses_nothing(name, options, words):
    check_refusal(lambda page: page.send(name, **options), words)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("empty.csv", b"", "empty.csv"),
        ("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(100), "photo.png"),
        ("broken.xlsx", b"PK\x03\x04 broken", "broken.xlsx"),
        ("large.csv", bytes(MOST_BYTES + 10), "size"),
        ("model.json", b"[1, 2", "this file"),
        ("model.json", b"[" * 100_000, "this file"),
    ],
    ids=lambda value: str(value)[:15],
)
def test_a_bad_file_is_refused_and_loses_nothing(name, content, words):
    check_refusal(lambda page: page.drop(name, content), words)


def test_a_refused_table_can_be_read_in_another_way():
    page, rows = trained_on_flowers(), [["größe", *flower_rows()[0][1:]], *flower_rows()[1:]]
    assert "Sorry" in page.drop("ebcdic.csv", as_csv(rows).decode().encode("cp500"))["message"]
    page.set(encoding="cp500")
    assert page.scene["inputs"] == ["größe", "width"]


def test_a_table_whose_last_column_cannot_be_learned_opens_on_another():
    header, *rows = flower_rows()
    named = [[*header, "name"], *([*row, f"plant {number}"] for number, row in enumerate(rows))]
    page = Page()
    assert page.drop("named.csv", as_csv(named))["scene"]["target"] == "kind"
    message = page.send("set", values={"target": "name"})["message"]
    assert "“Column to learn”" in message and "--" not in message


def test_half_an_emoji_in_a_task_does_no_harm():
    assert Page().set(task="Well done \ud83d")["scene"]["address"].startswith("task=Well")


@pytest.mark.parametrize("data", [*DATA_SETS, PAINTED])
def test_every_data_set_plays_at_every_speed(data):
    page = Page(f"data={data}&rows=24&hidden=2")
    page.do("play")
    for speed in SPEEDS:
        before = page.set(speed=speed)
        after = page.do("tick")
        assert after["isPlaying"]
        if speed in ("pulse", "row"):
            assert after["moment"] not in (None, before["moment"])
        else:
            assert after["epoch"] > before["epoch"]
    page.check_code()


@pytest.mark.parametrize("speed", ["pulse", "row"])
def test_slow_motion_ends_at_the_same_weights(speed):
    slow, quick = (Page(f"data=xor&hidden=&batch=3&speed={speed}") for _ in range(2))
    slow.do("play")
    assert any(slow.do("tick")["epoch"] for _ in range(100))
    assert slow.frame["weights"] == quick.train(1)["weights"]


def test_a_step_neuron_learns_by_the_perceptron_rule_and_stops():
    page = Page("data=and&hidden=")
    page.set(output="step")
    assert "no error" in page.train(100)["message"]
    assert all(is_right for _, is_right in page.frame["truth"])
    page.train(3)
    page.check_code()


def test_a_step_neuron_stays_while_points_are_painted():
    page = Page("data=painted&hidden=&output=step")
    assert page.do("paint", points=[0.2, 0.9, 1])["scene"]["output"] == "step"
    assert page.do("paint", points=[0.2, -0.9, 2])["scene"]["output"] == "softmax"


def test_a_hidden_step_neuron_stops_the_play_and_says_why():
    page = Page("activation=step")
    page.do("play")
    assert "slope is 0" in page.send("tick")["message"]
    assert not page.frame["isPlaying"]


@pytest.mark.parametrize("speed", SPEEDS)
def test_divergence_brings_the_doctor_and_leaves_the_page_working(speed):
    page = Page(f"{OVERFLOWING}&rate=10&speed={speed}")
    assert "the loss blew up" in page.train(200)["message"]
    for name in ["play", "tick", "tick", "step", "doctor", "save", "rewind"]:
        page.send(name)
    assert page.frame["epoch"] == 0


def test_divergence_in_the_first_epoch_brings_the_doctor():
    page = Page(f"{OVERFLOWING}&rate=900000&batch=1")
    assert "the loss blew up" in page.train(1)["message"]


def test_a_stall_brings_the_doctor_once():
    page = Page("data=xor&hidden=")
    assert "needs a nonlinear hidden layer" in page.train(400)["message"]
    assert page.train(100)["message"] == ""


def test_the_doctor_finds_nothing_wrong_with_a_network_that_has_learned():
    page = Page("data=blobs&rows=60")
    assert "not been trained" in page.do("doctor")["message"]
    page.train(30)
    assert "nothing is wrong" in page.do("doctor")["message"]


@pytest.mark.parametrize(
    ("X", "Y"),
    [
        (
            pd.DataFrame(ns.datasets.blobs(40, classes=3)[0] * 500),
            pd.Series(["cat", "dog", "eel"]).iloc[ns.datasets.blobs(40, classes=3)[1]],
        ),
        (np.arange(30), np.arange(30) * 1000.5),
        (ns.datasets.parity(5)[0], ns.datasets.parity(5)[0][:, 2:3]),
        (ns.datasets.blobs(40, classes=3)[0], np.eye(3)[ns.datasets.blobs(40, classes=3)[1]]),
        (ns.datasets.parity(5)[0], ns.datasets.parity(5)[0][:, :2]),
        (ns.datasets.plane(40)[0], ns.datasets.plane(40)[0] * 100),
    ],
)
def test_own_arrays_are_learned_and_have_their_code(X, Y):
    live = ns.playground(X, Y)
    live.step(60)
    losses = live.controller.frame()["curve"][1]
    assert losses[-1] < 0.5 * losses[0]
    assert reproduced(live) == parameters(live.model)


def test_the_code_neither_reads_nor_overwrites_a_notebooks_names():
    live = ns.playground(*ns.datasets.moons(30))
    live.step(2)
    scope = dict.fromkeys(["X", "Y", "model"], "mine")
    exec(live.code(), scope)
    assert [scope[name] for name in ("X", "Y", "model")] == ["mine"] * 3
    assert parameters(scope["playground_model"]) == parameters(live.model)


def test_it_goes_on_from_whatever_a_cell_does_to_the_model(capsys):
    live = ns.playground(data="moons", hidden=3, activation="relu", noise=0.1, seed=2)
    model = live.model
    for change in [
        lambda: model.disconnect("x1", "h1"),
        lambda: model.train(*ns.datasets.gate("xor"), 2, optimizer="adam", progress=False),
        model.reset,
        live.rewind,
    ]:
        live.step()
        change()
        live.step()
        assert reproduced(live) == parameters(model) == parameters(live.model)
    live.print_code()
    assert ".disconnect('x1', 'h1')" in capsys.readouterr().out


def test_the_opened_step_is_the_next_update():
    live = ns.playground(data="XOR gate")
    live.step(3)
    trace = live.open_step()
    live.step()
    assert list(trace.step.after.values()) == pytest.approx(values(live.model), abs=1e-12)


def test_a_new_playground_pauses_the_old_one():
    old = ns.playground()
    old.play()
    assert old.controller.is_playing
    ns.playground(hidden=[])
    assert not old.controller.is_playing
