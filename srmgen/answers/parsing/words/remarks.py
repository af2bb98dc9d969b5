"""Separation of an answer from its remarks, as in "12, so keep the term".

A remark is discarded only if it neither changes nor withdraws the answer.
"""

import re
from collections.abc import Iterator

from srmgen.answers.parsing.brackets import find_bracket_spans, mask_bracket_contents, strip_outer_brackets
from srmgen.answers.parsing.units import changes_value

MAX_REMARK_SPLIT_LENGTH = 500  # characters; each candidate split is parsed, so longer text is not split
MAX_SPLITS = 12
# Regex alternatives: words that offer an alternative, express doubt or retract. `labels` uses them too.
HEDGE_WORDS = (
    "or|nor|maybe|perhaps|possibly|probably|might|guess(?:ed|ing)?|unsure|uncertain|either|wrong"
    "|incorrect(?:ly)?|except|but|unless|idk|dunno|doubt(?:ful)?|kidding|jk|ignore|disregard|scratch"
)
# Regex alternatives: words that introduce a reason or a conclusion.
CONJUNCTIONS = (
    r"so|because|since|as|hence|thus|therefore|which|meaning|indicating|implying|suggesting|given|due to"
    r"|i\.e\.?|where|using|based on|according to"
)
# Any expression of doubt, condition or retraction, or a question mark.
_HEDGE = re.compile(
    rf"\b(?:{HEDGE_WORDS}|may|could|think|believe|suppose|hope(?:fully)?|sure|idea|clue|know|unknown|unclear"
    r"|depends?|depending|if|otherwise|else|although|though|however|instead|rather|actually|wait|oops|sorry"
    r"|mistake|typo|nevermind|never mind|crossed|cancel|retract|joke|joking|alternatively|sometimes|somewhat"
    r"|partly|kind of|sort of|ish|likely|unlikely|not really|not quite|not necessarily|on second thoughts?"
    r"|opposite|vice versa|no way|nope|nah)\b|\?"
)
# A negating word or contraction, with or without its apostrophe.
_NEGATION = re.compile(
    r"\b(?:not?|never|none|neither|cannot|false|untrue|invalid|[a-z]+n't|(?:is|do|does|ca|ai|was)nt)\b"
)
# A negation that applies to a conclusion, not to the answer: "do not reject", "not counting".
_NEGATED_CONCLUSION = re.compile(
    r"(?:\b(?:not?|cannot)|n't) (?:(?:be|a|an|very|statistically|enough|sufficient|strong|serious) )*"
    r"(?:reject|significan|stationary|severe|keep|kept|includ|count|evidence|intercept|drop|need"
    r"|exceed|units?\b"
    r"|contain|cover|(?:multi)?collinear|outlier|influential|autocorrel|overdispers|linear"
    r"|constant|full|problem|concern"
    r"|large|small|high|low|strong|unusual|extreme|useful|improv|worth|necessary)"
)
# A word or symbol that would change the answer's value: an operation, a bound, a reordering, a number word,
# or a comparative that is the entire remark.
_MODIFIER = re.compile(
    r"\b(?:plus|minus|times|negative|negated?|half|halved?|twice|doubled?|tripled?|cubed?|root"
    r"|sqrt|inver(?:se|ted?)"
    r"|reciprocal|transposed?|reversed?|backwards|swap(?:ped)?|flip(?:ped)?|sign|then|before"
    r"|divided?|multipl(?:y|ied)"
    r"|subtract|add|off by|give or take|at (?:least|most)|(?:upper|lower) (?:bound|limit)"
    r"|minimum|maximum|up to"
    r"|and (?:up|higher|lower|above|below|over|under|more|so on)|too|etc|nan|inf|infinity|undefined|dozen"
    r"|cents?|pennies|pi"
    r"|(?:ten|hundred|thousand)ths?|thirds?|quarters?|trillions?|(?:thir|for|fif|six|seven|eigh|nine)ty"
    r"|(?<!r )(?<!r-)(?<!chi )(?<!chi-)(?<!mean )(?<!sum of )squared?|log scale|per cent)\b|[%±≠<>≤≥]"
    r"|^\W*(?:more|less|higher|lower|above|below|over|under|greater|smaller|larger|log|ln"
    r"|exp)(?: than (?:that|this))?\W*$"
)
# A signed decimal.
_NUMBER = r"-?[0-9]*\.?[0-9]+"
# Numbers that cannot be a second answer: part of a name, a level, a precision, a threshold or a stated given.
_CONTEXT_NUMBER = re.compile(
    # A subscript or a square in a name: "b1", "r^2".
    r"(?<=[a-zα-ω])(?:_?\{?[0-9]+\}?(?![0-9.]*[0-9])|\^\(?2\)?)"
    # A level: "at 5%", "95% confidence", "alpha = 0.05".
    rf"|\bat (?:the )?(?:1|2\.5|5|10|9[059]) ?%|\b(?:1|2\.5|5|10|90|95|99) ?% (?:level"
    rf"|significance|confiden[a-z]+|ci|pi|prediction|interval)"
    rf"|(?:alpha|α) ?= ?{_NUMBER}%?|\bat (?:the )?0?\.(?:01|05|10?)(?: level)?\b"
    # A precision: "3 s.f.", "two decimals".
    r"|\b(?:[1-9]|two|three|four) ?(?:s\.?f|d\.?p|sig(?:nificant|\.)? ?(?:fig|digit)\w*|decimals?)\b"
    # A given: "with n = 20 and p = 3".
    rf"|\b(?:with|using|since|because|as|for|at|when|where|given) (?:[nkpx]|df|lambda|λ) ?= ?{_NUMBER}"
    rf"(?:(?:,| and) [nkpx] ?= ?{_NUMBER})*"
    # A property of a test: "on 17 df", "two-sided", "95%".
    r"|\b(?:on|with) [0-9]+(?: and [0-9]+)? (?:df|d\.f|degrees of freedom)|\b(?:one|two)[- ](?:sided|tailed)"
    r"|^9[059] ?%$|\b(?:since|because|as) [0-9.]+%(?= ?[<>≤≥])"
    # A threshold: "> 3.84", "exceeds the critical value 2".
    r"|(?:[<>≤≥]|\b(?:(?:[a-z]+ )?than|(?:ex|in)cludes?|contains?|exceeds?|exceeding|above|below))(?: (?:the"
    r"|critical|value|threshold|cutoff|of))*"
    rf" ?{_NUMBER}%?|[<>≤≥] ?(?=[a-zα])"
)
# An index such as "model 2". It is a second answer only if the answer could be an index too.
_INDEX = re.compile(
    r"\b(?:model|observation|obs|point|case|cluster|group|lag|fold|step|period|node|row) [0-9]{1,2}\b"
)
# Text whose only number has one or two digits, and could therefore be an index.
_SMALL_INTEGER = re.compile(r"[^0-9]*[0-9]{1,2}[^0-9]*")
# A remark that only states a decrease, and so implies a sign: "12% (a decrease)" is -12%.
_DECREASE = re.compile(
    r"\W*(?:(?:an?|it|so|as|is) )*(?:decreas|reduc|declin|drop|fall|down|loss)[a-z]*(?: of| by)?\W*"
)
# A boundary between an answer and a remark: punctuation, a dash, an arrow or a conjunction.
_SEPARATOR = re.compile(
    rf"[,;]\s*|(?<!i\.e)[.!]\s+|\n|\s+<?-+>?\s+| ?=>? (?=[a-z]{{2}})| (?=(?:{CONJUNCTIONS})\s)"
)
# The space before a phrase that starts a trailing remark: "with 3 df", "is the answer".
_PREPOSITION = re.compile(
    r" (?=(?:with|without|including|excluding|counting|from|by|after|for|at|on|in|when|and|of) [a-z0-9]"
    r"|(?:respectively|or|rounded|exceeds|is (?:the|my|our)|(?:is|are) (?:needed|required|kept|enough))\b)"
)
# The last words of a leading remark: "we get ", "comes out to ", "a slope of ".
_INTRODUCTORY_PHRASE = re.compile(
    r"\b(?:gets?|got|gives?(?: us)?|yields?|obtain(?:ed)?|(?:comes?|came|works?) (?:out )?(?:to"
    r"|as|at)|be|was|were"
    r"|ha(?:ve|s)|find|found|predicts?|choose|pick|keep|use|need|calculated|computed|says|shows"
    r"|about an?|first|score|lag|increase|increases? by|so|therefore|hence|thus"
    r"|slope|intercept|mean|variance|estimate|forecast|prediction|probability|statistic|rank|degree|interval"
    r"|value|result|vif|aic|bic|leverage)(?: of)? (?![-+*/] )|\b(?:is|lies|falls) (?=between )"
)
# A remark that restates the value (group 1): "since 20 - 3 = 17", "or 25%".
_RESTATEMENT = re.compile(
    r"(?:(?:because|since|as|from) (?=.*[-+*/])|(?:or|i\.e\.?,?|that is,?|which is) )(.*)"
)
# A degrees-of-freedom formula, as in "17 (n - p - 1)".
_FORMULA = re.compile(r"(?:= ?)?[npk](?: ?[-+] ?[npk0-9])+")  # 17 (n - p - 1)
# A statistic (group 1) compared with one critical value, then a remark (group 2): "F = 12 > 3.84, so
# reject".
_COMPARISON = re.compile(
    r"([^<>≤≥]*[0-9]) ?(?:[<>≤≥] ?|\([<>≤≥] ?(?=[^()]*\)))"
    r"(?:-?[0-9]*\.?[0-9]+%?|alpha|α|[ftz]?[ _-]?crit(?:ical)?(?: value)?)\)?([^<>≤≥]*)"
)
# Words that do not state a second value: "dollars" after a scale, and "zero" after "contains".
_NEUTRAL_QUANTITY_WORD = re.compile(
    r"(?<=thousand|.million)s? (?:of )?dollars|\b(?<=contain |include )zero|(?<=contains "
    r"|includes |excludes )zero"
)
# Evidence that a remark is prose: a word, a statistical abbreviation, an assignment or a final "%".
_PROSE_MARKER = re.compile(r"[a-z]{3}|\b(?:df|dp|sf|se|ci)\b|[a-z] ?=|%$")


def has_hedge(text: str) -> bool:
    """Return whether `text` expresses doubt, a condition or a retraction."""
    return _HEDGE.search(text) is not None


def withdraws_answer(remark: str) -> bool:
    """Whether `remark` hedges or negates the answer that it accompanies."""
    return has_hedge(remark) or _NEGATION.search(_NEGATED_CONCLUSION.sub(" ", remark)) is not None


def remove_context_numbers(remark: str) -> str:
    """Return `remark` without the numbers that cannot be a second answer, such as "at the 5% level"."""
    return _CONTEXT_NUMBER.sub(" ", remark)


def _is_neutral(remark: str, answer: str, unit: str | None) -> bool:
    """Whether `remark` is prose that holds no other value and leaves the answer's value unchanged."""
    if _FORMULA.fullmatch(remark):
        return True
    if _DECREASE.fullmatch(remark) and "-" not in answer:
        return False
    remainder = remove_context_numbers(
        remark if _SMALL_INTEGER.fullmatch(answer) else _INDEX.sub("it", remark)
    )
    if re.search("[0-9]", remainder) or _MODIFIER.search(remainder) or withdraws_answer(remark):
        return False
    remainder = _NEUTRAL_QUANTITY_WORD.sub("", remainder)
    if any(changes_value(word, unit) for word in re.findall("[a-z]+", remainder)):
        return False
    return _PROSE_MARKER.search(remark) is not None


def split_trailing_remark(text: str) -> Iterator[tuple[str, str]]:
    """Each (answer, remark) pair that `text` may be, with the longest answer first."""
    masked = mask_bracket_contents(text)
    spans = {match.span() for pattern in (_SEPARATOR, _PREPOSITION) for match in pattern.finditer(masked)}
    spans |= {(start - 1, start) for start, _ in find_bracket_spans(text) if text[start - 1 : start] == " "}
    for start, end in sorted(spans, reverse=True)[-MAX_SPLITS:]:
        if start and (remark := strip_outer_brackets(text[end:].strip(" .!"))):
            yield text[:start].strip(" ,;"), remark


def _split_leading_remark(text: str) -> Iterator[tuple[str, str]]:
    """Each (answer, remark) pair in which the remark comes first, with the longest answer first."""
    masked = mask_bracket_contents(text)
    ends = {
        match.end() for pattern in (_SEPARATOR, _INTRODUCTORY_PHRASE) for match in pattern.finditer(masked)
    }
    for end in sorted(ends)[:MAX_SPLITS]:
        if not text[:end].rstrip().endswith("-"):  # the dash may be the answer's sign
            yield text[end:], text[:end]


def split_remarks(text: str, unit: str | None) -> Iterator[tuple[str, str]]:
    """Yield each (answer, restatement) pair that remains when neutral remarks are removed from `text`.

    `unit` is the part's unit. The restatement, usually empty, repeats the value, as in "17, since 20 - 3 =
    17" or "1/4 or 25%".
    """
    if len(text) > MAX_REMARK_SPLIT_LENGTH:
        return
    comparison = _COMPARISON.fullmatch(text) if re.search("[a-z]", text) else None
    if comparison and (not comparison[2].strip(" .") or _is_neutral(comparison[2], comparison[1], unit)):
        yield comparison[1], ""
    suffixes = [answer for answer, remark in _split_leading_remark(text) if _is_neutral(remark, answer, unit)]
    for index, suffix in enumerate([text, *suffixes]):
        if index:
            yield suffix, ""
        for answer, remark in split_trailing_remark(suffix):
            if _is_neutral(remark, answer, unit):
                yield answer, ""
            elif restatement := _RESTATEMENT.fullmatch(remark):
                yield answer, restatement[1]
