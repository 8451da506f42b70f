"""What a source declares is followed: workbook formats, dtypes, ARFF, Orange and counts."""

import io
import json
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import neurosim as ns
from neurosim.reading.sources import read_table


def learn(source, target=None, **options):
    return ns.learn(source, target, **{"seed": 0, "quiet": True, "epochs": 2, **options})


def sheet_of(rows, merges=()):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    for cells in merges:
        sheet.merge_cells(cells)
    return sheet


def saved(sheet, folder):
    sheet.parent.save(folder / "book.xlsx")
    return folder / "book.xlsx"


def written(text, folder, name="data.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def as_version_1(model, folder):
    path = model.save(folder / "model.json")
    content = json.loads(path.read_text(encoding="utf-8")) | {"version": 1}
    del content["table"]["reading"]
    for coding in content["table"]["inputs"] + content["table"]["targets"]:
        coding.pop("span", None)
    return ns.load(written(json.dumps(content), folder, "old.json"))


def test_a_percent_format_reads_as_it_shows(tmp_path):
    shares = [0.07, 0.29, 0.01234, 1]
    sheet = sheet_of([["share", "plain", "y"], *([x, x, "ab"[x > 0.1]] for x in shares)])
    for share, plain, _ in sheet.iter_rows(min_row=2):
        share.number_format, plain.number_format = "0.0%", '0.00"%"'
    table = read_table(saved(sheet, tmp_path))
    assert (table["share"].numbers.tolist(), table["share"].unit) == ([7, 29, 1.234, 100], "%")
    assert table["plain"].numbers.tolist() == shares
    of_fractions = learn({"share": shares, "y": list("abab")})
    assert np.array_equal(of_fractions.encode(table), of_fractions.encode({"share": shares}))


def test_a_merged_cell_holds_for_all_its_rows_but_a_title_stays_a_title(tmp_path):
    rows = [["Birds"], ["site", "x", "y"], ["A", 1, 2], [None, 3, 4], ["B", 5, 6], [None, 7, 8]]
    book = saved(sheet_of(rows, ["A1:C1", "A3:A4", "A5:A6"]), tmp_path)
    assert read_table(book)["site"].cells == ["A", "A", "B", "B"]
    with_gaps = pd.DataFrame(rows[2:], columns=rows[1])
    old = as_version_1(learn(with_gaps), tmp_path)
    assert old.predict(book) == old.predict(with_gaps)
    assert ns.load(old.save(tmp_path / "again.json")).predict(book) == old.predict(with_gaps)


@pytest.mark.parametrize(
    ("upper", "lower", "merges", "names"),
    [
        ("Kind,Bill,,Mass", ",long,deep,", "A1:A2 B1:C1 D1:D2", "Kind,Bill long,Bill deep,Mass"),
        (
            "Bill,,Wing,",
            "long,deep,long,deep",
            "A1:B1 C1:D1",
            "Bill long,Bill deep,Wing long,Wing deep",
        ),
        ("Inputs,,,Output", "a,b,c,d", "A1:C1", "a,b,c,d"),
    ],
)
def test_two_rows_of_names_are_one_header(upper, lower, merges, names, tmp_path):
    body = [[1, 2.5, 3, 4], [5, 6, 7.5, 8], [2, 3, 4, 9]]
    book = saved(sheet_of([upper.split(","), lower.split(","), *body], merges.split()), tmp_path)
    text = "\n".join([upper, lower, *(",".join(map(str, row)) for row in body)])
    for source in (book, written(text, tmp_path)):
        assert (read_table(source).header, len(read_table(source))) == (names.split(","), 3)


def test_only_the_chosen_sheet_matters_even_if_it_is_hidden(tmp_path):
    sheet = sheet_of([["a", "b"], [1, 2], [3, '=IF(A3>5,1,"")']])
    sheet.parent.create_sheet("sums").append(["=SUM(Sheet!A:A)"])
    sheet.parent.active, sheet.sheet_state = 1, "hidden"
    book, worked_out = saved(sheet, tmp_path), io.BytesIO()
    with pytest.raises(ns.NeurosimError, match=r"line 3, column 2 .* no result"):
        read_table(book, sheet="Sheet")
    with zipfile.ZipFile(book) as old, zipfile.ZipFile(worked_out, "w") as new:
        for name in old.namelist():  # Excel marks a result that is text, even empty text.
            new.writestr(name, re.sub(b'<c r="B3"', b'<c r="B3" t="str"', old.read(name)))
    book.write_bytes(worked_out.getvalue())
    assert read_table(book, sheet="Sheet").rows == [("1", "2"), ("3", "")]


def test_true_is_1(tmp_path):
    frame = pd.get_dummies(pd.DataFrame({"on": [True, False] * 6, "y": list("abc") * 4}))
    frame.to_csv(tmp_path / "frame.csv", index=False)
    for source in (frame, tmp_path / "frame.csv"):
        model = learn(source, outputs=3)
        assert (model.task, model.classes) == ("classify", ["y_a", "y_b", "y_c"])
        assert len({model.encode({"on": on}).item() for on in (True, 1, "TRUE", 1.0)}) == 1
    model = learn(frame, "on")
    assert model.evaluate(frame) == model.evaluate(frame.astype(int))


def test_categories_are_labels_however_they_look():
    frame = pd.DataFrame({"month": [*range(1, 13)] * 2, "land": ["NA", "na", None] * 8})
    model = learn(frame.astype("category").assign(y=np.arange(24) / 7))
    assert [coding.width for coding in model.schema.inputs] == [12, 2]
    assert np.array_equal(
        model.encode(frame)[:, :12], model.encode(frame.astype(float, errors="ignore"))[:, :12]
    )


ARFF = """% A comment, with commas
@RELATION 'my leaves'
@attribute 'leaf length' REAL
@attribute size{1,2,3}
@attribute remark string
@attribute when date "yyyy-MM-dd"
@attribute 'count' integer

@data
1.250, 2, 'it\\'s big, too', 2020-01-01, 1 % a remark
?,3,"50%",?,2
{0 4.5, 4 2}
2,1,x,?,1
"""


def test_arff(tmp_path):
    path = written(ARFF, tmp_path, "leaves.arff")
    table, model = read_table(path), learn(path)
    assert table.rows[:3] == [
        ("1.250", "2", "it's big, too", "2020-01-01", "1"),
        ("", "3", "50%", "", "2"),
        ("4.5", "1", "0", "0", "2"),
    ]
    assert (model.task, model.features) == ("regress", ["leaf length", "size"])
    assert [coding.width for coding in model.schema.inputs] == [1, 3]
    with pytest.raises(ns.NeurosimError, match="line 13 has 4 values"):
        read_table(written(ARFF.replace("x,?", "x"), tmp_path))


@pytest.mark.parametrize(
    ("roles", "target", "features"),
    [("class\t\tmeta\t", "late", ["km", "bus"]), ("\t\t\t", "bus", ["late", "km"])],
)
def test_orange(roles, target, features, tmp_path):
    rows = "yes\t1.5\tAl\t7\nno\t?\tBo\t9\nno\t3\tAl\t7\n"
    text = f"Trips\nlate\tkm\twho\tbus\nyes no\tcontinuous\tstring\td\n{roles}\n{rows}"
    model = learn(written(text, tmp_path, "trips.tab"))
    assert (model.schema.target_columns, model.features) == ([target], features)
    assert (sum(model.results.rows.values()), len(model.classes)) == (3, 2)


def test_a_first_line_of_counts_names_the_classes(tmp_path):
    rows = "0.5,1.5,0\n2.5,1.0,1\n0.4,1.1,0\n"
    model = learn(written(f"6,2,oak,elm\n{rows}{rows}", tmp_path), epochs=200)
    assert model.predict(written(f"3,2,oak,elm\n{rows}", tmp_path)) == ["oak", "elm", "oak"]
    assert len(read_table(written(f"3,2,1\n{rows}", tmp_path))) == 4


@pytest.mark.parametrize(
    ("lower", "cells", "names"),
    [
        ([[2020, 2021]], [1.5, 2.5], ["Rain 2020", "Rain 2021"]),
        ([["day", "night"]], ["wet", "dry"], ["Rain day", "Rain night"]),
        ([["day", "night"], ["mm", "mm"]], [1.5, 2.5], ["Rain day mm", "Rain night mm"]),
    ],
)
def test_a_name_merged_downwards_gives_the_height_of_the_header(lower, cells, names, tmp_path):
    rows = [["Rain", None, "crop"], *lower, *([*cells, crop] for crop in ["rye", "oats"] * 10)]
    table = read_table(saved(sheet_of(rows, ["A1:B1", f"C1:C{len(lower) + 1}"]), tmp_path))
    assert (table.header, len(table)) == ([*names, "crop"], 20)


def test_a_tall_header_is_no_empty_row(tmp_path):
    rows = [["x", "y"], [], *([number, number / 2] for number in range(20))]
    book = saved(sheet_of(rows, ["A1:A2", "B1:B2"]), tmp_path)
    assert len(learn(book).predict(book)) == 20


def percent_book(rows, cells, folder):
    sheet = sheet_of(rows)
    for row in sheet[cells]:
        for cell in row:
            cell.number_format = "0%"
    return saved(sheet, folder)


def test_percentages_that_meet_plain_numbers_are_pointed_out(tmp_path, capsys):
    rows = [["share", "y"], *([number / 50, number / 3] for number in range(1, 21))]
    book = percent_book(rows, "A2:A20", tmp_path)
    in_percent = learn(book)
    assert "'0.4' was read as 0.4%" in " ".join(in_percent.notes)
    in_percent.predict({"share": 45})
    assert "hundred times" not in capsys.readouterr().err
    in_percent.predict({"share": 0.45})
    assert "'0.45' was read as 0.45%" in capsys.readouterr().err
    learn({"share": range(40), "y": range(40)}).predict(book)
    assert "'2%' was read as 0.02." in capsys.readouterr().err


def test_a_version_1_model_sees_no_percent_formats(tmp_path):
    rows = [["rate", "passed"], *([[0.1, 0.2, "x", "z"][row % 4], row % 2] for row in range(20))]
    model = as_version_1(learn(saved(sheet_of(rows), tmp_path)), tmp_path)
    before = model.evaluate(tmp_path / "book.xlsx")["loss"]
    assert model.evaluate(percent_book(rows, "A2:B21", tmp_path))["loss"] == before


@pytest.mark.parametrize(
    "header", ["C#size,mS#who,cD#kind", "size,who,kind\ncontinuous,string,discrete\n,meta,"]
)
def test_orange_declares_in_a_csv_file_too(header, tmp_path):
    rows = "".join(f"\n{row / 2},{'ab'[row % 2]},{row % 12}" for row in range(24))
    model = learn(written(header + rows, tmp_path))
    assert (model.features, model.classes) == (["size"], list(range(12)))


def test_a_line_of_counts_may_name_classes_that_look_like_numbers(tmp_path):
    rows = "".join(f"\n{row / 2},{row % 2}" for row in range(20))
    assert learn(written("20,1,2D,3D" + rows, tmp_path)).classes == ["2D", "3D"]


def test_listed_classes_of_equal_value_stay_apart():
    frame = pd.DataFrame({"x": range(6), "section": pd.Categorical(["1.1", "1.10", "2"] * 2)})
    assert learn(frame).classes == ["1.1", "1.10", "2"]


def test_notes_of_music_are_no_prefixes(tmp_path):
    assert len(read_table(written("C#4,1.5\nD#4,2.5\nC#4,3.5\n", tmp_path))) == 3
