"""Each column is read as what it is, and is used or left out for the right reason."""

import numpy as np
import pytest

from neurosim import NeurosimError
from neurosim.reading.origin import Origin
from neurosim.reading.sources import read_table
from neurosim.reading.table import table_of
from neurosim.tabular.features import choose_inputs

NAN = float("nan")


def column(cells, separator=",", beside="1", decimal=None):
    rows = [(cell, beside) for cell in cells]
    lines = list(range(2, len(rows) + 2))
    return table_of(["x", "y"], rows, Origin(lines, separator=separator, decimal=decimal))["x"]


@pytest.mark.parametrize(
    ("cells", "options", "numbers"),
    [
        (["1", "-2.5", "1e3", "+.5"], {}, [1, -2.5, 1000, 0.5]),
        (["1", "NA", "?", "", "-", "#DIV/0!", "None"], {}, [1] + [NAN] * 6),
        (["1,5", "2,250", "-1,5E-1"], {}, [1.5, 2.25, -0.15]),
        (["1,5", "2.5"], {}, [1.5, 2.5]),
        (["1,234.5", "2,000"], {}, [1234.5, 2000]),
        (["1.234,5", "2.000"], {}, [1234.5, 2000]),
        (["1\u00a0234,5", "1'000", "−３"], {}, [1234.5, 1000, -3]),
        (["3.750", "950"], {"beside": "1,5"}, [3750, 950]),
        (["3,750", "950"], {"beside": "1.5"}, [3750, 950]),
        (["3.750", "4.125"], {}, [3.75, 4.125]),
        (["3,750", "4,125"], {"separator": ";"}, [3.75, 4.125]),
        (["50,000", "62,500", "71,000"], {}, [50000, 62500, 71000]),
        (["3,750"], {"decimal": ","}, [3.75]),
        (["3.750"], {"decimal": ",", "separator": ";"}, [3750]),
        (["$1,200", "-$5", "7"], {}, [1200, -5, 7]),
        (["45%", "4.5 %"], {}, [45, 4.5]),
        (["39.1 mm", "40mm", "41 MM"], {}, [39.1, 40, 41]),
        (["50 km/h", "7.5 km/h"], {}, [50, 7.5]),
        (["20 minutes", "45 minutes"], {}, [20, 45]),
        (["$7.00", "($1,200.50)", "$(3.00)"], {}, [7, -1200.5, -3]),
    ],
)
def test_numbers_however_written(cells, options, numbers):
    read = column(cells, **options)
    assert read.holds_numbers
    np.testing.assert_array_equal(read.numbers, numbers)


def test_a_stored_number_keeps_its_point_beside_decimal_commas():
    assert read_table({"x": [3.755], "y": ["1,5"]})["x"].numbers == [3.755]


@pytest.mark.parametrize(("cell", "separator"), [("3,750", "\t"), ("3.750", ";")])
def test_a_number_that_could_be_either_is_refused(cell, separator):
    with pytest.raises(NeurosimError, match=r"row 3, column 'x'.* 3.75 or 3750.*--decimal"):
        _ = column(["950", cell], separator).numbers


@pytest.mark.parametrize("stray", ["ten", "about 5", "5k", "1_0", "inf", "1e999", "4.5.6", "<3"])
@pytest.mark.parametrize("others", [["1", "2", "3"], ["0", "1"] * 30, list(map(str, range(60)))])
def test_one_stray_word_among_numbers_is_named(stray, others):
    read = column([others[0], stray, *others[1:]])
    assert read.holds_numbers
    with pytest.raises(NeurosimError, match=f"row 3, column 'x' holds '{stray}'.*--ignore"):
        _ = read.numbers


def test_mixed_units_are_refused():
    read = column([f"{n} kg" for n in range(30)] + ["500 g", "700 g"])
    assert read.holds_numbers
    with pytest.raises(NeurosimError, match=r"'500 g'.* in kg"):
        _ = read.numbers


@pytest.mark.parametrize(
    "cells",
    [["2", "4", "more"] * 5, ["1st", "2nd", "3rd"] * 5, ["+", "-"], ["none", "some"], ["3A", "3B"]],
)
def test_labels_that_resemble_numbers_or_gaps_stay_labels(cells):
    assert not column(cells).holds_numbers
    assert column(cells).labels.tolist() == cells


def test_spellings_of_a_label_are_one_label():
    cells = ["Café", "café", "Café", "CAFE\u0301", "Café.", "NA", "Na"]
    assert column(cells).labels.tolist() == ["Café"] * 5 + ["", "Na"]
    assert column(["don't know", "Don’t know"]).labels.tolist() == ["don't know"] * 2


CHANCE = np.random.default_rng(0)
COUNT = range(1, 61)


def reason_for(name, cells, keep=(), notes=None):
    rows = [
        (str(cell), str(index % 7), str(index % 5), "ab"[index % 2])
        for index, cell in enumerate(cells)
    ]
    origin = Origin(
        list(range(len(rows))), name != "column 1", notes=[] if notes is None else notes
    )
    table = table_of([name, "other", "z", "y"], rows, origin)
    return choose_inputs(table, [table["y"]], np.arange(len(rows)), [], list(keep))[1].get(
        table.header[0]
    )


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("PassengerId", COUNT, "an id"),
        ("id", [7, 3, 9, 4], "an id"),
        ("Sample Number", [*range(30), *range(30)], "an id"),
        ("column 1", COUNT, "row numbers"),
        ("", CHANCE.permutation(60), "row numbers"),
        ("dose", COUNT, None),
        ("X", CHANCE.permutation(60), None),
        ("column 1", CHANCE.integers(10**6, 10**7, 60), "an id, by its look"),
        ("who", [f"p{n}" for n in COUNT], "names or ids: most rows have their own"),
        ("remark", [f"bird {n} was shy" for n in COUNT], "free text"),
        ("when", [f"2024-01-0{n % 5 + 1}" for n in COUNT], "dates or times"),
        ("Date Egg", [39000 + n % 9 for n in COUNT], "dates or times"),
        ("site", ["Dream"] * 60, "constant"),
        ("spare", [""] * 60, "empty"),
        ("hours", range(1, 11), None),
        ("identifier", CHANCE.integers(10**5, 10**6, 60), "an id"),
        ("day", COUNT, None),
        ("temperature", range(20, 80), None),
        ("angle", range(-30, 30), None),
        ("season", range(1950, 2010), None),
        ("income", CHANCE.integers(10**5, 10**6, 60), None),
        ("shop_id", [1, 2, 3] * 20, None),
        ("NO", CHANCE.random(60), None),
        ("humid", CHANCE.integers(0, 100, 60), None),
        ("ticked", ["x", ""] * 30, None),
    ],
)
def test_what_is_left_out_and_why(name, cells, reason):
    assert reason_for(name, cells) == reason


@pytest.mark.parametrize("numbers", [[4, 5, 6, 7] * 8, range(140, 172)])
def test_numbers_that_words_turn_into_text_are_pointed_out(numbers):
    notes = []
    reason_for("size", [5, "tall", "5ft 4", "dunno", "6-7", "lots", *numbers], notes=notes)
    assert len(notes) == 1
    assert "row 1, column 'size' holds 'tall', so that column was read as text" in notes[0]


def test_keep_overrules_a_guess():
    assert reason_for("id", COUNT, keep=["id"]) is None
