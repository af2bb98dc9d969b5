"""Compares the printed words of the versions of every kind, without the signatures that the generator uses.

Run `python -m tools.version_comparison [SEED [KIND_OR_TOPIC...]]`.
"""

import logging
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.generation.composer import compose_set
from srmgen.generation.problems import draw_problem
from srmgen.model.problem_spec import ProblemSpec
from srmgen.model.problems import Problem, Style

VERSION_COUNT = 5
STYLES: tuple[Style, ...] = ("free", "choice", "range")


def list_words(markdown: str) -> list[str]:
    """Return the words of `markdown` with 3 or more letters and no plural s, outside figures and TeX."""
    return re.findall(
        r"([A-Za-z]{3,}?)s?\b", re.sub(r"!\[.*?\]\(figure:|\\(begin|end)\{\w+\}|\\[a-zA-Z]+", " ", markdown)
    )


def list_differences(versions: Sequence[Problem]) -> list[str]:
    """Return the names of the comparisons that `versions` fail."""
    features = {
        "parts": [[(part.id, part.type, part.points) for part in problem.parts] for problem in versions],
        "prompts": [[sorted(list_words(part.prompt)) for part in problem.parts] for problem in versions],
    }
    differences = [name for name, values in features.items() if values.count(values[0]) < len(values)]
    if versions[0].ideas:
        if len({frozenset(problem.ideas) for problem in versions}) > 1:
            differences.append("ideas")
    elif len({frozenset(list_words(problem.question)) for problem in versions}) > 1:
        differences.append("vocabulary")
    elif len({tuple(list_words(problem.question)) for problem in versions}) > 1:
        differences.append("word order")
    return differences


def describe_keys(problem: Problem) -> str:
    """Return the keys of `problem`, with the text of a correct option in place of its letter."""
    return str(
        [
            sorted(option.text for option in part.options if option.letter in part.exact) or part.exact
            for part in problem.parts
        ]
    )


def print_comparison(seed: str, names: Sequence[str]) -> None:
    """Print the kinds in `names` whose versions for `seed` differ in words, or do not differ in keys."""
    kinds = [kind for name in names for kind in BUNDLED_REGISTRY.find_kind_ids(name)]
    totals: Counter[str] = Counter()
    for kind in kinds:
        cases_by_finding = defaultdict(list)
        for level, style in product((1, 2, 3), STYLES):
            problem_set = compose_set(
                [kind],
                count=1,
                seed=f"{seed} {level} {style}",
                level=level,
                style=style,
                versions=VERSION_COUNT,
            )
            versions = [paper.problems[0] for paper in problem_set.papers]
            findings = list_differences(versions)
            totals.update({"slots": 1, "full match": not findings})
            if len(set(map(describe_keys, versions))) == 1:
                findings.append("equal keys")
            if style != "free" and len({problem.parts[0].exact for problem in versions}) == 1:
                findings.append("equal letters")
            redrawn = draw_problem(ProblemSpec.parse(versions[-1].code or ""))
            if (redrawn.question, redrawn.parts) != (versions[-1].question, versions[-1].parts):
                findings.append("code")
            totals.update(findings)
            for finding in findings:
                cases_by_finding[finding].append(f"{level}{style[0].upper()}")
        if cases_by_finding:
            print(
                kind, *(f"{name}: {' '.join(cases)};" for name, cases in cases_by_finding.items()), flush=True
            )
    print(*(f"{name}: {count}" for name, count in totals.items()), sep="\n")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    print_comparison(sys.argv[1] if sys.argv[1:] else "1", sys.argv[2:] or BUNDLED_REGISTRY.list_topics())
