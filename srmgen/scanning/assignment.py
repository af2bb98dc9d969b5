"""Deciding whose each scanned page is. A doubtful page is assigned to nobody."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from srmgen.catalog.rosters.reader import casefold_name
from srmgen.catalog.rosters.student_columns import STUDENT_ID, Identifier, StudentIdentity
from srmgen.common.text import format_truncated_list
from srmgen.grading.readers.scanned_sheet import MARKER_SCORE_SUFFIX
from srmgen.grading.student_index import IdentityError
from srmgen.grading.student_matching import SPARE_MARKER, PaperRegistry
from srmgen.model.problems import Paper, ProblemSet
from srmgen.scanning.model import Owner, ScannedPage


class Assignee(NamedTuple):
    """A student, identified by `key`, and the name, id and paper for their row of the class sheet."""

    key: str
    name: str
    id: str
    paper_id: str


class Assignment(NamedTuple):
    """The `pages` of each assignee's key and paper id, and the `unassigned` pages with the reason."""

    pages: dict[tuple[str, str], list[tuple[Assignee, ScannedPage]]]
    unassigned: list[tuple[ScannedPage, str]]


def _build_roster_assignee(paper: Paper) -> Assignee:
    return Assignee(f"paper {paper.id}", paper.student or "", paper.student_id or "", paper.id)


def _find_typed_assignee(owner: Owner, paper: Paper, registry: PaperRegistry) -> Assignee:
    """Return the student on the roster whom the instructor named as the `owner` of a sheet of `paper`."""
    name = owner.name.removesuffix(SPARE_MARKER).strip()
    identity = StudentIdentity(
        (name,) if name else (), (Identifier(STUDENT_ID, owner.id),) if owner.id else ()
    )
    candidates = registry.student_index.find_candidates(identity, ())
    if len(candidates) > 1:
        raise IdentityError(f"{identity} could be {' or '.join(map(str, candidates))}.")
    if candidates:
        own_paper, name = registry.paper_by_student[candidates[0]], candidates[0].name
        if (own_paper.version or own_paper.id) == (paper.version or paper.id):
            return _build_roster_assignee(own_paper)
    elif not owner.name.endswith(SPARE_MARKER):
        raise IdentityError(
            f"{identity} is not on the roster. If that is right, add '{SPARE_MARKER}' to the name."
        )
    key = f"spare {candidates[0] if candidates else casefold_name(name)}"
    return Assignee(key, f"{name} {SPARE_MARKER}", "", paper.id)


def _find_assignee(page: ScannedPage, paper: Paper, registry: PaperRegistry) -> Assignee:
    """Return the student to whom `page` of `paper` says that it belongs, or raise IdentityError."""
    assert page.identity
    if paper.student:
        if page.owner:
            return _find_typed_assignee(page.owner, paper, registry)
        if page.identity.value or page.identity.reason:
            raise IdentityError(
                f"The sheet was printed for {paper.student}, but its 'Not your sheet?' line is used."
            )
        return _build_roster_assignee(paper)
    name, student_id = page.owner or ("", page.identity.value)
    if not (name or student_id):
        raise IdentityError(f"The id is unclear. {page.identity.reason or 'Its grid is empty.'}")
    # A spreadsheet saves the id 007 as 7.
    key = f"id {casefold_name(student_id).lstrip('0')}" if student_id else f"name {casefold_name(name)}"
    return Assignee(key, name, student_id, paper.id)


def _list_differences(pages: Sequence[ScannedPage]) -> list[str]:
    """Return the headings of the responses that were read clearly, and differently, on copies of a page."""
    headings = (
        first.heading
        for page, other in combinations(pages, 2)
        for first, second in zip(page.readings, other.readings, strict=False)
        if first.value != second.value
        and not (first.reason or second.reason or first.heading.endswith(MARKER_SCORE_SUFFIX))
    )
    return list(dict.fromkeys(headings))


def _find_conflict(assignee: Assignee, page: ScannedPage, claims: list[tuple[Assignee, ScannedPage]]) -> str:
    """Return why `page` may not be of `assignee`, given all the `claims` to that student; else ""."""
    student = assignee.name or f"the id {assignee.id}"
    if len(paper_ids := sorted({claimant.paper_id for claimant, _ in claims})) > 1:
        return f"Pages of the papers {format_truncated_list(paper_ids)} all have {student}."
    copies = [other for _, other in claims if other.page_number == page.page_number]
    if differences := _list_differences(copies):
        return (
            f"{len(copies)} pages are page {page.page_number} for {student}, and they differ in "
            f"{format_truncated_list(differences)}. Two students may have used the same id or sheet."
        )
    return ""


def _find_lent_papers(pages: Sequence[ScannedPage], papers: dict[str, Paper]) -> set[str]:
    """Return the ids of the roster's papers of which a page exists only as marked by a borrower."""
    numbers: dict[bool, set[tuple[str, int]]] = {False: set(), True: set()}
    for page in pages:
        if papers[page.paper_id].student and page.identity:
            numbers[bool(page.identity.value or page.identity.reason)].add((page.paper_id, page.page_number))
    return {paper_id for paper_id, _ in numbers[True] - numbers[False]}


def assign_pages(problem_set: ProblemSet, pages: Iterable[ScannedPage]) -> Assignment:
    """Group the readable `pages` of `problem_set` by student. Their order plays no part."""
    registry, papers = PaperRegistry(problem_set), {paper.id: paper for paper in problem_set.papers}
    pages = [page for page in pages if page.paper_id in papers and not page.is_discarded]
    lent_paper_ids = _find_lent_papers(pages, papers)
    assignment = Assignment(defaultdict(list), [])
    claims_by_key = defaultdict(list)
    for page in pages:
        try:
            assignee = _find_assignee(page, papers[page.paper_id], registry)
        except IdentityError as error:
            assignment.unassigned.append((page, str(error)))
            continue
        if page.paper_id in lent_paper_ids and not page.owner:
            reason = f"Another page of this sheet says that it may not be {assignee.name}'s."
            assignment.unassigned.append((page, reason))
        else:
            claims_by_key[assignee.key].append((assignee, page))
    for claims in claims_by_key.values():
        for assignee, page in claims:
            if not page.owner and (reason := _find_conflict(assignee, page, claims)):
                assignment.unassigned.append((page, reason))
            else:
                assignment.pages[assignee.key, assignee.paper_id].append((assignee, page))
    return assignment
