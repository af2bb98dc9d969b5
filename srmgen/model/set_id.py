"""The public identifier of a set, which may be printed on a student's sheet."""

import re
from base64 import b32encode
from hashlib import blake2b

import msgspec

from srmgen.model.problems import ProblemSet

SEED_BYTES = 10
SET_ID_BYTES = 5  # 8 characters in base 32
# Matches a generated seed: hexadecimal, with both letters and digits.
_RANDOM_SEED_PATTERN = re.compile(rf"(?=.*[a-f])(?=.*[0-9])[0-9a-f]{{{2 * SEED_BYTES},}}")


def is_guessable_seed(seed: str) -> bool:
    """Return whether `seed` was chosen by a user, so that a search over likely values may find it."""
    return not _RANDOM_SEED_PATTERN.fullmatch(seed)


def compute_set_id(problem_set: ProblemSet) -> str:
    """Return the id of `problem_set`: "S" and 8 capitals or digits, which no spreadsheet reads as a number.

    It is a digest of the papers as students first saw them, and covers no key and no guessable seed.
    `ProblemSet.id` stores it, so that it is the same after an edit or an added student.
    """
    if problem_set.id:
        return problem_set.id
    seed = "" if is_guessable_seed(problem_set.seed) else problem_set.seed
    digest = blake2b(seed.encode(), digest_size=SET_ID_BYTES)
    for paper in problem_set.papers:
        texts: list[object] = [paper.id, paper.student]
        for problem in paper.problems:
            texts.append(problem.question)
            texts += [(part.prompt, [option.text for option in part.options]) for part in problem.parts]
        digest.update(msgspec.json.encode(texts))
    return "S" + b32encode(digest.digest()).decode()
