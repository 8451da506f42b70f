"""A table as people save it reads like the clean one, or is refused with the line and a way out."""

import csv
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurosim import NeurosimError
from neurosim.files.tables import csv_text
from neurosim.files.writing import refuse_overwriting
from neurosim.reading import sources as reading
from neurosim.reading.sources import read_table

HEADER = ["length", "mass", "kind"]
ROWS = [
    ("5.1", "30", "café"),
    ("4.9", "35", "café"),
    ("6.2", "41", "tea"),
    ("5.8", "44", "tea"),
    ("7.5", "52", "café"),
]


def lines(separator=",", ending="", header=True):
    return "".join(separator.join(row) + ending + "\n" for row in [HEADER] * header + ROWS)


CLEAN = lines()


@pytest.fixture
def read(tmp_path):
    def read_content(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read_content


SAME = {
    "clean": CLEAN,
    "semicolons": lines(";"),
    "tabs": lines("\t"),
    "bars": lines("|"),
    "spaces": lines(" "),
    "runs of spaces": lines("    "),
    "spaces around commas": lines(" , "),
    "doubled tabs": lines("\t").replace("41\t", "41\t\t"),
    "quoted": "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in [HEADER, *ROWS]),
    "trailing separators": lines(ending=","),
    "trailing separators but for the header": lines(ending=",").replace("kind,", "kind"),
    "trailing separator on the header alone": CLEAN.replace("kind", "kind,"),
    "left margin": "".join("," + line + "\n" for line in CLEAN.splitlines()),
    "windows": CLEAN.replace("\n", "\r\n"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("tea\n", "tea\n,,\n  \n"),
    "title": "Drinks, as measured\n\n" + CLEAN,
    "title right above": "Drinks, as measured\n" + CLEAN,
    "padded titles": "Drinks,,\nYear,2024,\n,,\n" + CLEAN,
    "title over spaces": "Drinks that we measured in May\n" + lines(" "),
    "title with commas over semicolons": "Drinks, May, 2024\n" + lines(";"),
    "details": "Author:,Ann,Lee\n" + CLEAN,
    "comments": '# one, two, three\n# a 5" cup\n' + CLEAN.replace("6.2", "# ah\n#1,2,tea\n6.2"),
    "long comments": "# a remark, and more\n" * 300 + CLEAN,
    "percent comments": "% made by hand\n// in May\n" + CLEAN,
    "header in a comment": "# made today\n# " + lines(" "),
    "group names": "Inputs,,Output\n" + CLEAN,
    "units": CLEAN.replace("kind\n", "kind\ncm,(g),\n"),
    "totals": CLEAN + "Total,202,\n",
    "means": CLEAN + "Mean,40.4,\n",
    "several summaries": CLEAN + "\nClass average,40.4,\nStd dev,8.4,\nMax,52,\n",
    "workings beside": lines(ending=",,,").replace("35,café,,,", "35,café,,mean,40.4"),
    "markdown": "".join(f"|{line}|\n" for line in lines("|").splitlines()).replace(
        "kind|\n", "kind|\n|--:|---|:--|\n"
    ),
    "header repeated": CLEAN.replace("6.2", "length,mass,kind\n6.2"),
    "footer": CLEAN + "\nSource: the canteen\n",
    "excel's separator line": "sep=;\n" + lines(";"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": lines("\t").encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
}


@pytest.mark.parametrize("form", SAME)
def test_reads_like_the_clean_file(read, form):
    table = read(SAME[form])
    assert (table.header, table.rows) == (HEADER, ROWS)


@pytest.mark.parametrize(
    "above", ["", "My drinks\n", "My drinks,,\n", "# remark\n", "5,cups,a,b\n"]
)
def test_without_a_header_every_row_is_kept(read, above):
    table = read(above + lines(header=False))
    assert (table.origin.has_header, table.header[0], table.rows) == (False, "column 1", ROWS)


@pytest.mark.parametrize(
    ("text", "header", "first"),
    [
        ("1,5;2,5\n3,5;4\n", None, ("1,5", "2,5")),
        ("1,5 2,5\n3,5 4,5\n", None, ("1,5", "2,5")),
        ("a\tb\tc\n1\t\t3\n4\t5\t6\n", ["a", "b", "c"], ("1", "", "3")),
        ("the name\tx\nGroup 1\t2\nGroup 2\t3\n", ["the name", "x"], ("Group 1", "2")),
        ("sepal length  kind\n5.1  a\n4.9  b\n", ["sepal length", "kind"], ("5.1", "a")),
        ('18 8\t"ford, big"\n15 8\t"fiat"\n', None, ("18", "8", "ford, big")),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n', ["column 1", "a", "b"], ("1", "5", "6")),
        ('"","a"\n"1",5\n"2",7\n', ["column 1", "a"], ("1", "5")),
        ("#,name,x\n1,a,5\n2,b,6\n", ["#", "name", "x"], ("1", "a", "5")),
        ("colour,x\n#ff0000,1\n#00ff00,2\n", ["colour", "x"], ("#ff0000", "1")),
        ("x;y\n#NV;1\n2;2\n3;4\n", ["x", "y"], ("#NV", "1")),
        ("label,1x1,1x2\n5,0,9\n3,7,0\n", ["label", "1x1", "1x2"], ("5", "0", "9")),
        ("400nm,410nm\n.5,.1\n.2,.3\n", ["400nm", "410nm"], (".5", ".1")),
        ("$5,$1\n6,2\n7,4\n", None, ("$5", "$1")),
        ("5kg,1m\n6kg,2m\n7kg,4m\n", None, ("5kg", "1m")),
        ("x,,y\n1,,2\n3,,4\n", ["x", "column 2", "y"], ("1", "", "2")),
        ("x,y\n#N/A,1\n2,2\n", ["x", "y"], ("#N/A", "1")),
        ("sky,play\nsun,yes\nrain,no\nsun,yes\n", ["sky", "play"], ("sun", "yes")),
        ("Tennis,2024,\nsky,air,go\nsun,a,y\nsun,a,n\n", ["sky", "air", "go"], ("sun", "a", "y")),
        ("x\ty\tz\n1\t\t2\tA\n1\t\t3\tB\n", ["x", "y", "z"], ("1", "2", "A")),
        ("sun,yes\nrain,no\nsun,yes\n", None, ("sun", "yes")),
        ("x,y\nNA,NA\n1,2\n3,4\n", ["x", "y"], ("NA", "NA")),
        ("a,?,?\nb,1,2\na,3,4\n", None, ("a", "?", "?")),
        ("name,x\nAnn,absent\nBob,4\nCy,5\n", ["name", "x"], ("Ann", "absent")),
        ("land,2019,2020\nA,5,9\nB,7,3\n", ["land", "2019", "2020"], ("A", "5", "9")),
        ("0,1,2\n.5,.1,1\n.2,.3,0\n", ["0", "1", "2"], (".5", ".1", "1")),
        ("1,2,3\n2,2,4\n5,1,6\n", None, ("1", "2", "3")),
        ("x,x,\n1,2,3\n", ["x", "x (column 2)", "column 3"], ("1", "2", "3")),
        ('x,y\n"two\nlines",1\nb,2\n', ["x", "y"], ("two\nlines", "1")),
    ],
)
def test_finds_the_header_and_the_first_row(read, text, header, first):
    table = read(text)
    assert (table.header if table.origin.has_header else None, table.rows[0]) == (header, first)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("label", ["é", "°C", "€5", "ÄÖÜ"])
def test_symbols_survive_each_encoding(read, label, encoding):
    assert read(("a,b\n" + f"{label},2\n" * 30).encode(encoding))["a"].cells == [label] * 30


def test_a_label_called_average_is_not_a_summary(read):
    assert len(read("grade,x\ngood,1\npoor,2\ngood,3\naverage,9\n").rows) == 4


@pytest.mark.parametrize(
    ("below", "kept"),
    [
        (",78,156", 0),
        ("Summe,78,156", 0),
        ("Min,1,2\nMax,12,24\nMean,6.5,13\nSD,3.6,7.2", 0),
        ("Max,6.5,13.9\nMean,6.5,13.1", 1),
        ("Max,3,9", 1),
        ("Zoe,78,9", 1),
    ],
)
def test_summaries_are_told_from_students_by_their_numbers(read, below, kept):
    marks = "".join(f"pupil {number},{number},{2 * number}\n" for number in range(1, 13))
    assert len(read(f"name,a,b\n{marks}{below}\n").rows) == 12 + kept


def test_lines_are_those_of_the_file(read):
    table = read('Title\n\nx,y\n"a\nb",1\n\nc,2\n')
    assert table.origin.lines == [4, 7]
    assert table.origin.place(1, "y") == "data.csv, line 7, column 'y'"


def test_answers_are_handed_over_as_written(read):
    table = read("name;1;2\nAda;;\nBo;0,5;1/3\nCy;dunno;\nDi;;\n", names=["name"])
    assert table.header == ["name", "1", "2"]
    assert table["1"].cells == ["", "0,5", "dunno", ""]


@pytest.mark.parametrize("heading", ["", "Name\n"])
def test_a_list_of_names_keeps_everyone(read, heading):
    table = read(heading + "Ann Lee\nBo Chen\nNa Li\n", names=["name"], is_roster=True)
    assert table[1].cells == ["Ann Lee", "Bo Chen", "Na Li"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("6.2,41,", "6.2,"), "line 4 has 2 cells"),
        (CLEAN.replace("6.2", "6,2"), "line 4 has 4 cells"),
        ("a,b\n1,5,2,5\n3,5,4,5\n1,5,2,5\n", "line 1 has 2 cells"),
        (CLEAN.replace("41,tea", '41,"tea'), "line 4 opens a quote"),
        ("0,1,2\n5,3,1\n7,4,0\n", "line 1 .* --header or --no-header"),
        ("400,450,class\n" + "1.5,2.5,a\n3.5,1.5,b\n" * 10, "--header or --no-header"),
        ("a,b\n1,2,3\n4,5,6\n7,8,9\n", "line 1 has 2 cells"),
        pytest.param("1 " * 300_000, "the limit", id="one endless line"),
        ("", "no rows"),
        ("a,b\n", "no rows"),
        (bytes(range(256)) * 4, "neither text nor"),
        (b"PK\x03\x04 and then nothing", "damaged"),
    ],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(NeurosimError, match=f"cannot read .*data.csv: .*{message}"):
        read(content)


def test_the_header_flag_settles_a_doubt(read):
    text = "0,1,2\n5,3,1\n7,4,0\n"
    assert (len(read(text, header=True).rows), len(read(text, header=False).rows)) == (2, 3)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path):
        with pytest.raises(NeurosimError, match="cannot read"):
            read_table(path)


def test_sizes_past_the_limit_are_refused(read, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 1000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2000)
    for content in (CLEAN * 20, packed.getvalue()):
        with pytest.raises(NeurosimError, match="limit"):
            read(content)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


TYPED = [[float(length), int(mass), kind] for length, mass, kind in ROWS]


def test_a_workbook_is_read_from_the_sheet_that_holds_the_table(read):
    shifted = [[], [None, "Drinks"], *([None, *row] for row in [HEADER, *TYPED])]
    content = workbook(notes=[["Read me"], ["first"]], data=shifted, more=[["a", "b"], [1, 2]])
    table = read(content)
    assert (table.header, table.rows, table.origin.lines[0]) == (HEADER, ROWS, 4)
    assert read(content, sheet="more").rows == [("1", "2")]
    with pytest.raises(NeurosimError, match="Did you mean 'data'"):
        read(content, sheet="date")


def test_a_formula_without_a_result_is_not_a_gap(read):
    with pytest.raises(NeurosimError, match=r"line 2, column 2 .* formula"):
        read(workbook(data=[["a", "b"], [1, "=A2*2"]]))


def test_dataframes_and_dicts_read_like_the_file():
    frame = pd.DataFrame(TYPED, columns=HEADER)
    for source in (frame, frame.to_dict("records"), frame.to_dict("list")):
        assert (read_table(source).header, read_table(source).rows) == (HEADER, ROWS)


WORDS = st.text('ab é,;"\t|', min_size=1, max_size=6).map(lambda text: f"w{text}d")
NUMBERS = st.floats(-1e6, 1e6).map(repr)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(NUMBERS, WORDS, NUMBERS), min_size=2), st.sampled_from(",;\t"))
def test_reads_back_what_the_csv_module_writes(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=separator).writerows([HEADER, *rows])
    assert read_table(path).rows == rows


def test_no_written_cell_is_a_formula():
    cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=A1", "\r=A1", "-2.5", "-1e-07", "-", "a\rb"]
    (written,) = csv.reader(io.StringIO(csv_text([cells]), newline=""))
    assert [cell.startswith("'") for cell in written] == [True] * 6 + [False] * 4


def test_an_output_cannot_be_an_input_under_another_name(tmp_path):
    data = tmp_path / "data.csv"
    data.write_text(CLEAN, encoding="utf-8")
    (tmp_path / "hard.csv").hardlink_to(data)
    (tmp_path / "soft.csv").symlink_to(data)
    for output in ("hard.csv", "soft.csv", "new/../data.csv"):
        with pytest.raises(NeurosimError, match="overwrite"):
            refuse_overwriting([data], [None, tmp_path / output])
    with pytest.raises(NeurosimError, match="overwrite"):
        refuse_overwriting([], [tmp_path / "out", tmp_path / "out"])
