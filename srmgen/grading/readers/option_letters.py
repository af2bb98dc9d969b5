"""Translating the option letters of the version that an LMS drew to those of a student's paper."""

import re
from itertools import batched

from srmgen.catalog.custom_text import remove_images
from srmgen.grading.readers.question_text import normalize_text
from srmgen.model.part import Part
from srmgen.model.problems import Problem

_OPTION_LABEL = re.compile(r"(?<!\w)\(([A-H])\)")


def is_shuffled_part(problem: Problem, part: Part) -> bool:
    """Return whether the options of `part`, a part of `problem`, may be in another order on another paper."""
    return problem.is_custom and any(option.id for option in part.options)


def has_option_label(text: str) -> bool:
    """Return whether `text` starts with a label such as "(B)", as a choice that an LMS records does."""
    return bool(_OPTION_LABEL.match(text))


def map_option_letters(text: str, part: Part) -> dict[str, str]:
    """Map each letter that labels an option of `part` in `text`, as in "(B) Lasso", to its letter in `part`.

    A letter is omitted unless the text after it identifies exactly one option.
    """
    option_texts = {option.letter: normalize_text(remove_images(option.text)) for option in part.options}
    candidates: dict[str, set[str]] = {}
    for label, segment in batched(_OPTION_LABEL.split(text)[1:], 2, strict=True):
        normalized = normalize_text(segment)
        prefixes = [prefix for prefix in option_texts.values() if prefix and normalized.startswith(prefix)]
        longest = max(prefixes, key=len, default=None)
        matches = {letter for letter, option_text in option_texts.items() if option_text == longest}
        candidates.setdefault(label, set()).update(matches)
    return {label: letters.pop() for label, letters in candidates.items() if len(letters) == 1}


def translate_option_letters(response: str, part: Part, question_text: str = "") -> str | None:
    """Return the letters on the paper of the options that `response` selects; None if one is unidentified.

    `response` either labels each option's text, or lists the letters that `question_text` gives the options.
    """
    if has_option_label(response):
        selected, letter_map = _OPTION_LABEL.findall(response), map_option_letters(response, part)
    else:
        selected, letter_map = re.findall(r"\b[A-H]\b", response), map_option_letters(question_text, part)
    if not letter_map.keys() >= set(selected):
        return None
    return ", ".join(sorted(letter_map[letter] for letter in selected)) or response
