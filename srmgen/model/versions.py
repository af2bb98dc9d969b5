"""The versions of a set in which several students of a roster have equal problems."""

from collections.abc import Sequence

from srmgen.model.problems import Paper


def group_papers_by_version(papers: Sequence[Paper]) -> dict[str, list[Paper]]:
    """Return `papers` by version. A paper with no version is alone in a group that has its id."""
    groups: dict[str, list[Paper]] = {}
    for paper in papers:
        groups.setdefault(paper.version or paper.id, []).append(paper)
    return groups


def list_distinct_papers(papers: Sequence[Paper]) -> list[Paper]:
    """Return `papers`, with those of each version replaced by one unnamed paper whose id is the version."""
    return [
        Paper(id=name, version=name, problems=first.problems) if first.version else first
        for name, (first, *_) in group_papers_by_version(papers).items()
    ]
