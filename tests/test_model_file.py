"""A saved or exported network is the same network, and a bad file is refused."""

import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from tables_for_tests import HEADER, birds

import neurosim as ns
from neurosim.building.records import record_of
from neurosim.maths.activations import ACTIVATIONS

FIXTURES = Path(__file__).parent / "fixtures"
ROWS = np.random.default_rng(0).normal(0, 2, (20, 3))


def rewired(activation="tanh", output="sigmoid"):
    """A network with a skip, a cut, a frozen weight, a frozen bias and a layer without biases."""
    layers = [3, 11, ns.NeuralLayer(2, name="naïve", bias=None), 2]
    model = ns.NetworkModel(layers, activation, output, seed=1, init=(-1, 1))
    model.connect("x2", "o1")
    model.connect("h3", "o2")
    model.disconnect("x1", "h1")
    model["x3", "h2"].learnable = model["h4"].learn_bias = False
    return model


def run_onnx(path, rows):
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    outputs = session.run(["output"], {"input": np.asarray(rows, dtype=np.float32)})[0]
    return outputs, session.get_modelmeta().custom_metadata_map


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_every_activation_is_saved_and_exported_with_its_wiring(name, tmp_path):
    model = rewired("tanh" if name == "softmax" else name, name)
    loaded = ns.load(model.save(tmp_path / "model.json"))
    assert record_of(loaded).layers == record_of(model).layers
    assert (loaded.loss.name, loaded.seed) == (model.loss.name, 1)
    exported, _ = run_onnx(loaded.export(tmp_path / "model.onnx"), ROWS)
    np.testing.assert_allclose(exported, [model.fire(row) for row in ROWS], rtol=1e-4, atol=1e-5)


def test_an_exported_threshold_fires_as_on_paper(tmp_path):
    model = ns.NetworkModel([2, ns.NeuralLayer(1, threshold=0.8)])
    model.weights = [[[0.7, 0.1]]]
    assert run_onnx(model.export(tmp_path / "a.onnx"), [[1, 1], [1, 0]])[0].tolist() == [[1], [0]]


def test_another_process_predicts_bit_for_bit(tmp_path):
    model = rewired()
    model.train(ROWS, ROWS[:, :2] > 0, epochs=5)
    path = model.save(tmp_path / "model.json")
    # An editor that sorts the keys puts h10 before h2.
    path.write_text(json.dumps(json.loads(path.read_bytes()), sort_keys=True))
    code = f"import neurosim; print(neurosim.load({str(path)!r}).predict({ROWS.tolist()}).tolist())"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert json.loads(printed) == model.predict(ROWS).tolist()


class Doubling(ns.Neuron):
    def fire(self):
        super().fire()
        self.output_pulse.value *= 2


def test_own_code_is_never_saved_as_something_else(tmp_path):
    impostor = ns.Activation("tanh", math.sin, math.cos)
    for layer, own in [({"activation": impostor}, impostor), ({"neuron": Doubling}, Doubling)]:
        model = ns.NetworkModel([3, ns.NeuralLayer(2, **layer), 1], seed=0)
        path = model.save(tmp_path / "own.json")
        with pytest.raises(ns.NeurosimError, match=r"^this model uses your own .* own=\["):
            ns.load(path)
        assert ns.load(path, own=[own]).predict(ROWS).tolist() == model.predict(ROWS).tolist()
        with pytest.raises(ns.NeurosimError, match="your own Python code"):
            model.export(tmp_path / "own.onnx")


@pytest.mark.parametrize("target", ["kind", "weight"])
def test_a_table_model_is_saved_whole_and_exported_with_its_encoding(target, tmp_path):
    rows = [dict(zip(HEADER, row, strict=True)) for row in birds(40)]
    model = ns.learn(rows, target, hidden=4, epochs=20, seed=0, quiet=True)
    loaded = ns.load(model.save(tmp_path / "model.json"))
    assert loaded.predict_table(rows) == model.predict_table(rows)
    assert (loaded.metrics, str(loaded)) == (model.metrics, str(model))

    # Follow the metadata alone, as a program without neurosim would.
    path = loaded.export(tmp_path / "model.onnx")
    metadata = {
        key: json.loads(text) for key, text in run_onnx(path, model.encode(rows))[1].items()
    }

    def encoded(cell, coding):
        if coding["kind"] == "numbers":
            return [(cell - coding["mean"]) / coding["scale"]]
        return [cell == label for label in coding["labels"]]

    given = [np.hstack([encoded(row[c["name"]], c) for c in metadata["inputs"]]) for row in rows]
    outputs, (coding,) = run_onnx(path, given)[0], metadata["targets"]
    if target == "kind":
        assert [coding["labels"][best] for best in outputs.argmax(1)] == model.predict(rows)
    else:
        answers = outputs[:, 0] * coding["scale"] + coding["mean"]
        np.testing.assert_allclose(answers, model.predict(rows), rtol=1e-4)


def test_version_1_files_still_open():
    """The answers are worked by hand from the files' weights."""
    network = ns.load(FIXTURES / "network_version_1.json")
    assert network.fire([2, 1]) == [0.5 * (2 - 1 + 0.25) + 0 + 3 * 2]
    assert record_of(network).frozen == {("x1", "o1"), ("bias", "h2")}
    table = ns.load(FIXTURES / "table_version_1.json")
    rows = [{"size": 14, "colour": "red"}, {"size": 8, "colour": "blue"}]
    assert table.predict(rows) == ["jay", "wren"]
    assert table.predict_table(rows)[1][-1] == pytest.approx(1 / (1 + math.exp(2 * 2 - 1)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a neurosim model"),
        (b"\x80\x04K\x01.", "not a neurosim model"),
        (b'{"layers": []}', "not a neurosim model"),
        (b"[" * 100_000, "not a neurosim model"),
        (b'{"format": "neurosim model", "vers', "damaged"),
        (b'{"format": "neurosim model", "version": 3}', "newer neurosim"),
    ],
    ids=range(6),
)
def test_foreign_and_newer_files_are_refused(content, message, tmp_path):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(ns.NeurosimError, match=message):
        ns.load(tmp_path / "model.json")


def damaged(value):
    """Yield the value with each of its parts in turn removed, or replaced by nonsense."""
    yield from (None, "nonsense", float("nan"), [], {}, [[1]], 10**400)
    if isinstance(value, dict):
        for key, item in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: part} for part in damaged(item))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield value[:index] + value[index + 1 :]
            yield from ([*value[:index], part, *value[index + 1 :]] for part in damaged(item))


@pytest.mark.parametrize("name", ["network", "table"])
def test_any_damage_is_refused_or_harmless(name, tmp_path):
    path, outcomes = tmp_path / "model.json", []
    for content in damaged(json.loads((FIXTURES / f"{name}_version_1.json").read_bytes())):
        path.write_text(json.dumps(content))
        try:
            model = ns.load(path)
            is_table = isinstance(model, ns.TableModel)
            rows = model.encode({"size": 1, "colour": "red"}) if is_table else [1, 1]
            assert np.isfinite(getattr(model, "network", model).predict(rows)).all()
            model.save(tmp_path / "again.json")
            outcomes.append("opened")
        except ns.NeurosimError:
            outcomes.append("refused")
    assert outcomes.count("refused") > 3 * outcomes.count("opened")
