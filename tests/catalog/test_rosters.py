import pytest

from srmgen.catalog.rosters.reader import Student, read_roster
from srmgen.catalog.rosters.student_columns import ColumnOptions
from srmgen.errors import SrmgenError


def read_roster_text(tmp_path, text):
    path = tmp_path / "roster.csv"
    path.write_text(text, encoding="utf-8")
    return read_roster(path)


@pytest.mark.parametrize(
    "text",
    [
        "name,id\nAna Peña,007\n",
        "Class list\n\nStudent ID;Full Name;Email\n007; Ana  Pen\u0303a ;a@example.org\n",
        "Last name,First name,ID number\nPeña,Ana,007\n",
        "Student names\nName,ID\nAna Peña,007\n",
        "Student,Full name\n007,Ana Peña\n",
        "ID,Start time,Completion time,Email,Name,Student ID\n4,,,anonymous,Ana Peña,007\n",
        "Name,Surname,ID\nAna,Peña,007\n",
        "Student,ID,Section\n    Points Possible,,\nAna Peña,007,1\n",
    ],
)
def test_common_roster_formats_are_read(tmp_path, text):
    assert [(student.name, student.id) for student in read_roster_text(tmp_path, text)] == [
        ("Ana Peña", "007")
    ]


@pytest.mark.parametrize("header", ["name", "Student name", "Class list\nStudent name"])
def test_one_column_keeps_its_commas_and_spaces(tmp_path, header):
    assert read_roster_text(tmp_path, f"{header}\nDoe, Jane\nBo Li\n") == [
        Student("Doe, Jane"),
        Student("Bo Li"),
    ]


def test_ids_distinguish_duplicate_names(tmp_path):
    assert read_roster_text(tmp_path, "name,id\nBo Li,1\nBo Li,2\n") == [
        Student("Bo Li", "1"),
        Student("Bo Li", "2"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "It is empty"),
        ("name,id\n", "lists no students"),
        ("Ann\nBo\n", "headed 'name'.*'Ann'"),
        ('"Learner","Email"\n"Ann","a@example.org"\n', "No name column.*--name-column.*'Learner, Email'"),
        ("name\nAnn\nBo\nann\n", "row 4: ann is also in row 2"),
        ("name,id\nAnn,1\nBo,1\n", r"row 3: Bo \(1\) repeats the id in row 2"),
        ("name,id\nAnn,1\n,2\n", "row 3: the name is missing"),
        ("name,id\nDoe, Jane,1\n", "row 2: it has 3 cells"),
    ],
)
def test_an_invalid_roster_error_names_the_row(tmp_path, text, message):
    with pytest.raises(SrmgenError, match=message):
        read_roster_text(tmp_path, text)


CANVAS_ROWS = """ID,SIS User ID,SIS Login ID,Section,Quiz 1 (901),Current Score
{padding},,,,,Manual Posting,
    Points Possible{padding},,,,,10.00,(read only)
{ana},501,0017,apena,Sec 1,8.00,80
{bo},502,,bli,Sec 1,EX,
{test},599,,abcdef0123,Sec 1,,
"""


@pytest.mark.parametrize(
    ("heading", "padding", "cells", "expected_names"),
    [
        ("Student", "", ['"Peña, Ana"', '"Li, Bo"', '"Student, Test"'], ["Peña, Ana", "Li, Bo"]),
        ("LastName,FirstName", ",", ["Peña,Ana", "Li,Bo", "Student,Test"], ["Ana Peña", "Bo Li"]),
    ],
)
def test_canvas_gradebook(tmp_path, heading, padding, cells, expected_names):
    rows = CANVAS_ROWS.format(padding=padding, ana=cells[0], bo=cells[1], test=cells[2])
    assert read_roster_text(tmp_path, f"{heading},{rows}") == [
        Student(expected_names[0], "0017", None, frozendict(canvas_id="501", sis_id="0017", login="apena")),
        Student(expected_names[1], "502", None, frozendict(canvas_id="502", login="bli")),
    ]


def test_moodle_gradebook_with_duplicate_names_and_empty_id_numbers(tmp_path):
    text = (
        '"First name","Last name","ID number",Institution,Department,"Email address","Quiz: One (Real)",'
        '"Last downloaded from this course"\n'
        "Ana,Peña,0017,,,ana@example.org,-,1799000000\nCy,Ng,,,,cy@example.org,-,1799000000\n"
        "Bo,Li,,,,bli1@example.org,8.00,1799000000\nBo,Li,,,,bli2@example.org,-,1799000000\n"
    )
    assert read_roster_text(tmp_path, text) == [
        Student("Ana Peña", "0017", "ana@example.org", frozendict(id_number="0017")),
        Student("Cy Ng", None, "cy@example.org"),
        Student("Bo Li", "bli1", "bli1@example.org"),
        Student("Bo Li", "bli2", "bli2@example.org"),
    ]


def test_brightspace_gradebook(tmp_path):
    text = (
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#0017,#p1,One,Pupil,p1@example.org,#\n#0042,#p2,One,Pupil,p2@example.org,#\n"
        "#,#demo,ZZStudent,ZZDemo,,#\n"
    )
    assert read_roster_text(tmp_path, text) == [
        Student("Pupil One", "0017", "p1@example.org", frozendict(org_defined_id="0017", login="p1")),
        Student("Pupil One", "0042", "p2@example.org", frozendict(org_defined_id="0042", login="p2")),
    ]


def test_options_select_columns(tmp_path):
    path = tmp_path / "roster.csv"
    path.write_text("ID,Learner,Matrikel,Parent email,Kontakt\n1,Ann,007,p@example.org,a@example.org\n")
    options = ColumnOptions(name="learner", id="Matrikel", email="Kontakt")
    assert read_roster(path, options) == [Student("Ann", "007", "a@example.org")]
    with pytest.raises(SrmgenError, match="--id-column 'Nr' matches 0 headings"):
        read_roster(path, ColumnOptions(name="Learner", id="Nr"))


@pytest.mark.parametrize(("encoding", "expected_name"), [("cp1250", "Ola £êcka"), ("utf-16", "Ola Łęcka")])
def test_only_a_non_unicode_roster_warns_and_shows_a_name(tmp_path, caplog, encoding, expected_name):
    path = tmp_path / "roster.csv"
    path.write_text("Town,Name\nKraków,Bo Li\n,Ola Łęcka\n", encoding=encoding)
    assert read_roster(path)[1].name == expected_name
    assert ("read as Windows-1252, which gives 'Ola £êcka'" in caplog.text) == (encoding == "cp1250")
