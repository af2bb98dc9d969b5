"""Questions as the QTI 1.2 items that Canvas imports."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from srmgen.answers.formatting.numerals import count_decimal_places, format_rounded
from srmgen.answers.scoring.tolerances import REQUIRED_SIGNIFICANT_DIGITS, is_rounding
from srmgen.errors import SrmgenError
from srmgen.export.lms.canvas_feedback import GENERAL_FEEDBACK_ID
from srmgen.export.lms.fields import ChoiceField, EssayField, Field, NumberField, Tolerance
from srmgen.export.lms.markup import RichTextRenderer, add_element, compute_digest

MAX_STEM_LENGTH = 16_384  # characters; Canvas replaces a longer stem with an error sentence
RESPONSE_DECIMALS = 4  # Canvas rounds a response to this many decimals
ROUNDING_STEP = Fraction(1, 10**RESPONSE_DECIMALS)
SCALE_FACTOR = 1000


class ResponseSpec(NamedTuple):
    """The input `field` of an item, with its `scale`, `points` and `feedback`."""

    field: Field
    scale: int  # the factor by which the student multiplies a numeric response
    points: Fraction
    feedback: Mapping[str, str]  # HTML by identifier


def choose_scale(fields: Sequence[Field]) -> int:
    """Return the power of 1,000 by which all of a part's `fields` are multiplied to suit four decimals."""
    tolerances = [item for field in fields if isinstance(field, NumberField) for item in field.accepted]
    scale = 1
    while not all(_is_representable(tolerance, scale) for tolerance in tolerances):
        scale *= SCALE_FACTOR
    if any(_accepts_incorrect_rounding(tolerance, scale) for tolerance in tolerances):
        scale *= SCALE_FACTOR
    return scale


def _is_representable(tolerance: Tolerance, scale: int) -> bool:
    if tolerance.low == tolerance.high:
        return (count_decimal_places(tolerance.value * scale) or 0) <= RESPONSE_DECIMALS
    low, high = tolerance.round_outward(ROUNDING_STEP / scale)
    return low <= tolerance.value <= high and (tolerance.high - tolerance.low) * scale >= 2 * ROUNDING_STEP


def _accepts_incorrect_rounding(tolerance: Tolerance, scale: int) -> bool:
    """Return whether a bound is rounded outward onto an incorrect number of 3 significant digits."""
    bounds = tolerance.round_outward(ROUNDING_STEP / scale)
    return any(
        bound not in tolerance and is_rounding(bound, bound, REQUIRED_SIGNIFICANT_DIGITS) for bound in bounds
    )


def build_item(title: str, stem: str, response: ResponseSpec | None, renderer: RichTextRenderer) -> Element:
    """Return an <item> named `title` with the HTML `stem`. `renderer` renders its choices.

    If `response` is None, the item is text that the following items share.
    """
    if len(stem) > MAX_STEM_LENGTH:
        raise SrmgenError(
            f"{title} is {len(stem):,} characters long in HTML, and Canvas takes at most "
            f"{MAX_STEM_LENGTH:,}. Shorten it, or leave it out of the Canvas export."
        )
    item = Element("item", title=title)
    metadata = add_element(item, "itemmetadata/qtimetadata")
    add_metadata(metadata, "question_type", _get_question_type(response.field if response else None))
    add_metadata(metadata, "points_possible", format_decimal(response.points) if response else "0")
    presentation = add_element(item, "presentation")
    add_element(presentation, "material/mattext", stem, texttype="text/html")
    if response is None:
        return item
    processing = add_element(item, "resprocessing")
    add_element(
        processing, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal"
    )
    feedback = {identifier: html for identifier, html in response.feedback.items() if html}
    if GENERAL_FEEDBACK_ID in feedback:
        add_element(
            _add_feedback(item, processing, GENERAL_FEEDBACK_ID, feedback.pop(GENERAL_FEEDBACK_ID)), "other"
        )
    if isinstance(response.field, NumberField):
        _add_numerical_response(presentation, processing, response.field, response.scale)
    elif isinstance(response.field, EssayField):
        _add_essay_response(presentation, processing)
    else:
        _add_choice_response(item, presentation, processing, response.field, renderer)
    for identifier, html in feedback.items():  # A correct response stops processing before these rules.
        add_element(_add_feedback(item, processing, identifier, html), "other")
    return item


def compute_identifier(content: bytes, quiz_title: str) -> str:
    """Return the identifier of the element that is serialized as `content`, in the quiz `quiz_title`."""
    return "g" + compute_digest(quiz_title.encode() + content)


def assign_identifier(element: Element, quiz_title: str) -> Element:
    """Set the `ident` of `element` to a digest of its content and `quiz_title`, and return `element`.

    Canvas overwrites any question that has the same identifier.
    """
    element.set("ident", compute_identifier(tostring(element, "unicode").encode(), quiz_title))
    return element


def format_decimal(value: Fraction) -> str:
    """Format `value` with at most `RESPONSE_DECIMALS` decimals and no trailing zeros."""
    return format_rounded(value, RESPONSE_DECIMALS)


def add_metadata(parent: Element, label: str, entry: str) -> None:
    """Append to `parent` a QTI metadata field with `label` and `entry`."""
    field = add_element(parent, "qtimetadatafield")
    add_element(field, "fieldlabel", label)
    add_element(field, "fieldentry", entry)


def _get_question_type(field: Field | None) -> str:
    if isinstance(field, ChoiceField):
        return "multiple_answers_question" if field.is_multiple else "multiple_choice_question"
    if isinstance(field, EssayField):
        return "essay_question"
    return "numerical_question" if field else "text_only_question"


def _add_feedback(item: Element, processing: Element, identifier: str, html: str) -> Element:
    """Return the empty condition under which the feedback is shown, for the caller to fill."""
    feedback = add_element(item, "itemfeedback", ident=identifier)
    add_element(feedback, "flow_mat/material/mattext", html, texttype="text/html")
    rule = add_element(processing, "respcondition", **{"continue": "Yes"})
    condition = add_element(rule, "conditionvar")
    add_element(rule, "displayfeedback", feedbacktype="Response", linkrefid=identifier)
    return condition


def _add_full_credit_condition(processing: Element) -> Element:
    rule = add_element(processing, "respcondition", **{"continue": "No"})
    condition = add_element(rule, "conditionvar")
    add_element(rule, "setvar", "100", action="Set", varname="SCORE")
    return condition


def _add_essay_response(presentation: Element, processing: Element) -> None:
    response = add_element(presentation, "response_str", ident="response1", rcardinality="Single")
    add_element(response, "render_fib/response_label", ident="answer1", rshuffle="No")
    add_element(add_element(processing, "respcondition", **{"continue": "No"}), "conditionvar/other")


def _add_numerical_response(
    presentation: Element, processing: Element, field: NumberField, scale: int
) -> None:
    """Named mistakes are omitted, because Canvas accepts every value that is listed."""
    response = add_element(presentation, "response_str", ident="response1", rcardinality="Single")
    add_element(add_element(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    for tolerance in field.accepted:
        condition = _add_full_credit_condition(processing)
        low, high = (
            format_decimal(bound * scale) for bound in tolerance.round_outward(ROUNDING_STEP / scale)
        )
        if low == high:
            alternatives = add_element(condition, "or")
            add_element(alternatives, "varequal", low, respident="response1")
            condition = add_element(alternatives, "and")
        add_element(condition, "vargte", low, respident="response1")
        add_element(condition, "varlte", high, respident="response1")


def _add_choice_response(
    item: Element, presentation: Element, processing: Element, field: ChoiceField, renderer: RichTextRenderer
) -> None:
    cardinality = "Multiple" if field.is_multiple else "Single"
    response = add_element(presentation, "response_lid", ident="response1", rcardinality=cardinality)
    labels = add_element(response, "render_choice")
    choices = {str(1001 + index): choice for index, choice in enumerate(field.choices)}
    for identifier, choice in choices.items():
        label = add_element(labels, "response_label", ident=identifier)
        add_element(label, "material/mattext", renderer.render_choice(choice), texttype="text/html")
        if choice.feedback:
            condition = _add_feedback(
                item, processing, f"{identifier}_fb", renderer.render_blocks(choice.feedback)
            )
            add_element(condition, "varequal", identifier, respident="response1")
    conjunction = add_element(_add_full_credit_condition(processing), "and") if field.is_multiple else None
    for identifier, choice in choices.items():
        if conjunction is not None:
            path = "varequal" if choice.is_correct else "not/varequal"
            add_element(conjunction, path, identifier, respident="response1")
        elif choice.is_correct:
            add_element(_add_full_credit_condition(processing), "varequal", identifier, respident="response1")
