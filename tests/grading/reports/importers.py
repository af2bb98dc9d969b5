"""Strict models of the gradebook importers, with the fallbacks that can misassign a score.

The rules are those of Canvas's lib/gradebook_importer.rb and Moodle's grade/import/csv/classes/load_data.php.
"""

import csv
import io
import re
from typing import NamedTuple

NEW_MOODLE_ITEM_MAX_GRADE = 100
NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")


class User(NamedTuple):
    """An account in an LMS."""

    id: int
    name: str
    sis_id: str = ""
    login: str = ""
    email: str = ""


def read_rows(content):
    """Return the rows of the CSV `content`, which must be rectangular UTF-8 with no byte order mark."""
    rows = list(csv.reader(io.StringIO(content.decode("utf-8"), newline=""), strict=True))
    assert not rows[0][0].startswith("\ufeff") and len(set(map(len, rows))) == 1
    return rows


def find_canvas_user(row, users):
    """Return the first of `users` to match `row` by ID, SIS User ID, SIS Login ID and name, in that order."""
    name, canvas_id, sis_id, login = row[:4]
    leading_digits = re.match("[0-9]*", canvas_id)[0]  # as Ruby's String#to_i reads it
    matches = [
        *(user for user in users if leading_digits and user.id == int(leading_digits)),
        *(user for user in users if sis_id and user.sis_id == sis_id),
        *(user for user in users if login and user.login == login),
        *(user for user in users if user.name == name),
    ]
    return matches[0] if matches else None


def import_into_canvas(content, users):
    """Return the new assignment's title, its points, and the grades in `content` by the id of `users`."""
    header, *rows = read_rows(content)
    assert header[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    (title,) = header[5:]
    assert not re.search("(Current|Final) (Score|Points|Grade)|Override (Score|Grade)", title)
    assert not re.search(r"\s\([0-9]+\)$", title), "the number would select an existing assignment"
    column_index = header.index(title)
    points, grades = None, {}
    for row in rows:
        if "Points Possible" in row[0]:
            points = float(row[column_index])
        elif user := find_canvas_user(row, users):
            assert user.id not in grades and (not row[column_index] or NUMBER.fullmatch(row[column_index]))
            grades[user.id] = float(row[column_index]) if row[column_index] else None
    return title, points, grades


def import_into_moodle(content, users, heading, max_grade=NEW_MOODLE_ITEM_MAX_GRADE):
    """Return the grades in the column `heading` of `content`, by the id of `users`."""
    header, *rows = read_rows(content)
    field = {"Email address": "email", "Username": "login", "ID number": "sis_id"}[header[0]]
    normalize = str if field == "sis_id" else str.lower
    user, grades = None, {}
    for row in rows:
        if row[0] not in ("", "0"):  # Otherwise the previous row's user gets the grade.
            (user,) = (user for user in users if normalize(getattr(user, field)) == normalize(row[0]))
        value = row[header.index(heading)]
        assert value in ("", "-") or (NUMBER.fullmatch(value) and float(value) <= max_grade)
        grades[user.id] = None if value in ("", "-") else float(value)
    return grades
