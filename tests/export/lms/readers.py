"""Strict readers that import and grade a file by each system's rules. They use no code of the exporters."""

import base64
import html
import io
import re
import zipfile
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple
from xml.etree.ElementTree import fromstring

NUMBER = r"-?\d+(?:\.\d+)?"
GRADES = {
    *("0", "100", "90", "83.33333", "80", "75", "70", "66.66667", "60", "50", "40", "33.33333", "30", "25"),
    *("20", "16.66667", "14.28571", "12.5", "11.11111", "10", "5"),
}
EPSILON = 1e-14  # 10 to the power of minus PHP's `precision` setting
EMOTICONS = [
    *(":-)", ":)", ":-D", ";-)", ":-/", "V-.", ":-P", ":-p", "B-)", "^-)", "8-)", ":o)", ":-(", ":(", "8-."),
    *(":-I", ":-X", "8-o", "P-|", "8-[", "(grr)", "xx-P", "|-.", "}-]", "(h)", "(heart)", "(y)", "(n)"),
    *("(martin)", "( )"),
]
CLOZE_FIELD = re.compile(r"\{(\d*):([A-Z]+):(.*?)(?<!\\)\}", re.DOTALL)
CLOZE_TYPES = {"NUMERICAL": "number", "MCV": "radio", "MULTICHOICE": "dropdown", "MULTIRESPONSE": "checkbox"}
MAX_COMMENT_LENGTH = 5120


class Answer(NamedTuple):
    percent: Decimal
    text: str
    tolerance: str
    feedback: str

    def matches_number(self, response):
        """Moodle stores 14 significant digits, and compares floats with a relative epsilon."""
        value, tolerance = (float(f"{float(text):.14g}") for text in (self.text, self.tolerance))
        tolerance += EPSILON * max(tolerance, abs(value), EPSILON)
        return value - tolerance <= float(response) <= value + tolerance


@dataclass
class MoodleField:
    type: str
    weight: Decimal
    answers: list = field(default_factory=list)

    def grade_response(self, response):
        """Return the percent and feedback for a number, a drop-down entry or a set of choice indexes."""
        if self.type == "number":
            matches = (answer for answer in self.answers if answer.matches_number(response))
            return next(((answer.percent, answer.feedback) for answer in matches), (0, ""))
        if self.type == "dropdown":
            response = {[answer.text for answer in self.answers].index(response)}
        selected = [self.answers[index] for index in response]
        assert self.type == "checkbox" or len(selected) == 1
        return max(0, round(sum(a.percent for a in selected))), "".join(a.feedback for a in selected)


@dataclass
class Question:
    category: str
    category_info: str
    type: str
    name: str
    text: str
    solution: str
    fields: list


def find_emoticons(markup):
    """Return the emoticons that Moodle's filter replaces: any outside `nolink` spans, attributes included."""
    emoticons, open_spans = [], []
    for fragment in re.split(r"(</?span[^>]*>)", markup):
        if fragment.startswith("<span"):
            open_spans.append(fragment)
        elif fragment.startswith("</span"):
            open_spans.pop()
        elif '<span class="nolink">' not in open_spans:
            emoticons += [emoticon for emoticon in EMOTICONS if emoticon in fragment]
    return emoticons


def read_moodle(content):
    root = fromstring(content)
    assert root.tag == "quiz"
    questions, category, info = [], None, None
    for node in root:
        question_type, name = node.get("type"), node.findtext("name/text")
        if question_type == "category":
            category, info = node.findtext("category/text"), node.findtext("info/text")
            continue
        assert category.startswith("$course$/top/") and name
        for rich_text in node.iterfind(".//*[@format='html']"):
            files = {file.get("name"): base64.b64decode(file.text) for file in rich_text.iterfind("file")}
            for file_name in re.findall(r'@@PLUGINFILE@@/([^"]+)', rich_text.findtext("text")):
                assert files[file_name].startswith(b"\x89PNG")
            assert not find_emoticons(CLOZE_FIELD.sub("", rich_text.findtext("text")))
        text, solution = node.findtext("questiontext/text"), node.findtext("generalfeedback/text")
        fields = []
        if question_type != "description":
            fields = _read_cloze_fields(text) if question_type == "cloze" else [_read_single_field(node)]
            assert fields
        questions.append(Question(category, info, question_type, name, text, solution, fields))
    return questions


def _read_single_field(node):
    is_numerical = {"numerical": True, "multichoice": False}[node.get("type")]
    field_type = "number" if is_numerical else "radio" if node.findtext("single") == "true" else "checkbox"
    answers = []
    for answer in node.iterfind("answer"):
        assert answer.get("fraction").lstrip("-") in GRADES
        text, tolerance = answer.findtext("text"), answer.findtext("tolerance", "0")
        assert text and (not is_numerical or re.fullmatch(f"{NUMBER}:{NUMBER}", f"{text}:{tolerance}"))
        answers.append(
            Answer(Decimal(answer.get("fraction")), text, tolerance, answer.findtext("feedback/text"))
        )
    return MoodleField(field_type, Decimal(node.findtext("defaultgrade")), answers)


def _read_cloze_fields(text):
    assert "{#1}" not in text
    fields = []
    for weight, type_name, body in CLOZE_FIELD.findall(text):
        field_type = CLOZE_TYPES[type_name]
        answers = [_read_cloze_answer(source, field_type) for source in re.split(r"(?<!\\)~", body)]
        correct_count = sum(answer.percent == 100 for answer in answers)
        assert correct_count and (field_type == "number" or len(answers) > 1)
        if field_type == "checkbox":  # Moodle scales the positive grades to add up to 100.
            answers = [a._replace(percent=a.percent / correct_count) if a.percent > 0 else a for a in answers]
        fields.append(MoodleField(field_type, Decimal(weight), answers))
    return fields


def _read_cloze_answer(source, field_type):
    grade, content = re.fullmatch(r"(=|%-?\d+%)(.+)", source, re.DOTALL).groups()
    segments = re.split(r"(?<!\\)(?<!&)(?<!&amp;)#", content, maxsplit=1)
    text, feedback = (html.unescape(p).replace(r"\}", "}").replace(r"\#", "#") for p in [*segments, ""][:2])
    assert not find_emoticons(text) and not find_emoticons(feedback)
    if field_type in ("number", "dropdown"):  # MathJax typesets neither a pop-over nor a drop-down entry.
        assert not re.search(r"\\[(\[A-Za-z]|\$\$", text + feedback)
    tolerance = "0"
    if field_type == "number":
        text, tolerance = re.fullmatch(f"({NUMBER}):({NUMBER})", text).groups()
    return Answer(Decimal(100 if grade == "=" else grade.strip("%")), text, tolerance, feedback)


@dataclass
class Item:
    node: object
    type: str
    points: Decimal
    stem: str
    group: object

    @property
    def labels(self):
        return [label.get("ident") for label in self.node.iterfind(".//{*}render_choice/{*}response_label")]

    def get_feedback(self, ident):
        return self.node.findtext(f"{{*}}itemfeedback[@ident='{ident}']//{{*}}mattext")

    @property
    def scale(self):
        """The factor by which the stem tells the student to multiply the answer."""
        match = re.search(r"Multiply your answer by ([\d,]+)", self.stem)
        return int(match[1].replace(",", "")) if match else 1

    def is_correct(self, response):
        """`response` is a set of choice indexes, or a number that is scaled here as the stem instructs."""
        if self.type == "numerical_question":
            submitted = (Decimal(response) * self.scale).quantize(Decimal("0.0001"), ROUND_HALF_UP)
            # Any condition on the value counts in full, whatever score it sets.
            rules = [r for r in self.node.iterfind(".//{*}respcondition") if r.find(".//{*}other") is None]
        else:
            submitted = {self.labels[index] for index in response}
            rules = [r for r in self.node.iterfind(".//{*}respcondition") if r.findtext("{*}setvar") == "100"]
        return any(_evaluate_condition(rule.find("{*}conditionvar"), submitted) for rule in rules)


def _evaluate_condition(condition, submitted):
    tag = condition.tag.split("}")[1]
    if tag in ("conditionvar", "and", "or", "not"):
        results = [_evaluate_condition(child, submitted) for child in condition]
        return any(results) if tag == "or" else all(results) != (tag == "not")
    if isinstance(submitted, set):
        return condition.text in submitted
    assert re.fullmatch(r"-?\d+(\.\d{1,4})?", condition.text)
    bound = Decimal(condition.text)
    return {"varequal": submitted == bound, "vargte": submitted >= bound, "varlte": submitted <= bound}[tag]


def read_canvas(content):
    """The quiz's settings and its items."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    resources = {
        r.get("identifier"): r for r in fromstring(archive.read("imsmanifest.xml")).iterfind(".//{*}resource")
    }
    paths = {ident: resource.find("{*}file").get("href") for ident, resource in resources.items()}
    assert {"imsmanifest.xml", *paths.values()} == set(archive.namelist())
    [ident] = [ident for ident, resource in resources.items() if resource.get("type") == "imsqti_xmlv1p2"]
    settings = fromstring(archive.read(paths[resources[ident].find("{*}dependency").get("identifierref")]))
    root = fromstring(archive.read(f"{ident}/{ident}.xml"))
    assert root.tag == "{http://www.imsglobal.org/xsd/ims_qtiasiv1p2}questestinterop"
    assert settings.get("identifier") == root[0].get("ident") == ident
    for text in root.iterfind(".//{*}mattext"):
        assert r"\[" not in text.text and "base64" not in text.text
        for source in re.findall(r'<img src="([^"]+)', text.text):
            assert archive.read(source.removeprefix("%24IMS-CC-FILEBASE%24/")).startswith(b"\x89PNG")
    items = []
    for child in root.find("{*}assessment/{*}section"):
        group = child if child.tag.endswith("section") else None
        for node in [child] if group is None else child.iterfind("{*}item"):
            fields = {entry[0].text: entry[1].text for entry in node.iterfind(".//{*}qtimetadatafield")}
            stem = node.findtext("{*}presentation/{*}material/{*}mattext")
            assert len(stem) <= 16384
            for feedback in node.iterfind("{*}itemfeedback"):
                if feedback.get("ident") in ("general_fb", "correct_fb", "general_incorrect_fb"):
                    assert len(feedback.findtext(".//{*}mattext")) <= MAX_COMMENT_LENGTH
            items.append(Item(node, fields["question_type"], Decimal(fields["points_possible"]), stem, group))
    assert len({item.node.get("ident") for item in items}) == len(items)
    return {entry.tag.split("}")[1]: entry.text for entry in settings}, items
