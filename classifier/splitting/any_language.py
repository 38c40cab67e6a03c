"""Cuts a text in any language into parts, by its lines, list markers, labels and punctuation."""

import re
from dataclasses import dataclass

from classifier.meaning.sentences import MOST_TEXTS, SENTENCE
from classifier.splitting.layout import Gap, Span
from classifier.splitting.wording import HABIT

# A bullet or a number, which may be one of several on a line: "1.", "2、", "③".
_ITEM = re.compile(
    r"^[ \t]*(?:[•・●] ?|[-*–] )"
    r"|(?<!\S)[(（]?(?P<number>\d)[.)）、．/:：](?!\d) ?|(?P<circled>[①-⑨]) ?",
    re.MULTILINE,
)
# At the start of a line or a sentence: "Wald:", "*La forêt* -", "【森】", "¿El oso?".
_LABEL = re.compile(
    r"(?:^|(?<=[.!;/|] )|(?<=[。！；]))(?::\w{1,40}:|[^\w\n(（]){0,9}"
    r"(?P<label>[^\W\d_][\w '’/]{0,24}?)(?: ?[(（][^()（）\n]{0,40}[)）])?"
    r"(?:[*_]* ?(?P<mark>[:：=→⇒】\]]|[-–—] |—|[?？]$)[*_ :：—]*|[*_]+$)",
    re.MULTILINE,
)
# Where a story may turn to its next scene: at a comma, or at "and", "then" or "until".
_CLAUSE_END = re.compile(
    r"(?<=[，、；])|(?<=[,;:]) | (?=(?:und|dann|bis|y|luego|hasta|e|até|et|puis|jusqu)\b)"
)
# A text with so many lines or items has one for each scene, and its sentences are left whole.
_LINES_IN_A_LIST = 6


@dataclass
class Part:
    span: Span
    gap: Gap
    """What parts it from the one before. A label counts as a list item."""
    number: int = 0
    label: str = ""


def parts_of(text: str) -> list[Part]:
    """Without the markers and labels. Past the limit, the rest of the text joins the last part."""
    markers = sorted([*_ITEM.finditer(text), *_labels_in(text)], key=lambda marker: marker.span())
    parts: list[Part] = []
    start, waiting = 0, Part(Span(0, 0), Gap.LINE)
    for marker in [*markers, None]:
        for sentence in SENTENCE.finditer(text, start, marker.start() if marker else len(text)):
            is_a_new_line = parts and "\n" in text[parts[-1].span.stop : sentence.start()]
            waiting.span = Span(*sentence.span())
            waiting.gap = max(waiting.gap, Gap.LINE if is_a_new_line else Gap.SENTENCE)
            parts.append(waiting)
            waiting = Part(Span(0, 0), Gap.SENTENCE)
        if marker:
            start = max(start, marker.end())
            _note(marker, waiting)
    if sum(part.gap >= Gap.LINE for part in parts) < _LINES_IN_A_LIST and len(markers) < HABIT:
        parts = [clause for part in parts for clause in _clauses_of(part, text)]
    if len(parts) > MOST_TEXTS:
        parts[MOST_TEXTS - 1].span = Span(parts[MOST_TEXTS - 1].span.start, len(text))
    return parts[:MOST_TEXTS]


def _labels_in(text: str) -> list[re.Match[str]]:
    """Those with the text's usual mark, since an answer may hold a colon or a dash as well."""
    found = list(_LABEL.finditer(text))
    marks = [label["mark"] for label in found]
    usual = max(marks, key=marks.count, default=None)
    return [label for label in found if label["mark"] == usual]


def _note(marker: re.Match[str], part: Part) -> None:
    part.gap = Gap.ITEM
    if marker.re is _LABEL:
        part.label = marker["label"]
    elif marker["circled"]:
        part.number = ord(marker["circled"]) - ord("①") + 1
    else:
        part.number = int(marker["number"] or 0)


def _clauses_of(part: Part, text: str) -> list[Part]:
    cuts = [
        cut.end() for cut in _CLAUSE_END.finditer(text, *part.span) if cut.end() < part.span.stop
    ]
    first, *later = map(Span, [part.span.start, *cuts], [*cuts, part.span.stop])
    return [Part(first, part.gap, part.number, part.label), *(Part(x, Gap.CLAUSE) for x in later)]
