"""Worksheets, the marker, and the two commands for a class."""

import csv
import itertools

import openpyxl
import pytest
from click.testing import CliRunner
from networks_for_tests import PAIRS, XOR, mazur, random_case
from simulated_students import SLIPS, work

import neurosim as ns
from neurosim.classroom.worksheets.class_set import ClassSet, read_names
from neurosim.classroom.worksheets.sheet_maker import make_sheet, shape_for
from neurosim.classroom.worksheets.slips import Quantity, Way
from neurosim.cli import main


@pytest.fixture(scope="module", params=[("sigmoid", "gradient"), ("tanh", "error")])
def sheets(request):
    activation, notation = request.param
    shape = shape_for(None, None, activation, None)
    return [make_sheet(shape, f"Student {number}", 1, "whole", notation) for number in range(20)]


def test_honest_rounding_never_loses_a_mark(sheets):
    for sheet, *habits in itertools.product(sheets[:8], (3, 4), (True, False), (True, False)):
        assert all(mark.correct for mark in sheet.mark(work(sheet, None, *habits)).values())


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_named_and_costs_one_mark(sheets, slip):
    named = 0
    for sheet in sheets:
        marks = sheet.mark(work(sheet, slip, decimals=3))
        assert marks.score >= len(marks) - 1
        named += marks[SLIPS[slip]].mistakes == [slip]
    assert named >= 0.95 * len(sheets)


def test_sheets_are_easy_different_and_fixed_by_name_and_seed(sheets):
    assert len({tuple(sheet.answers.values()) for sheet in sheets}) == len(sheets)
    for sheet in sheets:
        assert sheet.rate not in (0.5, 1)
        assert all(value == round(value, 1) != 0 for value in sheet.network.parameters.values())
        assert all(abs(value) >= 0.002 for key, value in sheet.answers.items() if "grad" in key)
    shape = shape_for(None, None, sheet.network.layers[1].activation.name, None)
    assert make_sheet(shape, "student  19", 1, "whole", sheet.notation).answers == sheet.answers
    assert make_sheet(shape, "Student 19", 2, "whole", sheet.notation).answers != sheet.answers


@pytest.mark.parametrize(("output", "loss"), PAIRS)
def test_any_small_network_marks_its_own_key_as_right(output, loss):
    for seed, part in enumerate(["whole", "forward", "backward", "whole"]):
        model, X, Y = random_case(seed, output, loss, rows=1)
        sheet = ns.Worksheet(
            model, X, Y, 0.3, part=part, notation="error" if seed % 2 else "gradient"
        )
        values = sheet.givens()
        for line in sheet.lines:  # The marker's own working must arrive where the trace did.
            name = Quantity.at(line.place)
            values[name] = sheet.pencil(values).value(name, Way())
            assert values[name] == pytest.approx(line.value, abs=1e-12)
        assert sheet.mark(
            {key: round(value, 3) for key, value in sheet.answers.items()}
        ).score == len(sheet.answers)


@pytest.mark.parametrize(
    ("answer", "correct", "mistakes"),
    [
        (0.378, True, []), ("0,3775", True, []), ("151/400", True, []), (" .377 ", True, []),
        ("0.3779", False, []), (0.4, False, []), ("soon", False, []), ("1/0", False, []),
        (0.0275, False, ["forgot_bias"]),
    ],
)  # fmt: skip
def test_the_tolerance_follows_the_decimals(answer, correct, mistakes):
    mark = ns.Worksheet(*mazur()).mark({"z(h1)": answer})["z(h1)"]
    assert (mark.correct, mark.follows, mark.mistakes, mark.blank) == (
        correct,
        False,
        mistakes,
        False,
    )


def test_follow_through_passes_over_blanks_and_two_fitting_slips_are_both_named():
    sheet = ns.Worksheet(*mazur())
    marks = sheet.mark(
        {1: 0.0275, "a(h1)": "", "z(o1)": 1.0713, "loss": float("nan"), "a(h2)": None}
    )
    assert (marks["z(o1)"].correct, marks["z(o1)"].follows, marks.score) == (False, True, 1)
    assert [marks[key].feedback for key in ("a(h1)", "a(h2)", "loss")] == ["Left blank."] * 3
    mark = sheet.mark({"new(h1,o1)": 0.3178})["new(h1,o1)"]  # At a rate of 0.5, they are one.
    assert mark.mistakes == ["forgot_learning_rate", "factor_of_two"]


def test_a_perceptron_table_follows_through_from_row_to_row():
    model = ns.NetworkModel([2, ns.NeuralLayer(1, 0.1, threshold=1)])
    sheet = ns.Worksheet(model, [[1, 1], [1, 0]], [1, 0], 0.2)
    assert list(sheet.answers.values()) == pytest.approx(
        [-0.8, 0, -1, 0.3, 0.3, -0.8, -0.5, 0, 0, 0.3, 0.3, -0.8]
    )
    marks = sheet.mark(dict(enumerate([-0.8, 0, -1, 1.1, 0.3, -0.8, 0.3, 1, 1, 0.9, 0.3, -1.0], 1)))
    assert marks["new(x1,o1) row 1"].mistakes == ["forgot_learning_rate"]
    assert marks.score == 11
    assert model["o1"].bias == -1


def test_a_sheet_holds_no_answer_and_its_key_holds_all(tmp_path):
    sheet = ns.Worksheet(*mazur())
    for ending in ("html", "md", "tex"):
        page, key = (
            sheet.save(tmp_path / f"{is_key}.{ending}", key=is_key).read_text("utf-8")
            for is_key in (False, True)
        )
        assert "(29)" in page
        for value in sheet.answers.values():
            assert f"{abs(value):.4f}" not in page
            assert f"{abs(value):.4f}" in key


def test_what_cannot_be_a_worksheet_is_refused():
    with pytest.raises(ns.NeurosimError, match="at most 100"):
        ns.Worksheet(ns.NetworkModel([2, 50, 1]), [1, 0], [1])
    with pytest.raises(ns.NeurosimError, match="4 rows"):
        ns.Worksheet(ns.NetworkModel([2, 2, 1]), *XOR)
    with pytest.raises(ns.NeurosimError, match=r"Did you mean 'z\(h1\)'"):
        ns.Worksheet(*mazur()).mark({"z(h11)": 1})


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ada Byron\r\n\r\nBo\r\n", ["Ada Byron", "Bo"]),
        ("Name\nAda Byron\n", ["Ada Byron"]),
        ("Byron, Ada\nLi, Bo\n", ["Byron, Ada", "Li, Bo"]),
        ("Bo\nByron, Ada\nLi, Jo\nCy\n", ["Bo", "Byron, Ada", "Li, Jo", "Cy"]),
        ("Id;First name;Last name\n1;Ada;Byron\n2;Bo;Li\n", ["Ada Byron", "Bo Li"]),
        ("Student ID,Student Name,Email\n1,Ada,a@example.org\n", ["Ada"]),
        ("Class 7B\n\nName\nByron, Ada\nBo\n", ["Byron, Ada", "Bo"]),
        ("1001\n1002\n", ["1001", "1002"]),
        ("NA\nTotal\nNull\n", ["NA", "Total", "Null"]),
    ],
)
def test_class_lists_as_teachers_keep_them(text, names, tmp_path):
    (tmp_path / "class.csv").write_text(text, "utf-8", newline="")
    assert read_names(tmp_path / "class.csv")[0] == names


NAMES = ["Zoë Müller", "../../escape", "=1+1", "<b>Bo</b>", "#1 Fan"]


def run(command):
    return CliRunner().invoke(main, command.split())


@pytest.fixture
def handed_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.txt").write_text("\n".join(NAMES), "utf-8")
    assert run("worksheet --names class.txt --seed 5 --out week").exit_code == 0
    return tmp_path / "week"


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_class_from_list_to_grades(handed_out, ending):
    header, *rows = csv.reader((handed_out / "answers.csv").read_text("utf-8-sig").splitlines())
    sheets = ClassSet.open(handed_out).sheets
    for row, sheet, slip in zip(
        rows, sheets, [None, "forgot_bias", "forgot_bias", "missed_path"], strict=False
    ):
        answers = work(sheet, slip)
        row[1:] = [
            answers[key].replace(".", ",") if ending == "csv" else float(answers[key])
            for key in sheet.answers
        ]
    if ending == "csv":
        with (handed_out / "in.csv").open("w", encoding="cp1252", newline="") as file:
            csv.writer(file, delimiter=";").writerows([header, *rows[::-1]])
    else:
        book = openpyxl.Workbook()
        for row in [header, *rows]:
            book.active.append(row)
        book.save(handed_out / "in.xlsx")
    result = run(f"mark week week/in.{ending}")
    assert "forgot_bias 2 The bias" in " ".join(result.stdout.split()), result.output
    assert "No row for" not in result.stdout
    grades = list(
        csv.DictReader((handed_out / "marks/grades.csv").read_text("utf-8-sig").splitlines())
    )
    assert [(row["score"], row["slips"]) for row in grades] == [
        ("37", ""), ("36", "forgot_bias"), ("36", "forgot_bias"), ("36", "missed_path"), ("0", ""),
    ]  # fmt: skip
    assert grades[2]["name"] == "'=1+1"
    assert "&lt;b&gt;Bo" in (handed_out / "marks/004-b-bo-b.html").read_text("utf-8")
    assert {path.name for path in handed_out.parent.iterdir()} == {"class.txt", "week"}


def test_handed_out_sheets_and_typed_answers_are_never_replaced(handed_out):
    (handed_out / "answers.csv").write_text("name,z(h1)\nZoe Muller,1\n")
    assert run("worksheet --names class.txt --seed 5 --out week").exit_code == 0
    assert (
        "already holds other sheets"
        in run("worksheet --names class.txt --seed 6 --out week").stderr
    )
    result = run("mark week week/answers.csv")
    assert (result.exit_code, "Did you mean 'Zoë Müller'" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    "options",
    [
        "--part perceptron",
        "--part backward --layers 2,2,1 --activation relu",
        "--loss cross_entropy",
        "--model m.json",
    ],
)
def test_other_kinds_of_sheet(options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.txt").write_text("Ada\nBo\n")
    model = ns.NetworkModel([2, 2, 1])
    model.connect("x1", "o1")
    model.save("m.json")
    assert (
        run(f"worksheet --names class.txt --seed 1 --out week --format md {options}").exit_code == 0
    )
    sheets = ClassSet.open(tmp_path / "week").sheets
    with (tmp_path / "in.csv").open("w", newline="") as file:
        rows = [[sheet.student, *sheet.answers.values()] for sheet in sheets]
        csv.writer(file).writerows([["Name", *sheets[0].answers], *rows])
    assert f"Bo {len(rows[0]) - 1} {len(rows[0]) - 1} 0 0 0" in " ".join(
        run("mark week in.csv").stdout.split()
    )


def test_zeros_and_copied_weights_earn_nothing(sheets):
    sheet = sheets[0]
    copied = {
        f"new({source},{target})": weight
        for (source, target), weight in sheet.network.parameters.items()
    }
    assert sheet.mark(dict.fromkeys(sheet.answers, 0) | copied).score == 0


def test_too_few_decimals_are_called_that_and_nothing_worse(sheets):
    for sheet in sheets:
        assert not any(mark.mistakes for mark in sheet.mark(work(sheet, decimals=2)).values())
    assert "at least 3 decimals" in ns.Worksheet(*mazur()).mark({"z(h1)": 0.38})["z(h1)"].feedback
