"""Named columns are matched by name everywhere, or refused."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import neurosim as ns
from neurosim.cli import main
from neurosim.keras import Dense, Sequential

FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=["height", "mass"])
FRAME = FRAME.assign(tall=FRAME.height > 0, heavy=FRAME.mass > 0).astype(float)
X, Y = FRAME[["height", "mass"]], FRAME[["tall", "heavy"]]


def by_train():
    model = ns.NetworkModel([2, 2], seed=0)
    model.train(X, Y, 100, 1.0, validation=(X.iloc[:, ::-1], Y.iloc[:, ::-1]))
    assert model.history.validation_loss[-1] == pytest.approx(model.evaluate(X, Y)["loss"])
    return model


def by_step():
    model = ns.NetworkModel([2, 2], seed=0)
    model.step(X.iloc[0], Y.iloc[0])
    model.step(X.iloc[:, ::-1], Y.iloc[:, ::-1], 50)
    return model


def by_keras():
    model = Sequential([Dense(2, "sigmoid")], seed=0)
    model.compile(ns.keras.optimizers.SGD(1.0), "binary_crossentropy")
    model.fit(X, Y, epochs=100, verbose=0, validation_split=0.1)
    return model.network


@pytest.fixture(params=[by_train, by_step, by_keras])
def model(request, tmp_path):
    return ns.load(request.param().save(tmp_path / "model.json"))


def evaluated(table, folder):
    table.to_csv(folder / "rows.csv", index=False)
    files = [str(folder / name) for name in ("model.json", "rows.csv")]
    return CliRunner().invoke(main, ["evaluate", *files, "--json"])


def test_order_and_letter_case_do_not_matter(model, tmp_path):
    right, turned = model.evaluate(X.to_numpy(), Y.to_numpy()), FRAME.iloc[:, ::-1]
    turned = turned.rename(columns={"height": "Height", "heavy": "HEAVY"})
    assert right["accuracy"] > 0.75
    assert model.evaluate(turned.iloc[:, 2:], turned.iloc[:, :2]) == right
    assert model.evaluate(turned, turned) == right
    assert model.fire(turned.iloc[3]) == model.fire(X.to_numpy()[3])
    assert model.evaluate(pd.DataFrame(X.to_numpy()), pd.DataFrame(Y.to_numpy())) == right
    assert json.loads(evaluated(turned, tmp_path).stdout)["loss"] == pytest.approx(right["loss"])


@pytest.mark.parametrize("column", ["mass", "heavy"])
def test_a_column_that_is_missing_is_named(model, column, tmp_path):
    other, before = FRAME.rename(columns={column: "other"}), model.weights
    for action in (model.evaluate, model.train, model.step, model.gradients):
        with pytest.raises(ns.NeurosimError, match=f"lacks '{column}'"):
            action(other.iloc[:, :2], other.iloc[:, 2:])
    assert model.weights == before
    assert f"lacks '{column}'" in evaluated(other, tmp_path).stderr


def test_names_that_differ_only_in_case_are_kept_apart():
    frame, model = X.set_axis(["a", "A"], axis=1), ns.NetworkModel([2, 2], seed=0)
    model.train(frame, Y, 5)
    assert model.predict(frame[["A", "a"]]).tolist() == model.predict(frame).tolist()
    with pytest.raises(ns.NeurosimError, match="lacks 'A'"):
        model.predict(frame.set_axis(["a", "b"], axis=1))


def test_reset_forgets_the_names_that_training_gave():
    model = by_train()
    model.reset()
    model.train(X.set_axis(["a", "b"], axis=1), Y, 1)
    assert model.column_names == ["a", "b"]


def test_rows_and_single_columns_go_by_name_too(tmp_path):
    model, turned = ns.NetworkModel([2, 1], seed=0), X.iloc[:, ::-1]
    with pytest.raises(ns.NeurosimError, match="validation"):
        model.train(turned, Y.tall, validation=20)
    model.train(X, Y.tall, 20)
    assert model.column_names == ["height", "mass"]
    assert (
        model.predict([row for _, row in turned.iterrows()]).tolist() == model.predict(X).tolist()
    )
    with pytest.raises(ns.NeurosimError, match="lacks 'tall'"):
        model.evaluate(X, Y.heavy)
    model.save(tmp_path / "model.json")
    assert "lacks 'tall'" in evaluated(FRAME.drop(columns="tall"), tmp_path).stderr


def test_any_label_is_a_name():
    frame, targets = X.set_axis(["x2", "x1"], axis=1), pd.get_dummies(X.height > 0)
    model = ns.NetworkModel([2, 2], output="softmax", seed=0)
    model.train(frame, targets, 50)
    right = model.evaluate(X.to_numpy(), Y.tall.to_numpy())
    assert model.evaluate(frame, targets.iloc[:, ::-1]) == model.evaluate(frame, Y.tall) == right
