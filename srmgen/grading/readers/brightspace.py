"""Brightspace's attempt details, which have a row per question or option, pivoted to a row per attempt."""

from collections import defaultdict
from dataclasses import replace

from srmgen.errors import SrmgenError
from srmgen.tables import Row, Table

REQUIRED_HEADINGS = ("Q #", "Q Type", "Q Text", "Answer", "Answer Match")
WRITTEN_TYPES = ("LA", "WR")
SELECTION_STATES = ("checked", "unchecked")

type Record = dict[str, str]  # a row's cells, by heading


def is_attempt_details(header: list[str]) -> bool:
    """Return whether `header` is that of a Brightspace attempt details export."""
    return set(REQUIRED_HEADINGS) <= set(header)


def pivot_attempts(table: Table) -> Table:
    """Return `table` with one row per attempt: its columns, then Moodle's "Question N" and "Response N"."""
    attempt_column_count = min(
        table.header.index(heading) for heading in ("Section #", "Q #") if heading in table.header
    )
    attempts: dict[tuple[str, ...], tuple[int, defaultdict[str, list[Record]]]] = {}
    records = []
    for row in table.rows:
        if overflow_error := table.find_overflow_error(row):
            raise SrmgenError(f"{table.path}, {table.format_location(row)}: {overflow_error}")
        record = dict(zip(table.header, row.cells, strict=True))
        records.append(record)
        _, questions = attempts.setdefault(
            tuple(row.cells[:attempt_column_count]), (row.number, defaultdict(list))
        )
        if questions[record["Q #"]] and questions[record["Q #"]][0]["Q Text"] != record["Q Text"]:
            raise SrmgenError(
                f"{table.path}, {table.format_location(row)}: two questions have Q # {record['Q #']}."
            )
        questions[record["Q #"]].append(record)
    short_answer_heading = _select_short_answer_heading(table, list(filter(_is_short_answer, records)))
    question_numbers = list(dict.fromkeys(record["Q #"] for record in records))
    rows = []
    for attempt_cells, (row_number, questions) in attempts.items():
        cells = list(attempt_cells)
        for group in (questions[number] for number in question_numbers):
            cells += [group[0]["Q Text"], _read_response(group, short_answer_heading)] if group else ["", ""]
        rows.append(Row(row_number, cells))
    headings = [f"{prefix} {number}" for number in question_numbers for prefix in ("Question", "Response")]
    return replace(table, header=table.header[:attempt_column_count] + headings, rows=rows)


def _is_short_answer(record: Record) -> bool:
    return record["Q Type"] not in WRITTEN_TYPES and record["Answer Match"].casefold() not in SELECTION_STATES


def _select_short_answer_heading(table: Table, records: list[Record]) -> str:
    """Return the heading of the responses in `records`: "Answer" or "Answer Match".

    The other column is empty or holds the keys.
    """
    headings = ("Answer", "Answer Match")
    if all(record["Answer"] == record["Answer Match"] for record in records):
        return "Answer"
    nonempty_headings = [heading for heading in headings if any(record[heading] for record in records)]
    question_count = len({record["Q Text"] for record in records})
    varying_headings = [
        heading
        for heading in nonempty_headings
        if len({(record["Q Text"], record[heading]) for record in records if record[heading]})
        > question_count
    ]
    # If no response scored, a single non-empty column could be the keys of questions that nobody answered.
    has_credit = any(record.get("Score", "").strip("0.,") for record in records)
    for candidates in (nonempty_headings if has_credit else [], varying_headings):
        if len(candidates) == 1:
            return candidates[0]
    raise SrmgenError(
        f"{table.path}: either 'Answer' or 'Answer Match' could hold the short-answer responses. "
        "In those rows, clear the column that holds the keys."
    )


def _read_response(records: list[Record], short_answer_heading: str) -> str:
    if records[0]["Answer Match"].casefold() in SELECTION_STATES:
        return ", ".join(
            record["Answer"] for record in records if record["Answer Match"].casefold() == "checked"
        )
    values = [record[short_answer_heading if _is_short_answer(record) else "Answer"] for record in records]
    if len(values) == 1:
        return values[0]
    return "; ".join(f"part {number}: {value}" for number, value in enumerate(values, 1))
