"""How often each option of a choice part was selected, whatever letter it had on each paper."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean

from srmgen.answers.values import normalize_categorical_key
from srmgen.grading.model import PartGrade
from srmgen.model.part import Part

MIN_SUSPICIOUS_COUNT = 3  # fewer students who agree on a wrong response are no evidence against the key


@dataclass
class OptionCounts:
    """The selections in one version of a choice part, in the letters of `part` on the paper `paper_id`."""

    paper_id: str
    part: Part
    student_count: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # by letter
    _correct_rest_scores: list[float] = field(default_factory=list)
    _incorrect_rest_scores: dict[str, list[float]] = field(default_factory=dict)  # by the selected letters

    @property
    def key_letters(self) -> list[str]:
        """The letters of the key."""
        return normalize_categorical_key(self.part.type, self.part.exact).split(",")

    @property
    def suspected_key(self) -> str | None:
        """The incorrect response that more students gave than the key, if they did as well elsewhere."""
        response, scores = max(
            self._incorrect_rest_scores.items(), key=lambda item: len(item[1]), default=("", [])
        )
        if len(scores) < MIN_SUSPICIOUS_COUNT or len(scores) <= len(self._correct_rest_scores):
            return None
        return response if fmean(scores) >= fmean(self._correct_rest_scores or [0]) else None

    def add_grade(self, part_grade: PartGrade, rest_score: float) -> None:
        """Record the selection in `part_grade`, by a student with `rest_score` on the other problems."""
        self.student_count += 1
        verdict = part_grade.verdict
        if verdict.status not in ("correct", "incorrect"):
            return
        letter_by_text = {option.text: option.letter for option in self.part.options}
        selected_letters = verdict.parsed_text.split(", ")
        letters = sorted(
            letter_by_text[option.text]
            for option in part_grade.part.options
            if option.letter in selected_letters
        )
        self.counts.update(letters)
        if verdict.status == "correct":
            self._correct_rest_scores.append(rest_score)
        else:
            self._incorrect_rest_scores.setdefault(", ".join(letters) or "none", []).append(rest_score)
