"""Nothing is lost or invented in silence, and a long, wide table reads like a short one."""

import numpy as np
import pandas as pd
import pytest

import neurosim as ns
from neurosim.reading import long_text
from neurosim.reading.sources import read_table

CHANCE = np.random.default_rng(0)


def learn(source, target=None, **options):
    return ns.learn(source, target, **{"seed": 0, "quiet": True, "epochs": 2, **options})


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "data.csv").write_bytes(text.encode(encoding))
        return tmp_path / "data.csv"

    return write


@pytest.mark.parametrize(
    ("cells", "labels", "said"),
    [
        ("yes Yes yes YES no NO no", "no yes", "took 'Yes', 'YES' to be 'yes'"),
        ("AA Aa aa", "AA Aa aa", None),
        ("AaBb aabb AABB", "AABB AaBb aabb", None),
        ("mW MW kW", "kW MW mW", None),
        ("yes yes Yes yES no", "no yes", "took 'Yes', 'yES' to be 'yes'"),
        ("iPhone iPhone iphone Nokia", "iPhone Nokia", "took 'iphone' to be 'iPhone'"),
        ("M m M F", "F M", "took 'm' to be 'M'"),
    ],
)
def test_every_merge_is_named(cells, labels, said):
    column = cells.split() * 2
    model = learn({"x": column, "y": CHANCE.random(len(column))})
    assert model.schema.inputs[0].labels == labels.split()
    assert model.encode({"x": labels.split()}).tolist() == np.eye(len(labels.split())).tolist()
    assert (said in " ".join(model.notes)) if said else ("took" not in " ".join(model.notes))


def test_a_dose_that_counts_is_kept():
    dose = np.arange(1, 61)
    model = learn({"dose": dose, "noise": CHANCE.random(60), "y": 2.5 * dose}, epochs=None)
    assert model.metrics["validation"]["r2"] > 0.95
    assert any("dose counts 1, 2, 3" in line for line in model.notes)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x;y\n1,250;1\n2,500;0\n", 1.25),
        ('x,y\n"1,250",1\n900,0\n', 1250),
        ("x\ty\n553.000\t1\n", 553),
    ],
)
def test_a_customary_reading_is_named(text, first, written):
    table = read_table(written(text))
    assert table["x"].numbers[0] == first
    assert f"was read as {first}. If it means" in table.origin.notes[0]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_money_with_three_digits_after_a_point_is_refused(separator, written):
    with pytest.raises(ns.NeurosimError, match=r"553 or 553000.*--decimal"):
        learn(written("price,y\n553.000 €,1\n612.000 €,0\n".replace(",", separator)))


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("cell", ['"1,250"', "1.250"])
@pytest.mark.parametrize("size", [1, 1000])
def test_a_later_file_is_read_at_the_size_of_the_first(size, cell, separator, written):
    model = learn({"x": np.array([0.9, 1.1, 2]) * size, "z": [1, 2, 3], "y": list("aba")})
    encoded = model.encode(written(f"x{separator}z\n{cell}{separator}2\n"))
    assert encoded.tolist() == model.encode({"x": 1.25 * size, "z": 2}).tolist()


def test_predict_says_what_is_far_off_and_answers_empty_rows(written, capsys):
    model = learn({"x": [300.0, 500, 800], "z": [1, 2, 3], "y": [1.5, 2, 3]})
    answers = model.predict(written("x,z\n,\n400,2\n\n,\n0.5,2\n400,9\n,\nTotal,\n"))
    assert answers == model.predict({"x": [None, 400, None, 0.5, 400], "z": [None, 2, None, 2, 9]})
    said = capsys.readouterr().err
    assert "line 6, column 'x': 0.5 lies far outside" in said
    assert "line 7, column 'z': 9 lies far outside" in said
    assert len(learn({"x": [1.5, 2], "y": [0, 1]}).predict(written("x\n1\n\n2\n\n"))) == 3


@pytest.mark.parametrize(
    ("code", "is_code"), [(-200, True), (-999, True), (9999, True), (99, False)]
)
def test_a_code_for_gaps_is_pointed_out_and_can_be_treated_so(code, is_code, tmp_path):
    table = {"x": [code] * 3 + list(range(20, 90, 2)), "y": CHANCE.random(38)}
    assert any(f"--gaps={code}" in line for line in learn(table).notes) == is_code
    model = ns.load(learn(table, gaps=code).save(tmp_path / "model.json"))
    assert 20 <= model.schema.inputs[0].span[0] < model.schema.inputs[0].span[1] <= 88
    assert model.predict({"x": float(code)}) == model.predict({"x": None})


def test_a_lone_class_and_a_crowd_of_labels_are_pointed_out():
    names = [f"name{number % 130}" for number in range(600)]
    table = {"surname": names, "x": CHANCE.random(600), "y": ["a", "b"] * 299 + ["a", "c"]}
    said = " ".join(learn(table).notes)
    assert "only one row has the class 'c'" in said
    assert "surname takes 100 of the 101 inputs" in said
    assert ("not among the 100 commonest" in said, "not seen" in said) == (True, False)


def test_text_that_is_not_unicode_says_how_it_was_read(written):
    path = written("name,x\nŁukasz Żak,1\n", "cp1250")
    assert "not Unicode" in read_table(path).origin.notes[0]
    assert "'£ukasz'" in read_table(path).origin.notes[0]
    assert read_table(path, encoding="cp1250")["name"].cells == ["Łukasz Żak"]
    for encoding in ("utf-8", "klingon", "zip"):
        with pytest.raises(ns.NeurosimError, match=f"it is not {encoding}"):
            read_table(path, encoding=encoding)


def test_a_remark_in_a_comment_is_no_header(written):
    assert not read_table(
        written("# measured in May, by hand, in cm\n1,2,3\n4,5,7\n")
    ).origin.has_header


def pictures(count=600):
    pixels = CHANCE.integers(0, 256, (count, 20)) * (CHANCE.random((count, 20)) < 0.5)
    pixels[:2], pixels[:, 0], pixels[5, 0] = 255, 0, 1
    return pd.DataFrame(pixels).add_prefix("pixel").assign(age=CHANCE.integers(90, size=count))


def test_columns_that_share_a_scale_are_scaled_together():
    frame = pictures().assign(label=list("ab") * 300)
    model = learn(frame, validation=0)
    *pixels, age = model.schema.inputs
    assert ({coding.scale for coding in pixels}, len(pixels)) == ({255}, 20)
    assert age.scale == pytest.approx(frame["age"].std(ddof=0))
    assert "20 numbers from 0 to 255, scaled together" in " ".join(str(model).split())


CHANGES = {
    "clean": lambda text: text,
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "spaces": lambda text: text.replace(",", " "),
    "no header": lambda text: text.partition("\n")[2],
    "margins": lambda text: "".join(f",{line},\n" for line in text.splitlines()),
    "titles and totals": lambda text: f"Title\n\n{text}Total{',' * 22}\n",
    "joined files": lambda text: text + "# second half\n" + text,
    "gaps and quotes": lambda text: text.replace(",77,", ",,").replace(",cat", ',"a, cat"', 400),
    "a word in the middle": lambda text: text.replace(",1e+100,", ",lots,"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_long_file_reads_as_it_would_line_by_line(change, written, monkeypatch):
    frame = pictures(1500).assign(size=CHANCE.random(1500), label=["cat", "dog", "eel"] * 500)
    frame.loc[700, "size"] = 1e100
    path = written(CHANGES[change](frame.to_csv(index=False, lineterminator="\n")))
    slow = read_table(path)
    monkeypatch.setattr(long_text, "LONG", 1000)
    quick = read_table(path)
    assert (quick.header, quick.rows, quick.origin) == (slow.header, slow.rows, slow.origin)
    stored = [column for column in quick.columns if column.stored is not None]
    assert len(stored) == 22 - (change == "a word in the middle")
    for column in quick.columns:
        assert column.cells == slow[column.name].cells
    for column in stored:
        np.testing.assert_array_equal(column.numbers, slow[column.name].numbers)


@pytest.mark.parametrize(
    "text", ["price;version\n1.250;2.1\n2.300;2.2\n", 'price,ticked\n"1,250","1,3"\n"2,300",2\n']
)
def test_a_mark_that_goes_against_the_separator_is_named(text, written):
    table = read_table(written(text))
    assert table["price"].numbers[0] == 1.25
    assert "If it means 1250" in table.origin.notes[0]


def test_a_point_among_semicolons_is_named_in_a_later_file(written, capsys):
    model = learn(written("price,y\n" + "".join(f"{row * 100},{row}.5\n" for row in range(30))))
    model.predict(written("price;shop\n1.250;north\n"))
    assert "If it means 1250" in capsys.readouterr().err


@pytest.mark.parametrize("text", ["x,note\n,\n,\n,\n", "x,y\n-,-\n1,2\n3,4\n", "x\n1,5\nNA\n3,5\n"])
def test_rows_of_gaps_are_answered_wherever_they_stand(text, written):
    assert len(learn({"x": range(20), "y": range(20)}).predict(written(text))) == 3
