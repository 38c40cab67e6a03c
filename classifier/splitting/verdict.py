"""Decides whether what was found is answers to the test at all, or other talk."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from classifier.splitting import english
from classifier.splitting.evidence import Evidence
from classifier.splitting.headings import UNKNOWN
from classifier.splitting.lines import Gap
from classifier.splitting.mentions import OTHER_THING, Role
from classifier.splitting.outline import Outline, Tie
from classifier.splitting.tuning import CERTAIN, CLEAR_MARGIN, HABIT, LIKELY
from classifier.words import stem

_NO_SCENE = {"", OTHER_THING, UNKNOWN}

Answers = Mapping[int, Sequence[int]]
"""The positions of each scene's segments, by the scene's position."""


class Verdict(NamedTuple):
    likely: bool = False
    labelled: bool = False
    certain: bool = False
    ambiguous: bool = False


def judge(outline: Outline, answers: Answers, evidence: Evidence) -> Verdict:
    if not answers:
        return Verdict()
    headed = {s.under for s in outline.segments if s.tie == Tie.BOUND} - _NO_SCENE
    labelled = bool(headed & outline.labelled)
    lone = len(answers) == 1 and not headed
    weight = evidence.weight(answers)
    if _is_some_other_form(outline) and not weight.reaches(CERTAIN):
        return Verdict()
    if len(outline.asked - _NO_SCENE) >= HABIT and (headed or lone):
        # This is the test itself, however odd the answers are. A blank copy has none.
        convincing = bool(headed)
    elif not headed and _is_a_list_of_chores(outline):
        convincing = False
    elif lone:
        convincing = _is_lone_answer(outline, answers, evidence)
    elif len(answers) == 1 or len(headed | _told_of(outline)) >= min(len(answers), HABIT):
        convincing = weight.reaches(LIKELY)
    else:
        # Any talk has a few words of several scenes, and a shopping list has their very names.
        described = weight.log_odds - _odds_of_names(outline, answers, evidence)
        convincing = weight.reaches(CERTAIN) and described >= CLEAR_MARGIN * len(answers)
    ambiguous = lone and _has_rival(answers, evidence)
    certain = convincing and not ambiguous and weight.reaches(LIKELY if labelled else CERTAIN)
    return Verdict(convincing or labelled, labelled, certain, ambiguous)


def _odds_of_names(outline: Outline, answers: Answers, evidence: Evidence) -> float:
    names = {
        (stem(mention.noun), scene)
        for scene, segments in answers.items()
        for i in segments
        for mention in outline.segments[i].mentions
    }
    return sum(max(evidence.odds_of_stem(*name), 0) for name in names)


def _told_of(outline: Outline) -> set[str]:
    mentions = [mention for segment in outline.segments for mention in segment.mentions]
    return {mention.thing for mention in mentions if mention.role >= Role.REACHED} - _NO_SCENE


def _is_a_list_of_chores(outline: Outline) -> bool:
    """Whether most items go like "Sweep the path" and "Book a room"."""
    items = [segment for segment in outline.segments if segment.gap == Gap.ITEM]
    chores = [item for item in items if english.is_an_order(item.words)]
    return len(chores) >= HABIT and 2 * len(chores) >= len(items)


def _is_some_other_form(outline: Outline) -> bool:
    """As "Room: 4B" is among "Time:", "Dial-in:" and "Agenda:"."""
    unknown = [s for s in outline.segments if s.opens_section and s.under == UNKNOWN]
    if UNKNOWN not in outline.labelled:
        return False
    has_figures = any(word.isdigit() for segment in outline.segments for word in segment.words)
    return len(unknown) >= HABIT or (len(unknown) > 1 and has_figures)


def _is_lone_answer(outline: Outline, answers: Answers, evidence: Evidence) -> bool:
    if outline.other_labels and not any(segment.mentions for segment in outline.segments):
        return False
    # Judged whole, or one sentence picked out of small talk would pass for an answer.
    everything = range(len(outline.segments))
    return evidence.weight(dict.fromkeys(answers, everything)).reaches(LIKELY)


def _has_rival(answers: Answers, evidence: Evidence) -> bool:
    [(scene, segments)] = answers.items()
    odds = evidence.odds(segments)
    return len(odds[odds > odds[scene] - CLEAR_MARGIN]) > 1
