"""The plain CSV, and Canvas and Moodle sheets as spreadsheets save them."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.errors import CourseError
from grader.classroom.export import Record, Score, fill_sheet, write_csv

ONE, TWO = "01_text_and_bytes", "02_training_bpe"
RECORDS = [
    Record("801", "student001", {TWO: Score(15, 20)}),
    Record("802", "élève002", {TWO: Score(0, 20)}),
    Record("803", "student003", {TWO: Score(None, 20, "A PDF.")}),
    Record("899", "student099", {TWO: Score(20, 20)}),
]


def canvas(first="", second="", decimal="."):
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        + ["Quiz (70)", "Training BPE (71)", "Current Score"],
        ["", "", "", "", "", "Manual Posting", "", ""],
        ["    Points Possible", "", "", "", "", f"5{decimal}00", f"10{decimal}00", "(read only)"],
        ["001, Student", "801", "0011", "s1@example.edu", "A", "4", first, "80"],
        ["002, Élève", "802", "0012", "s2@example.edu", 'B "late"; C', "", second, ""],
        ["003, Student", "803", "0013", "s3@example.edu", "A", "", "", ""],
        ["004, Student", "804", "0014", "s4@example.edu", "A", "", "", ""],
    ]


def moodle(first="", second="", decimal=".", word="Participant ", headings=None):
    headings = headings or (
        "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Grade can be changed,"
        "Online text,Last modified (grade)"
    )
    names = ["Student 001", "Élève 002", "Student 003", "Student 004"]
    return [headings.split(",")] + [
        [f"{word}80{n}", name, f"001{n}", "Done", grade, f"10{decimal}00", "Yes", "a,\nb", "-"]
        for n, (name, grade) in enumerate(zip(names, [first, second, "", ""]), 1)
    ]


def saved(rows, encoding="utf-8", before="", after="", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return (before + buffer.getvalue() + after).encode(encoding)


def parsed(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.fixture
def fill(tmp_path):
    def run(sheet, records=RECORDS, **options):
        data = sheet if isinstance(sheet, bytes) else saved(sheet)
        (tmp_path / "sheet.csv").write_bytes(data)
        result = fill_sheet(records, tmp_path / "sheet.csv", tmp_path / "out.csv", **options)
        assert (tmp_path / "sheet.csv").read_bytes() == data
        return result, result.path.read_bytes()

    return run


def graded(*students):
    return [Record(s, s, {TWO: Score(n, 10)}) for n, s in enumerate(students, 1)]


FORMS = [
    {},
    {"lineterminator": "\n", "before": "\ufeff"},
    {"encoding": "utf-16", "delimiter": "\t"},
    {"encoding": "utf-16-be", "before": "\ufeff"},
    {"encoding": "utf-16-le"},
    {"encoding": "cp1252", "delimiter": ";", "before": "sep=;\r\n"},
    {"encoding": "mac-roman"},
    {"quoting": csv.QUOTE_ALL},
    {"before": "Autumn term, group b\r\n,,,\r\n\r\n", "after": ",,,\r\n\r\nAverage,,,"},
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("make", [canvas, moodle])
def test_only_the_grades_change(fill, make, decimal, form):
    result, data = fill(saved(make(decimal=decimal), **form))
    assert data == saved(make(f"7{decimal}5", "0", decimal), **form)
    assert (result.kind, result.filled) == (make.__name__, 2)
    flags = (result.missing, result.unmatched, result.review)
    assert [[flag.student for flag in group] for group in flags] == [["804"], ["899"], ["803"]]
    assert "scaled from 20 to 10" in result.describe() and "A PDF." in result.describe()


@pytest.mark.parametrize("make", [canvas, moodle])
def test_tidy_gives_the_form_that_the_lms_expects(fill, make):
    odd = saved(make(), "utf-16", before="Title\r\n", delimiter="\t")
    assert "--tidy" in fill(odd)[0].notes[-1]
    assert parsed(fill(odd, tidy=True)[1]) == make("7.5", "0")


@pytest.mark.parametrize(
    ("word", "headings"),
    [
        ("Teilnehmer/in", "ID,Name,Nummer,Status,Bewertung,Bestwertung,Änderbar,Text,Geändert"),
        ("参加者", "ID,氏名,番号,状態,評点,最大評点,変更,本文,最終更新"),
    ],
)
def test_moodle_in_another_language(fill, word, headings):
    _, data = fill(moodle(word=word, headings=headings))
    assert data == saved(moodle("7.5", "0", word=word, headings=headings))


@pytest.mark.parametrize("cell", ["0011", "11", "11.0", "11,00", "'0011", '="0011"', " 11 "])
def test_ids_that_a_spreadsheet_changed(fill, cell):
    rows = canvas()
    rows[3][2] = cell
    out = parsed(fill(rows, graded("0011", "0012"))[1])
    assert (out[3][2], out[3][6], out[4][6]) == (cell, "1", "2")


@pytest.mark.parametrize("students", [("S1", "s2@example.edu"), ("Student 001", "eleve_002")])
def test_folders_named_by_login_or_by_name(fill, students):
    assert fill(canvas(), graded(*students))[1] == saved(canvas("1", "2"))


def test_ids_that_became_the_same_are_not_guessed(fill):
    rows = canvas()
    rows[3][2] = rows[4][2] = "11"
    result, data = fill(rows, graded("0011", "11", "0013"))
    assert [row[6] for row in parsed(data)[3:]] == ["", "", "3", ""]
    assert [flag.student for flag in result.unmatched] == ["0011", "11"]


def test_a_number_in_another_column_is_not_the_student(fill):
    result, data = fill(canvas(), graded("801", "802", "13"))
    assert data == saved(canvas("1", "2"))
    assert [flag.student for flag in result.unmatched] == ["13"]


def test_ids_that_fit_two_columns_need_an_option(fill):
    rows = canvas()
    rows[4][2] = "801"
    with pytest.raises(CourseError, match="--id-column"):
        fill(rows, graded("801"))
    assert parsed(fill(rows, graded("801"), id_column="sis user id")[1])[4][6] == "1"


def test_one_odd_maximum_loses_no_student(fill):
    def sheet(*grades):
        rows = moodle(*grades, word="Osallistuja", headings="a,b,c,d,e,f,g,h,i")
        rows[1][5] = "n/a"
        return rows

    assert fill(sheet())[1] == saved(sheet("7.5", "0"))


def test_a_worksheet_cut_down_to_what_moodle_needs(fill):
    rows = [["ID", "Cijfer", "Laatst gewijzigd (cijfer)"], ["Deelnemer801", "", "-"]]
    result, data = fill(rows)
    assert parsed(data)[1] == ["Deelnemer801", "15", "-"]
    assert "not scaled" in result.notes[0]


def test_marks_already_in_the_sheet(fill):
    rows = canvas("3.00", "EX")
    rows[5][6] = "9"
    result, data = fill(rows)
    assert [row[6] for row in parsed(data)[3:]] == ["7.5", "EX", "9", ""]
    assert all(s in result.describe() for s in ("had 3.00", "is excused", "own 9 stays"))


def test_a_name_that_does_not_fit_its_id_is_pointed_out(fill):
    assert "Check id" not in fill(canvas())[0].describe()
    assert "Check id" in fill(canvas(), [Record("801", "other", {TWO: Score(1, 2)})])[0].describe()


@pytest.mark.parametrize("heading", ["Lab 2 (70)", "Lesson 2 quiz (70)"])
def test_an_unclear_column_needs_an_option(fill, heading, tmp_path):
    rows = canvas()
    rows[0][5:7] = [heading, heading.replace("70", "71")]
    with pytest.raises(CourseError, match=r"--column.*\(70\).*\(71\)"):
        fill(rows)
    assert not (tmp_path / "out.csv").exists()
    assert parsed(fill(rows, columns={TWO: "71"})[1])[3][5:7] == ["4", "7.5"]
    with pytest.raises(CourseError, match="no usable column"):
        fill(rows, columns={TWO: "Current Score"})


def test_several_lessons(fill):
    records = [Record("801", "", {ONE: Score(1, 5), TWO: Score(2, 10)})]
    assert f"no column for {ONE}" in fill(canvas(), records)[0].notes[0]
    rows = canvas()
    rows[0][5] = "Token School lesson 1 (70)"
    assert parsed(fill(rows, records)[1])[3][5:7] == ["1", "2"]
    with pytest.raises(CourseError, match="--lesson"):
        fill(moodle(), records)
    assert fill(moodle(), records, lessons=[TWO])[1] == saved(moodle("2"))


@pytest.mark.parametrize(
    ("maximum", "grade"),
    [("1,000.00", "750"), ("1.000,00", "750"), ("1,0E+00", "0.75"), ("", "15")],
)
def test_scaling(fill, maximum, grade):
    rows = canvas()
    rows[2][6] = maximum
    assert parsed(fill(rows)[1])[3][6] == grade
    assert parsed(fill(rows, scale=False)[1])[3][6] == "15"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04 workbook", "xlsx"),
        (b"", "empty"),
        (b"name,score,comment\nStudent 001,3,x\n", "neither"),
        (saved(canvas()[:3]), "no students"),
        (saved(canvas()).replace(b"10.00", b"1.000"), 'line 3: the maximum "1.000"'),
        (saved(canvas()).replace(b'"003, Student"', b"003, Student"), "line 6, has 9 cells"),
        (saved(canvas()).replace(b'"003, Student"', b'"003, Student'), "line 6.*quotation"),
        (saved(moodle()).replace(b"Maximum Grade", b"Scale"), "scale"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_sheets(fill, data, cause):
    with pytest.raises(CourseError, match=cause):
        fill(data)


def test_the_sheet_is_never_written_over(tmp_path):
    (tmp_path / "a.csv").write_bytes(saved(canvas()))
    with pytest.raises(CourseError, match="never written over"):
        fill_sheet(RECORDS, tmp_path / "a.csv", tmp_path / ".." / tmp_path.name / "a.csv")


def test_a_name_in_the_sheet_does_not_stay_a_formula(fill):
    rows = canvas()
    rows[3][0], rows[4][0], rows[5][0] = "=1+1", '="=2+2"', '="a"&B1&"c"'
    names = [row[0] for row in parsed(fill(rows)[1])[3:6]]
    assert names == ["'=1+1", '="=2+2"', '\'="a"&B1&"c"']


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text(' ,;"\t\r\naé|', max_size=8), st.sampled_from(",;\t"))
def test_any_other_cell_survives(tmp_path_factory, text, delimiter):
    folder, rows = tmp_path_factory.mktemp("cells"), canvas()
    rows[3][4] = text
    (folder / "a.csv").write_bytes(saved(rows, delimiter=delimiter))
    data = fill_sheet(RECORDS, folder / "a.csv", folder / "b.csv").path.read_bytes()
    rows[3][6], rows[4][6] = "7.5", "0"
    assert data == saved(rows, delimiter=delimiter)


def test_plain_csv(tmp_path):
    records = [
        Record("007", "Élève, 007", {ONE: Score(1 / 3, 5), TWO: Score(10, 10)}),
        Record("-8+1", " =SUM(A1)", {ONE: Score(5, 5), TWO: Score(3, 10, "Cut short.")}),
        Record("009", "@x", {ONE: Score(0, 5)}),
    ]
    result = write_csv(records, tmp_path / "grades.csv")
    assert parsed(result.path.read_bytes()) == [
        ["student", "name", ONE, TWO, "total", "max_points", "review", "late"],
        ["007", "Élève, 007", "0.33", "10", "10.33", "15", "", ""],
        ["'-8+1", "' =SUM(A1)", "5", "", "", "15", f"{TWO}: Cut short.", ""],
        ["009", "'@x", "0", "", "0", "15", "", ""],
    ]
    assert (result.filled, result.missing[0].student, result.review[0].student) == (
        4,
        "009",
        "-8+1",
    )


def test_nothing_to_export(tmp_path):
    with pytest.raises(CourseError, match="no grades"):
        write_csv([], tmp_path / "grades.csv")
    with pytest.raises(CourseError, match="not been graded"):
        write_csv(RECORDS, tmp_path / "grades.csv", lessons=[ONE])
