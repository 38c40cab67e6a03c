"""Cuts a text in any language into parts, by its lines, list markers, labels and punctuation."""

import re
import unicodedata
from dataclasses import dataclass, replace

from classifier.meaning.sentences import MOST_TEXTS, SENTENCE
from classifier.splitting.layout import Gap, Span
from classifier.splitting.wording import HABIT

# A bullet or a number, which may be one of several on a line: "1.", "2、", "③".
_ITEM = re.compile(
    r"^[ \t]*(?:[•・●] ?|[-*–] )| [/|] "
    r"|(?<!\S)[(（]?(?P<number>\d|[一二三四五六七八九])"
    r"(?:[.)）、．/:：](?!\d)|(?<=^\d) ) ?"
    r"|(?P<circled>[①-⑨]) ?",
    re.MULTILINE,
)
_NAME = r"(?P<label>[^\W\d_][\w '’/]{0,24}?)"
_ORNAMENT = r"(?::\w{1,40}:|[^\w\n(（]){0,9}"
# At the start of a line or a sentence, and perhaps with a bracket after it.
_LEADING_NAME = (
    rf"(?:^|(?<=[.!;/|] )|(?<=[。！；])){_ORNAMENT}{_NAME}"
    r"(?: ?[(（][^()（）\n]{0,40}[)）])?[*_]* ?"
)
_PLAIN_LABELS = [
    re.compile(rf"{_LEADING_NAME}[:：][*_ ]*", re.MULTILINE),
    re.compile(rf"{_LEADING_NAME}(?:[=→⇒>]|->)[*_ ]*", re.MULTILINE),
    re.compile(rf"[【\[]{_NAME}[】\]][:： ]*"),
    re.compile(rf"^{_ORNAMENT}[(*_]{_NAME}[)*_]+ ?", re.MULTILINE),
]
# Before a dash, as a question, or as a paragraph's first line. These may as well be an answer's own
# first words, so they are kept in it.
_DOUBTFUL_LABELS = [
    re.compile(rf"{_LEADING_NAME}(?:[-–—] |—+)[*_ ]*", re.MULTILINE),
    re.compile(rf"{_LEADING_NAME}[?？][*_ ]*", re.MULTILINE),
    re.compile(rf"(?<![^\n]\n)^{_ORNAMENT}{_NAME}[*_]*(?=\n[^\n])", re.MULTILINE),
]
# Where a story may turn to its next scene: at a comma, or at a word such as "and" or "until".
_CLAUSE_END = re.compile(
    r"(?<=[，、；])|(?<=[,;:\u4e00-\u9fff]) "
    r"| (?=(?:und|dann|bis|y|luego|hasta|e|até|et|puis|jusqu)\b)"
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
    above: list[re.Match[str]] = []
    start = 0
    for marker in [*markers, None]:
        for sentence in SENTENCE.finditer(text, start, marker.start() if marker else len(text)):
            is_a_new_line = not parts or "\n" in text[parts[-1].span.stop : sentence.start()]
            part = Part(Span(*sentence.span()), Gap.LINE if is_a_new_line else Gap.SENTENCE)
            while above:
                part = _under(above.pop(), part)
            parts.append(part)
        if marker:
            start = max(start, marker.end())
            above.append(marker)
    if sum(part.gap >= Gap.LINE for part in parts) < _LINES_IN_A_LIST and len(markers) < HABIT:
        parts = [clause for part in parts for clause in _clauses_of(part, text)]
    if len(parts) > MOST_TEXTS:
        parts[MOST_TEXTS - 1].span = Span(parts[MOST_TEXTS - 1].span.start, len(text))
    return parts[:MOST_TEXTS]


def _labels_in(text: str) -> list[re.Match[str]]:
    """In the text's usual way of labelling, since an answer may hold a colon or a dash as well."""
    found = [list(way.finditer(text)) for way in _PLAIN_LABELS + _DOUBTFUL_LABELS]
    usual = max(found, key=len)
    # Only a colon makes a label of one alone.
    return usual if len(usual) > 1 else found[0]


def _under(marker: re.Match[str], part: Part) -> Part:
    item = replace(part, gap=Gap.ITEM)
    if marker.re in _DOUBTFUL_LABELS:
        item.span = Span(min(marker.start("label"), part.span.start), part.span.stop)
    if marker.re is not _ITEM:
        return replace(item, label=marker["label"])
    numeral = marker["number"] or marker["circled"] or "0"
    return replace(item, number=int(unicodedata.numeric(numeral)))


def _clauses_of(part: Part, text: str) -> list[Part]:
    cuts = [
        cut.end() for cut in _CLAUSE_END.finditer(text, *part.span) if cut.end() < part.span.stop
    ]
    first, *later = map(Span, [part.span.start, *cuts], [*cuts, part.span.stop])
    return [replace(part, span=first), *(Part(x, Gap.CLAUSE) for x in later)]
