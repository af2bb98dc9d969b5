"""The document that `srmgen grade --json` prints. Its keys are public."""

from srmgen.grading.grader import Grades
from srmgen.grading.item_analysis import ItemAnalysis
from srmgen.grading.model import SubmissionResult
from srmgen.grading.reports.totals import has_final_score, list_absent_students


def serialize_grades(grades: Grades, analysis: ItemAnalysis) -> dict[str, object]:
    """Return `grades` and their `analysis` as JSON-compatible data."""
    return {
        "students": [_serialize_result(result) for result in grades.results],
        "absent": [
            {"student": student.name, "id": student.id, "paper": paper.id}
            for student, paper in list_absent_students(grades)
        ],
        "questions": [
            {
                "kind": question.problem.kind,
                "occurrence": question.occurrence,
                "part": question.reference_part.id,
                "label": question.label,
                "number": question.number,
                "name": question.name,
                "dropped": bool(question.dropped_count),
                "pending": question.pending_count,
                "students": len(question.credits),
                "difficulty": question.difficulty,
                "discrimination": question.discrimination,
                "mistakes": dict(question.mistakes.most_common()),
                "options": [
                    {"paper": options.paper_id, "counts": dict(sorted(options.counts.items()))}
                    for options in question.option_counts.values()
                    if options.student_count
                ],
            }
            for question in analysis.questions
        ],
        "sheets": [
            {
                "name": sheet.name,
                "path": sheet.path,
                "students": len(sheet.submissions),
                "change": sheet.change,
            }
            for sheet in grades.sheets
        ],
        "reliability": analysis.reliability,
        "faults": grades.log.errors,
        "notes": grades.log.notes,
    }


def _serialize_result(result: SubmissionResult) -> dict[str, object]:
    submission = result.submission
    parts = [
        {
            "label": part_grade.part.label,
            "typed": part_grade.verdict.response,
            "read": part_grade.verdict.parsed_text,
            "status": part_grade.verdict.status,
            "mistake": part_grade.verdict.mistake,
            "feedback": part_grade.verdict.feedback,
            "follow_through": part_grade.verdict.follow_through,
            "score": float(part_grade.score),
            "out_of": float(part_grade.max_score),
            "review": part_grade.needs_review,
            "overridden": part_grade.override is not None,
            "dropped": part_grade.is_dropped,
            "pending": part_grade.is_pending,
            "comment": part_grade.comment,
        }
        for part_grade in result.part_grades
    ]
    identity_fields: dict[str, object] = {
        "student": submission.student.name,
        "id": submission.student.id,
        "paper": submission.paper.id,
        "sheet": submission.sheet_name,
        "row": submission.row_number,
    }
    return identity_fields | {
        "score": float(result.score),
        "out_of": float(result.max_score),
        "final_score": float(result.score) if has_final_score(result) else None,
        "complete": result.is_complete,
        "note": result.remark,
        "adjustments": [
            {"points": float(adjustment.points), "comment": adjustment.comment}
            for adjustment in result.adjustments
        ],
        "parts": parts,
    }
