"""Exporting the history as CSV or JSON."""

import csv
import io
import json
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct, to_builtins

from srmgen.common.atomic_files import write_atomically
from srmgen.errors import SrmgenError, UsageError
from srmgen.study.history.records import Answer, Mock, MockResponse, QuestionRecord, Skill
from srmgen.study.history.store import History

EXPORT_VERSION = 1
_TIMESTAMP_COLUMNS = ("at", "reviewed", "due", "started", "finished", "timestamp")
_INTERNAL_COLUMNS = ("question_id", "running_since", "paper_digest", "struck_letters", "is_open")


def export_history(history: History, path: Path) -> None:
    """Write `history` to the new file `path`, whose suffix selects the format.

    CSV holds the answers. JSON adds the skills, mocks and questions, but no problem or paper.
    """
    encoders = {".csv": _encode_csv, ".json": _encode_json}
    if path.suffix.lower() not in encoders:
        raise UsageError("Give --export a file name that ends in .csv or .json.")
    if path.exists():
        raise SrmgenError(f"{path} already exists. Choose another name, or remove it first.")
    write_atomically(path, encoders[path.suffix.lower()](history))


def _serialize_rows(history: History, row_type: type[Struct]) -> list[dict[str, object]]:
    return [
        {
            name: datetime.fromtimestamp(value, UTC).isoformat(timespec="seconds")
            if value and name in _TIMESTAMP_COLUMNS
            else value
            for name, value in to_builtins(row).items()
            if name not in _INTERNAL_COLUMNS
        }
        for row in history.load_table(row_type)
    ]


def _encode_json(history: History) -> bytes:
    tables: dict[str, type[Struct]] = {
        "answers": Answer,
        "skills": Skill,
        "mocks": Mock,
        "mock_answers": MockResponse,
        "questions": QuestionRecord,
    }
    content = {name: _serialize_rows(history, row_type) for name, row_type in tables.items()}
    return json.dumps({"version": EXPORT_VERSION, "exam": history.exam, **content}, indent=1).encode()


def _encode_csv(history: History) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(
        text,
        [name for name in Answer.__struct_encode_fields__ if name not in ("feedback", *_INTERNAL_COLUMNS)],
        extrasaction="ignore",
    )
    writer.writeheader()
    for answer in _serialize_rows(history, Answer):
        # Without the apostrophe a spreadsheet would evaluate =1+1 and parse 3/5 as a date.
        writer.writerow(answer | {"typed": answer["typed"] and f"'{answer['typed']}"})
    return text.getvalue().encode("utf-8-sig")
