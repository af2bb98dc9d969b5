"""Dealing a few versions over the students of a roster."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy

from srmgen.generation.revisions import DifferentSetError
from srmgen.model.problems import Paper


def validate_same_dealing(stored_papers: Sequence[Paper], versions: Sequence[str]) -> None:
    """Raise `DifferentSetError` unless `stored_papers` were dealt from `versions`, which may be empty."""
    stored_versions = {paper.version for paper in stored_papers if paper.version}
    if versions and not stored_versions:
        raise DifferentSetError("it was made without --versions, so each student has other numbers")
    # A class that is smaller than the version count has not used every version.
    if stored_versions != set(versions[: len(stored_papers)]):
        raise DifferentSetError(f"it was made with --versions {len(stored_versions)}")


def deal_versions(
    roster_papers: Sequence[Paper], stored_papers: Sequence[Paper], versions: Sequence[str]
) -> None:
    """Give one of `versions`, and an id, to each of `roster_papers` that has no version.

    A paper gets the least used version, counting `stored_papers`, and preferably one that the adjacent papers
    do not have. Its id is the version and a serial number, such as "B7", so it is never a version.
    """
    use_counts = Counter(paper.version for paper in stored_papers)
    for index, paper in enumerate(roster_papers):
        if paper.version:
            continue
        adjacent_versions = {other.version for other in roster_papers[max(index - 1, 0) : index + 2]}
        paper.version = min(versions, key=lambda name: (use_counts[name], name in adjacent_versions))
        use_counts[paper.version] += 1
        paper.id = f"{paper.version}{use_counts[paper.version]}"


def copy_version_problems(papers: Sequence[Paper], version_papers: Sequence[Paper]) -> None:
    """Give each of `papers` that has a version a copy of the problems of that paper of `version_papers`."""
    problems_by_version = {paper.id: paper.problems for paper in version_papers}
    for paper in papers:
        if paper.version:
            paper.problems = deepcopy(problems_by_version[paper.version])
