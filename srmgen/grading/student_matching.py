"""Identification of a submission's student and paper. A contradictory identity matches no student."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations

from srmgen.catalog.rosters.name_matching import compare_names
from srmgen.catalog.rosters.reader import Student, build_student, casefold_name
from srmgen.catalog.rosters.student_columns import EMAIL, StudentIdentity
from srmgen.common.text import format_truncated_list
from srmgen.grading.student_index import IdentityError, StudentIndex
from srmgen.model.problems import Paper, ProblemSet
from srmgen.model.versions import group_papers_by_version, list_distinct_papers

SPARE_MARKER = "(spare)"


@dataclass(frozen=True)
class Identification:
    """The `student` and `paper` that a submission belongs to."""

    student: Student  # the roster's record, if there is one
    paper: Paper
    note: str = ""  # a discrepancy that was accepted


class PaperRegistry:
    """The papers of `problem_set`, and the students to whom they are assigned."""

    def __init__(self, problem_set: ProblemSet) -> None:
        self._papers = {paper.id.casefold(): paper for paper in problem_set.papers}
        self._papers_by_version = group_papers_by_version(problem_set.papers)
        self._versions = {
            paper.id.casefold(): paper for paper in list_distinct_papers(problem_set.papers) if paper.version
        }
        self.paper_by_student = {build_owner(paper): paper for paper in problem_set.papers if paper.student}
        self.student_index = StudentIndex(self.paper_by_student)

    @property
    def needs_paper(self) -> bool:
        """Whether a submission must name its paper, because the set has several and no roster."""
        return len(self._papers) > 1 and not self.paper_by_student

    def find_paper(self, paper_id: str) -> Paper | None:
        """Return the paper that `paper_id` denotes, such as "b" or "Version B", or None.

        A version that several students share gives an unnamed paper whose id is that version.
        """
        key = casefold_name(paper_id)
        letters = re.sub(r"\b(paper|version|form|exam|test|quiz)\b|[\s:().]", "", key)
        return self._papers.get(key) or self._papers.get(letters) or self._versions.get(letters)

    def identify_submission(
        self, identity: StudentIdentity, paper_ids: Iterable[str], submitters: Collection[Student] = ()
    ) -> Identification:
        """Return the student and paper that `identity` and `paper_ids` determine, or raise IdentityError.

        `submitters` are the students identified by other rows.
        """
        paper = self.resolve_paper(paper_ids)
        candidates = self.student_index.find_candidates(identity, submitters)
        if paper and paper.id == paper.version:
            return self._identify_with_version(identity, paper.id, candidates)
        return self._identify_with_paper(identity, paper, candidates)

    def _identify_with_version(
        self, identity: StudentIdentity, version: str, candidates: list[Student]
    ) -> Identification:
        """Identify `identity` among `candidates`. `version` checks the student, and never selects one."""
        if not identity:
            raise IdentityError(f"version {version} does not identify a student. Give the name or the id.")
        if not candidates:
            return self._identify_without_roster(identity, self._papers_by_version[version][0])
        identification = self._identify_with_paper(identity, None, candidates)
        if identification.paper.version != version:
            raise IdentityError(
                f"{identification.student} was given version {identification.paper.version}, not {version}. "
                f"Correct the version; or, if they did sit {version}, add '{SPARE_MARKER}' to the name "
                "and clear the id and email."
            )
        return identification

    def _identify_with_paper(
        self, identity: StudentIdentity, paper: Paper | None, candidates: list[Student]
    ) -> Identification:
        if paper and paper.student and self._is_owner(paper, identity, candidates):
            candidates = [build_owner(paper)]
        if len(candidates) > 1 and not paper:
            raise IdentityError(
                f"{identity} could be {' or '.join(map(str, candidates))}. Give the id or the paper."
            )
        if candidates:
            student, assigned_paper = candidates[0], self.paper_by_student[candidates[0]]
            if paper and paper is not assigned_paper:
                raise IdentityError(
                    f"{student} was given paper {assigned_paper.id}, not {paper.id}. Correct the paper; or, "
                    f"if they did sit {paper.id}, add '{SPARE_MARKER}' to the name "
                    "and clear the id and email."
                )
            return Identification(student, assigned_paper, self._describe_discrepancy(identity, student))
        return self._identify_without_roster(identity, paper)

    def _is_owner(self, paper: Paper, identity: StudentIdentity, candidates: list[Student]) -> bool:
        """Return whether `identity`, which matches `candidates`, is the student assigned to `paper`.

        A paper id is easily mistyped, so it confirms a name variant only if that matches no other student.
        """
        owner = build_owner(paper)
        if candidates or not identity:
            return owner in candidates or not identity
        return bool(identity.names) and all(
            compare_names(name, owner.name).is_complete
            and not self.student_index.find_name_conflict(name, owner, ())
            and not self.student_index.find_unknown_ids(identity, owner)
            and not any(
                compare_names(name, other.name).is_complete
                for other in self.student_index.find_similar(name)
                if other != owner
            )
            for name in identity.names
        )

    def _identify_without_roster(self, identity: StudentIdentity, paper: Paper | None) -> Identification:
        for name, other_name in combinations(identity.names, 2):
            if not (compare_names(name, other_name).score or compare_names(other_name, name).score):
                raise IdentityError(
                    f"the names {name} and {other_name} have nothing in common. "
                    "Correct one, or choose a column with --name-column."
                )
        student = build_student(identity)
        if self.paper_by_student and identity:
            if not paper or (paper.student and SPARE_MARKER not in casefold_name(identity.name)):
                raise IdentityError(
                    f"{identity} is not on the roster. Correct that; or, if they sat a copy of another "
                    f"student's paper, give that paper and add '{SPARE_MARKER}' to the name."
                )
            note = f"{identity} is not on the roster, and was marked on paper {paper.id}."
            return Identification(student, paper, note)
        if paper is None and len(self._papers) > 1:
            reason = "no name, id, email or paper is given" if self.paper_by_student else "no paper is given"
            raise IdentityError(f"{reason}. The set has {self._format_paper_ids()}.")
        paper = paper or next(iter(self._papers.values()))
        return Identification(build_owner(paper) if paper.student else student, paper)

    def _describe_discrepancy(self, identity: StudentIdentity, student: Student) -> str:
        differences = [
            f"the name {name}" for name in identity.names if not self.student_index.find_by_name(name)
        ]
        differences += map(str, self.student_index.find_unknown_ids(identity, student))
        differences += (
            str(identifier)
            for identifier in identity.identifiers
            if identifier.kind == EMAIL
            and student.email
            and not self.student_index.find_by_identifier(identifier, identity)
        )
        if not differences:
            return ""
        return f"marked as {student}, although the roster does not have {' or '.join(differences)}."

    def resolve_paper(self, paper_ids: Iterable[str]) -> Paper | None:
        """Return the paper that all non-empty `paper_ids` denote, if any, or raise IdentityError."""
        papers = {}
        for paper_id in filter(None, paper_ids):
            if (paper := self.find_paper(paper_id)) is None:
                raise IdentityError(
                    f"there is no paper {paper_id[:40]!r}. The set has {self._format_paper_ids()}."
                )
            papers[paper.id] = paper
        # A paper id and its own version agree.
        implied_versions = {paper.version for paper in papers.values() if paper.id != paper.version}
        papers = {paper_id: paper for paper_id, paper in papers.items() if paper_id not in implied_versions}
        if len(papers) > 1:
            raise IdentityError(f"more than one paper is given: {format_truncated_list(list(papers))}.")
        return next(iter(papers.values()), None)

    def _format_paper_ids(self) -> str:
        paper_ids = format_truncated_list([paper.id for paper in self._papers.values()])
        versions = format_truncated_list([paper.id for paper in self._versions.values()])
        return f"the versions {versions} and the papers {paper_ids}" if versions else paper_ids


def build_owner(paper: Paper) -> Student:
    """Return the student on the roster to whom `paper` is assigned."""
    return Student(paper.student or "", paper.student_id, paper.email, frozendict(paper.lms_ids))
