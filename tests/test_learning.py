"""learn() picks the task, fits on training rows alone, and answers in the user's terms."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, metrics
from tables_for_tests import HEADER, birds, write_csv

import neurosim as ns
from neurosim.training.validation import split_rows

FRAME = pd.DataFrame(birds(), columns=HEADER)


def learn(source, target=None, **options):
    return ns.learn(source, target, **{"seed": 0, "quiet": True, "hidden": 8, **options})


@pytest.fixture(scope="module")
def classifier():
    return learn(FRAME, "kind", epochs=150)


def test_classes_are_learned_and_answered_as_labels(classifier):
    assert (classifier.task, classifier.classes) == ("classify", ["crow", "jay", "wren"])
    assert classifier.features == ["size", "colour", "weight"]
    assert classifier.ignored == {"id": "an id"}
    new = pd.DataFrame(birds(30, seed=1), columns=HEADER)
    assert classifier.predict(new[["weight", "colour", "size"]]) == new["kind"].tolist()


def test_every_form_of_a_file_gives_the_same_model(tmp_path):
    rows = birds(40)
    expected = learn(write_csv(tmp_path / "clean.csv", [HEADER, *rows]), epochs=3).network.weights
    commas = [[str(cell).replace(".", ",") for cell in row] for row in rows]
    shouted = [[f" {str(cell).upper()} " for cell in row] for row in [HEADER, *rows[:9]]]
    FRAME[:40].to_excel(tmp_path / "book.xlsx", index=False)
    FRAME[:40].to_csv(tmp_path / "indexed.csv")
    for source in [
        write_csv(tmp_path / "german.csv", [["Vögel"], [], HEADER, *commas], delimiter=";"),
        write_csv(tmp_path / "quoted.csv", [HEADER, *commas]),
        write_csv(tmp_path / "bare.txt", rows, delimiter=" "),
        write_csv(tmp_path / "case.csv", shouted + rows[9:]),
        tmp_path / "book.xlsx",
        tmp_path / "indexed.csv",
        FRAME[:40],
    ]:
        assert learn(source, epochs=3).network.weights == expected, source


def test_amounts_are_answered_and_scored_in_their_own_units():
    model = learn(FRAME, "weight", epochs=200)
    held = FRAME.iloc[split_rows(120, 0.2, 0)[1]]
    truth, answers, scores = held["weight"], model.predict(held), model.metrics["validation"]
    assert scores["mse"] == pytest.approx(metrics.mean_squared_error(truth, answers))
    assert scores["r2"] == pytest.approx(metrics.r2_score(truth, answers))
    assert scores["r2"] > 0.95
    guess = [FRAME["weight"].drop(held.index).mean()] * len(held)
    guessing = model.results.scores["guessing"]
    assert guessing["RMS error of weight"] == pytest.approx(
        metrics.root_mean_squared_error(truth, guess)
    )


def test_validation_rows_choose_nothing():
    held = split_rows(120, 0.2, 0)[1]
    altered = FRAME.copy()
    altered.loc[held, ["size", "weight"]] = np.linspace(-9e3, 9e3, 48).reshape(24, 2)
    altered.loc[held, "colour"] = "green"
    first, second = (learn(frame, "weight", patience=3) for frame in (FRAME, altered))
    assert first.history.stop_reason == "patience"
    assert (first.schema, first.network.weights) == (second.schema, second.network.weights)
    assert first.metrics["validation"] != second.metrics["validation"]


@pytest.mark.parametrize(
    ("targets", "options", "task", "classes"),
    [
        ({"y": [2, 4] * 6}, {}, "classify", [2, 4]),
        ({"y": [*range(6)] * 2}, {}, "classify", list(range(6))),
        ({"y": [*range(10), 0, 1]}, {}, "regress", None),
        ({"y": ["2D", "3D"] * 6}, {}, "classify", ["2D", "3D"]),
        ({"y": ["01", "02"] * 6}, {}, "classify", ["01", "02"]),
        ({"y": pd.Categorical(range(12))}, {}, "classify", list(range(12))),
        ({"y": [*range(11), 0]}, {}, "regress", None),
        ({"y": [0.5, 1.5] * 6}, {}, "regress", None),
        ({"y": [0.5, 1.5] * 6}, {"task": "classify"}, "classify", [0.5, 1.5]),
        ({"y": [1, 2, 3] * 4}, {"task": "regress"}, "regress", None),
        ({"y": [True, False] * 6}, {}, "classify", [False, True]),
        ({"a": [1, 0] * 6, "b": [0, 1] * 6}, {}, "classify", ["a", "b"]),
        ({"a": [1, 0] * 6, "b": [0, 1, 1] * 4}, {}, "multilabel", ["a", "b"]),
        ({"a": ["y", "n"] * 6, "b": ["p", "q", "r"] * 4}, {}, "multilabel", ["a", "b"]),
        ({"a": [1, 0] * 6, "b": np.linspace(0, 1, 12)}, {}, "regress", None),
    ],
)
def test_the_task_is_inferred(targets, options, task, classes):
    model = learn({"x": np.arange(12) / 7, **targets}, list(targets), epochs=1, **options)
    assert (model.task, model.classes) == (task, classes)


def test_one_hot_targets_are_answered_by_name():
    rows = [{"x": x, "a": int(x == 0), "b": int(x == 1), "c": int(x == 2)} for x in range(3)]
    assert learn(rows, outputs=3, epochs=300).predict(rows) == ["a", "b", "c"]


def test_several_targets_are_answered_together():
    rows = [[a, b, a ^ b, a & b] for a, b in itertools.product([0, 1], repeat=2)]
    model = learn(rows, outputs=2, hidden=None)
    assert model.predict([row[:2] for row in rows]) == [row[2:] for row in rows]


def test_a_truth_table_trains_on_every_row_and_says_so(capsys):
    rows = [[*bits, sum(bits) % 2] for bits in itertools.product([0, 1], repeat=5)]
    model = ns.learn(rows, seed=0)
    assert (model.metrics["train"]["accuracy"], model.metrics["validation"]) == (1.0, None)
    printed = capsys.readouterr()
    assert "Nothing was held out" in printed.out
    assert "the last column" in printed.err


def test_rows_without_a_target_are_counted():
    frame = FRAME.assign(kind=[None] * 5 + FRAME["kind"].tolist()[5:])
    model = learn(frame, "kind", epochs=1)
    assert sum(model.results.rows.values()) == 115
    assert "Left out 5 rows with no target." in model.notes


def test_gaps_and_new_labels_are_filled_and_reported(classifier, capsys):
    rows = [{"size": None, "colour": "GREEN", "weight": 3000}, {"size": 9, "colour": "RED"}]
    encoded, (size, colour, _) = classifier.encode(rows), classifier.schema.inputs
    assert encoded[0, :3].tolist() == [(size.fill - size.mean) / size.scale, *colour.fill]
    assert encoded[1, 1:3].tolist() == [0, 1]
    said = capsys.readouterr().err
    assert "size: filled 1 gap" in said
    assert "not seen in training ('GREEN')" in said


def test_a_file_without_a_header_is_matched_by_position(classifier, tmp_path):
    rows = birds(6, seed=2)
    for columns in (slice(0, 5), slice(0, 4), slice(1, 4)):
        path = write_csv(tmp_path / "new.csv", [row[columns] for row in rows])
        assert classifier.predict(path) == [row[4] for row in rows]


def test_a_lone_column_of_decimal_commas_is_one_column(tmp_path):
    model = learn({"x": [0.5, 1.5, 2.5], "y": [1.1, 2.2, 3.3]}, epochs=1)
    (tmp_path / "new.csv").write_text("X\n1,5\n2,5\n")
    assert model.predict(tmp_path / "new.csv") == model.predict({"x": [1.5, 2.5]})


def test_a_real_table_is_learned_on_defaults():
    wine = datasets.load_wine(as_frame=True).frame
    assert ns.learn(wine, seed=0, quiet=True).metrics["validation"]["accuracy"] > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "knd"}, "Did you mean 'kind'"),
        ({"target": 0}, "Count them from 1"),
        ({"target": "kind", "outputs": 1}, "Give one"),
        ({"outputs": 5}, "1 to 4"),
        ({"task": "regress"}, "holds labels"),
        ({"target": ["weight", "kind"]}, "holds labels"),
        ({"ignore": ["size", "colour", "weight"]}, "no column is left"),
        ({"validation": 1}, "below 1"),
        ({"optimizer": "adam", "momentum": 0.5}, "Leave one"),
        ({"hidden": [8, 0]}, "hidden layer"),
        ({"epoch": 5}, "Did you mean 'epochs'"),
    ],
)
def test_wrong_settings_are_refused(options, message):
    with pytest.raises(ns.NeurosimError, match=message):
        learn(FRAME, **options)


def test_new_rows_that_do_not_fit_are_refused(classifier):
    with pytest.raises(ns.NeurosimError, match="lacks the column 'size'"):
        classifier.predict(FRAME.drop(columns="size"))
    with pytest.raises(ns.NeurosimError, match="row 1, column 'size' holds 'big'"):
        classifier.predict({"size": "big", "colour": "red", "weight": 1})
    with pytest.raises(ns.NeurosimError, match="'owl' is not one of this model's classes"):
        classifier.evaluate(FRAME.assign(kind="owl"))


def test_a_list_of_answers_is_not_taken_for_positions_of_columns():
    rows = [[number, number % 3, number % 5] for number in range(6)]
    with pytest.raises(ns.NeurosimError, match="6 values, one for each row"):
        ns.learn(rows, [1, 2, 1, 2, 1, 2], quiet=True)
