"""Storing each raster image of a set once, however many papers print it."""

from msgspec.structs import replace

from srmgen.figures import Figure
from srmgen.model.problems import Problem, ProblemSet


def strip_repeated_images(problem_set: ProblemSet) -> ProblemSet:
    """Return a copy of `problem_set` in which only the first image with each digest has its content."""
    seen_digests: set[str] = set()

    def strip_problem(problem: Problem) -> Problem:
        stripped_figures = {}
        for name, figure in problem.figures.items():
            if figure.image:
                if figure.image.digest in seen_digests:
                    stripped_figures[name] = replace(figure, image=replace(figure.image, content=b""))
                seen_digests.add(figure.image.digest)
        return replace(problem, figures=problem.figures | stripped_figures) if stripped_figures else problem

    papers = [
        replace(paper, problems=list(map(strip_problem, paper.problems))) for paper in problem_set.papers
    ]
    return replace(problem_set, papers=papers)


def restore_repeated_images(problem_set: ProblemSet) -> ProblemSet:
    """Reverse `strip_repeated_images` on `problem_set`, in place, and return it."""
    figures_by_digest: dict[str, Figure] = {}
    for paper in problem_set.papers:
        for problem in paper.problems:
            for name, figure in problem.figures.items():
                if figure.image:
                    problem.figures[name] = figures_by_digest.setdefault(figure.image.digest, figure)
    return problem_set
