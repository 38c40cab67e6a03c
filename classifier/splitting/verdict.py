"""Weighs a text's words, and decides whether it holds answers to the game at all."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Matrix
from classifier.splitting.headings import UNKNOWN
from classifier.splitting.layout import Gap
from classifier.splitting.mentions import LITTLE_WORDS, OTHER_THING
from classifier.splitting.outline import Outline, Tie
from classifier.splitting.wording import HABIT
from classifier.words import stem


class Bar(NamedTuple):
    """The least log odds of answers against other talk."""

    in_all: float
    per_word: float
    """It keeps a long text from creeping over the bar."""


# Twenty to one is enough for someone who has asked.
LIKELY = Bar(3.0, 0.1)
# Three thousand to one, to speak up unasked. benchmarks.splitting counts the chatter that passes.
CERTAIN = Bar(8.0, 0.5)
# A lone answer is put to its sender unless its scene is about five times likelier than the next.
CLEAR_MARGIN = 1.5
_NO_SCENE = {"", OTHER_THING, UNKNOWN}
_LITTLE_STEMS = frozenset(map(stem, LITTLE_WORDS))

Answers = Mapping[int, Iterable[int]]
"""The positions of each scene's segments, by the scene's position."""


class Verdict(NamedTuple):
    likely: bool = False
    labelled: bool = False
    certain: bool = False
    ambiguous: bool = False


class Evidence:
    """What the topic model makes of some segments' stems. Each is looked up once."""

    def __init__(self, analyzer: Analyzer, segments: Sequence[list[str]]) -> None:
        self._segments = segments
        stems = dict.fromkeys(root for segment in segments for root in segment)
        self._rows = {root: row for row, root in enumerate(stems)}
        scenes = analyzer.questionnaire.scenes.values()
        titles = [stem(f"{scene.id} {scene.title}".lower().split()[-1]) for scene in scenes]
        odds = analyzer.topics.of_stems(analyzer.cached_counts(), [*stems, *titles])
        self._odds, self._odds_of_titles = odds[: len(stems)], odds[len(stems) :]
        if not analyzer.questionnaire.starter_files:
            # Cues are not sentences, so "the" and "is" would count heavily against every scene.
            self._odds[[root in _LITTLE_STEMS for root in stems]] = 0

    def by_segment(self) -> Matrix:
        """How far each segment's words point to each scene, and last to other talk.

        Each is set against all the rest, because a word that any story might use ("suddenly") has
        good odds for every scene against other talk.
        """
        odds = np.column_stack([self._odds, np.zeros(len(self._odds))])
        chances = np.exp(odds)
        telling = odds - np.log(
            (chances.sum(axis=1, keepdims=True) - chances) / self._odds.shape[1]
        )
        rows = [[self._rows[x] for x in each if x not in _LITTLE_STEMS] for each in self._segments]
        return np.array([telling.take(each, axis=0).sum(axis=0) for each in rows])

    def shared_scenes(self) -> Matrix:
        """Whether each scene is *shared*: named in every scene's answers, more than in other talk.

        That is so where a game's things all stand in one picture.
        """
        shared: Matrix = self._odds_of_titles.min(axis=1) > 0
        return shared

    def stems(self, segments: Iterable[int]) -> list[str]:
        return list(dict.fromkeys(root for i in segments for root in self._segments[i]))

    def odds(self, stems: Iterable[str]) -> Matrix:
        """The log odds for each scene of these stems, taken as one text."""
        odds: Matrix = self._odds.take([self._rows[root] for root in stems], axis=0).sum(axis=0)
        return odds

    def bars_reached(self, answers: Answers) -> set[Bar]:
        stems = {scene: self.stems(segments) for scene, segments in answers.items()}
        odds = sum(self.odds(each)[scene] for scene, each in stems.items())
        words = sum(map(len, stems.values()))
        return {bar for bar in (LIKELY, CERTAIN) if odds >= max(bar.in_all, bar.per_word * words)}


def judge(outline: Outline, answers: Answers, evidence: Evidence) -> Verdict:
    headed = {s.under for s in outline.segments if s.tie == Tie.BOUND} - _NO_SCENE
    labelled = bool(headed & outline.labelled)
    lone = len(answers) == 1 and not headed
    reached = evidence.bars_reached(answers)
    if not answers or (_is_some_other_form(outline) and CERTAIN not in reached):
        return Verdict()
    if len(outline.asked - _NO_SCENE) >= HABIT and (headed or lone):
        # This is the game itself, however odd the answers are. A blank copy has none.
        convincing = bool(headed)
    elif headed:
        convincing = LIKELY in reached
    elif lone:
        # Judged whole, or one sentence picked out of small talk would pass for an answer.
        whole = dict.fromkeys(answers, range(len(outline.segments)))
        convincing = LIKELY in evidence.bars_reached(whole) and not _is_about_its_label(outline)
    else:
        convincing = LIKELY in reached and not _only_names_things(outline, answers, evidence)
    ambiguous = lone and _has_rival(answers, evidence)
    certain = convincing and not ambiguous and (LIKELY if labelled else CERTAIN) in reached
    return Verdict(convincing or labelled, labelled, certain, ambiguous)


def _is_some_other_form(outline: Outline) -> bool:
    """As "Room: 4B" is among "Time:", "Dial-in:" and "Agenda:"."""
    unknown = [s for s in outline.segments if s.opens_section and s.under == UNKNOWN]
    if UNKNOWN not in outline.labelled:
        return False
    has_figures = any(word.isdigit() for segment in outline.segments for word in segment.words)
    return len(unknown) >= HABIT or (len(unknown) > 1 and has_figures)


def _is_about_its_label(outline: Outline) -> bool:
    """As "Umbrella: old and rusty" is, though the words would suit a key."""
    return bool(outline.other_labels) and not any(s.mentions for s in outline.segments)


def _only_names_things(outline: Outline, answers: Answers, evidence: Evidence) -> bool:
    """A shopping list has the scenes' very names, and so do chores such as "Sweep the path"."""
    items = [segment.words for segment in outline.segments if segment.gap == Gap.ITEM]
    chores = [x for x in items if x[1:2] in (["the"], ["a"]) and x[0] not in LITTLE_WORDS]
    if len(chores) >= max(HABIT, len(items) / 2):
        return True
    if evidence.shared_scenes()[list(answers)].sum() > HABIT:
        return False  # These names are too rare in other talk to come together by chance.
    names = {stem(mention.noun) for segment in outline.segments for mention in segment.mentions}
    described = sum(
        evidence.odds(root for root in evidence.stems(segments) if root not in names)[scene]
        for scene, segments in answers.items()
    )
    return bool(described < CLEAR_MARGIN * len(answers))


def _has_rival(answers: Answers, evidence: Evidence) -> bool:
    [(scene, segments)] = answers.items()
    odds = evidence.odds(evidence.stems(segments))
    return len(odds[odds > odds[scene] - CLEAR_MARGIN]) > 1
