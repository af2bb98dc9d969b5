import pytest
from msgspec.structs import replace

from srmgen.catalog.rosters.reader import read_roster
from srmgen.grading.reports.lms_gradebooks import build_lms_gradebooks
from srmgen.model.part import Part
from tests.grading.reports.importers import User, import_into_canvas, import_into_moodle, read_rows
from tests.grading.samples import ARITHMETIC, build_paper, build_problem, build_set, grade_text

USERS = [
    User(501, "Peña, Ana", "0017", "apena", "ana@uni.edu"),
    User(502, "Li, Bo", "0042", "bli", "bo@uni.edu"),
    User(503, "Li, Bo", "42", "bli2", "bo2@uni.edu"),
    User(504, "=Cy", "0050", "cy", "cy@uni.edu"),
    User(17, "Other, Olga", "501", "olga", "olga@uni.edu"),
]
CANVAS_ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,Email
    Points Possible,,,,,
"Peña, Ana",501,0017,apena,S1,Ana@uni.edu
"Li, Bo",502,0042,bli,S1,bo@uni.edu
"Li, Bo",503,42,bli2,S1,bo2@uni.edu
=Cy,504,0050,cy,S1,cy@uni.edu
"""
PERCENT_HEADING = "Quiz <1> (%)"


@pytest.fixture
def build_gradebooks(tmp_path):
    def build_gradebooks(roster, rows, *, problems=ARITHMETIC, title="Quiz <1>", overrides=""):
        (tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
        (tmp_path / "overrides.csv").write_text(f"student,part,points\n{overrides}", encoding="utf-8")
        papers = [
            build_paper(letter, problems, item.name, item.id, email=item.email, lms_ids=dict(item.lms_ids))
            for letter, item in zip("ABCDEF", read_roster(tmp_path / "roster.csv"), strict=False)
        ]
        grades = grade_text(tmp_path, f"student,paper,1,2\n{rows}", replace(build_set(*papers), title=title))
        gradebooks = build_lms_gradebooks(grades)
        return gradebooks.files, "\n".join(gradebooks.messages)

    return build_gradebooks


def test_namesakes_leading_zeros_and_formula_names_reach_their_own_accounts(build_gradebooks):
    files, _ = build_gradebooks(CANVAS_ROSTER, ",A,7,12\n,C,7,0\n,B,0,0\n,D,0,12\n")
    expected = {501: 2, 502: 0, 503: 1, 504: 1}
    assert import_into_canvas(files["canvas.csv"], USERS) == ("Quiz <1>", 2, expected)
    assert import_into_moodle(files["moodle.csv"], USERS, "Quiz <1> (out of 2)", 2) == expected
    assert import_into_moodle(files["moodle.csv"], USERS, PERCENT_HEADING) == {
        501: 100,
        502: 0,
        503: 50,
        504: 50,
    }
    assert not any(cell.startswith("=") for file in files.values() for row in read_rows(file) for cell in row)


def test_a_namesake_who_left_the_course_is_not_matched_by_name(build_gradebooks):
    files, _ = build_gradebooks(CANVAS_ROSTER, ",B,7,12\n")
    assert import_into_canvas(files["canvas.csv"], [user for user in USERS if user.id != 502])[2] == {}


def test_absent_blank_repeated_and_spare_rows_give_no_grade(build_gradebooks):
    files, messages = build_gradebooks(
        CANVAS_ROSTER, ",A,7,12\n,A,0,0\n,B,,\n,C,7,0\nOlga Other (spare),D,7,12\n"
    )
    assert import_into_canvas(files["canvas.csv"], USERS)[2] == {501: None, 503: 1}
    assert import_into_moodle(files["moodle.csv"], USERS, PERCENT_HEADING) == {501: None, 503: 50}
    assert "by hand: Olga Other (spare)" in messages and "dealt with: Peña, Ana" in messages


def test_a_student_stays_empty_until_the_proof_is_marked(build_gradebooks):
    problems = [ARITHMETIC[0], build_problem("own", Part(id="proof", type="manual", exact="", points="4"))]
    files, _ = build_gradebooks(
        CANVAS_ROSTER, ",A,7,\n,D,7,\n,B,,\n", problems=problems, overrides="Ana Peña,2,3"
    )
    assert import_into_canvas(files["canvas.csv"], USERS)[1:] == (5, {501: 4, 504: None})
    assert import_into_moodle(files["moodle.csv"], USERS, PERCENT_HEADING) == {501: 80, 504: None}


def test_a_bonus_is_capped_only_for_moodle_and_an_absent_student_gets_none(build_gradebooks):
    files, messages = build_gradebooks(CANVAS_ROSTER, ",A,7,0\n,B,,\n", overrides="*,2,drop\n*,total,+0.5")
    assert import_into_canvas(files["canvas.csv"], USERS)[1:] == (1, {501: 1.5})
    assert import_into_moodle(files["moodle.csv"], USERS, PERCENT_HEADING) == {501: 100}
    assert "Capped at full marks" in messages


@pytest.mark.parametrize("heading", ["room", "Section ID", "Current Score", "Section"])
def test_a_plain_id_is_uploaded_nowhere(build_gradebooks, heading):
    files, messages = build_gradebooks(f"Student,ID,{heading}\nAna Peña,17,3\n", ",A,7,12\n")
    assert files == {}
    assert "No canvas.csv: the roster gives no 'Canvas ID'" in messages and "'Email address'" in messages


def test_a_plain_id_beside_a_sis_id_is_not_a_canvas_id(build_gradebooks):
    files, _ = build_gradebooks("Name,ID,SIS ID\nAna Peña,17,0017\n", ",A,7,12\n")
    assert import_into_canvas(files["canvas.csv"], USERS)[2] == {501: 2}


def test_a_malformed_canvas_id_is_not_used(build_gradebooks):
    files, _ = build_gradebooks("name,Canvas ID,SIS User ID\nPoints Possible Ana,17x,0017\n", ",A,7,0\n")
    assert import_into_canvas(files["canvas.csv"], USERS)[1:] == (2, {501: 1})


def test_moodle_omits_a_missing_or_shared_identifier(build_gradebooks):
    roster = "name,email\nAna Peña,ana@uni.edu\nBo Li,\nCy,home@uni.edu\nDi,HOME@uni.edu\n"
    files, messages = build_gradebooks(roster, ",A,7,12\n,B,0,0\n,C,7,0\n,D,0,0\n")
    assert import_into_moodle(files["moodle.csv"], USERS, PERCENT_HEADING) == {501: 100}
    assert "'Email address': Bo Li, Cy, Di." in messages


def test_moodle_matches_on_the_column_that_covers_most_students(build_gradebooks):
    roster = "name,ID number,email\nAna Peña,0017,ana@uni.edu\nBo Li,0042,\n"
    files, _ = build_gradebooks(roster, ",A,7,12\n,B,7,0\n")
    assert import_into_moodle(files["moodle.csv"], USERS, PERCENT_HEADING) == {501: 100, 502: 50}
    assert "canvas.csv" not in files


@pytest.mark.parametrize(
    "title", ["ID", "Section", "Final Grade exam", "Midterm (2027)", 'A, "B";\nC', "=1+1"]
)
def test_any_title_becomes_a_new_canvas_assignment(build_gradebooks, title):
    files, _ = build_gradebooks(CANVAS_ROSTER, ",A,7,0\n", title=title)
    assert import_into_canvas(files["canvas.csv"], USERS)[1:] == (2, {501: 1})


def test_without_a_roster_the_responses_supply_the_ids_and_totals_are_scaled(tmp_path):
    longer = [ARITHMETIC[0], replace(ARITHMETIC[1], parts=[replace(ARITHMETIC[1].parts[0], points="3")])]
    problem_set = build_set(build_paper("A", ARITHMETIC), build_paper("B", longer))
    sheet = "name,SIS User ID,paper,1,2\nAna,0017,A,7,0\nBo,0042,A,7,12\nCy,0050,B,0,12\n"
    content = build_lms_gradebooks(grade_text(tmp_path, sheet, problem_set)).files["canvas.csv"]
    assert import_into_canvas(content, USERS)[1:] == (2, {501: 1, 502: 2, 504: 1.5})
