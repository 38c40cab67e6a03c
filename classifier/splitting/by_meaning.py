"""Places the parts of a text in another language, by what each one means and by their order."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from classifier.games.questionnaire import Scene
from classifier.meaning.model import Meaning
from classifier.reading.counts import Matrix
from classifier.splitting.any_language import Part, parts_of
from classifier.splitting.layout import Gap, Span
from classifier.splitting.placing import best_path
from classifier.splitting.verdict import CERTAIN, CLEAR_MARGIN, LIKELY, Verdict
from classifier.splitting.wording import HABIT

# What each move adds to the log odds. They were set on benchmarks/data/abroad-submissions.jsonl.
_STAYING = {Gap.CLAUSE: 3.5, Gap.SENTENCE: 2, Gap.LINE: -5, Gap.ITEM: -8}
_TO_THE_NEXT_SCENE, _TO_AN_EARLIER_SCENE, _AT_ITS_OWN_NUMBER = 2, -8, 3
# Talk is likely in the first line and the last, and unlikely between them or in a list's item.
_TALK_AT_AN_END, _TALK_ELSEWHERE = 2.5, -4
_TALK_WITHIN_A_LINE, _BACK_FROM_TALK = -2, -5
# A label that is one of a scene's names outweighs all the rest.
_FOR_A_LABEL = 40
_LEAD_OVER_A_SENSITIVE_SCENE = 4


class Placed(NamedTuple):
    answers: dict[str, list[Span]]
    left_out: list[Span]
    verdict: Verdict
    may_be_sensitive: frozenset[str] = frozenset()


class Placer:
    def __init__(self, meaning: Meaning, scenes: Sequence[Scene]) -> None:
        self._meaning, self._scenes = meaning, scenes
        self._names = [_any_of([s.title, *s.names, *s.other_names]) for s in scenes]
        self._is_sensitive = np.array([scene.sensitive for scene in scenes])

    def place(self, text: str) -> Placed:
        if not (parts := parts_of(text)):
            return Placed({}, [], Verdict())
        odds, talk = self._odds(parts, [text[slice(*x.span)] for x in parts]), len(self._scenes)
        places = best_path(_move_scores(parts, odds))
        if all(x.gap < Gap.LINE for x in parts[1:]) and len(set(places) - {talk}) <= HABIT:
            # One answer often touches on a neighbouring scene or two. A story goes through more.
            parts = [replace(parts[0], span=Span(parts[0].span.start, parts[-1].span.stop))]
            odds = self._odds(parts, [text[slice(*parts[0].span)]])
            places = [int(odds[0].argmax())]
        answers: dict[str, list[Span]] = {}
        left_out, may_be_sensitive = [], set()
        for place, run in groupby(range(len(parts)), places.__getitem__):
            own = list(run)
            span = Span(parts[own[0]].span.start, parts[own[-1]].span.stop)
            is_at_an_end = own[0] == 0 or own[-1] == len(parts) - 1
            if place != talk:
                answers.setdefault(self._scenes[place].id, []).append(span)
                if self._may_be_sensitive(odds[own], place):
                    may_be_sensitive.add(self._scenes[place].id)
            elif not is_at_an_end or odds[own].max() > 0:
                # The rest is a greeting or a sign-off.
                left_out.append(span)
        return Placed(answers, left_out, _verdict(parts, odds, places), frozenset(may_be_sensitive))

    def _odds(self, parts: Sequence[Part], texts: Sequence[str]) -> Matrix:
        """For each part, of each scene against other talk."""
        pairs = zip(parts, texts, strict=True)
        odds = self._meaning.topic_odds(
            [f"{x.label}: {text}" if x.label else text for x, text in pairs]
        )
        for row, part in zip(odds, parts, strict=True):
            named = [i for i, names in enumerate(self._names) if names.search(part.label)]
            if len(named) == 1:
                row[named] += _FOR_A_LABEL
        return odds

    def _may_be_sensitive(self, odds: Matrix, place: int) -> bool:
        """Whether any of these parts might as well be about a sensitive scene."""
        leads = odds[:, [place]] - odds[:, self._is_sensitive]
        return bool((leads < _LEAD_OVER_A_SENSITIVE_SCENE).any())


def _any_of(names: Sequence[str]) -> re.Pattern[str]:
    """Whole words, except in Chinese and Japanese, which have no spaces."""
    letter = "[a-zà-ÿ]"
    return re.compile(
        f"(?<!{letter})(?:{'|'.join(map(re.escape, names))})(?!{letter})", re.IGNORECASE
    )


def _move_scores(parts: Sequence[Part], odds: Matrix) -> Matrix:
    """For each part, from each place to each place. The last place is talk, where a text starts."""
    place = np.arange(odds.shape[1] + 1)
    before = place[:, None]
    is_talk, was_talk = place == place[-1], before == place[-1]
    order = _TO_THE_NEXT_SCENE * (place == before + 1) + _TO_AN_EARLIER_SCENE * (place < before)
    scores = []
    lines = list(accumulate(part.gap >= Gap.LINE for part in parts))
    for part, line, own in zip(parts, lines, odds, strict=True):
        is_at_an_end = line in (lines[0], lines[-1]) and part.gap != Gap.ITEM
        score = np.append(own, _TALK_AT_AN_END if is_at_an_end else _TALK_ELSEWHERE)
        score = score + (order + _STAYING[part.gap] * (place == before)) * ~(is_talk | was_talk)
        score += _AT_ITS_OWN_NUMBER * ((place + 1 == part.number) & ~is_talk)
        if part is not parts[0]:
            score += _BACK_FROM_TALK * (was_talk & ~is_talk & (place > 0))
            score += _TALK_WITHIN_A_LINE * (was_talk != is_talk) * (part.gap < Gap.LINE)
        scores.append(score)
    return np.array(scores)


def _verdict(parts: Sequence[Part], odds: Matrix, places: list[int]) -> Verdict:
    chosen = {i: place for i, place in enumerate(places) if place < odds.shape[1]}
    total = float(sum(odds[i, place] for i, place in chosen.items()))
    if total < LIKELY.in_all:
        return Verdict()
    labelled = any(parts[i].label for i in chosen)
    *_, second, best = np.sort(odds[list(chosen)].sum(axis=0)).tolist()
    ambiguous = len(set(chosen.values())) == 1 and best - second < CLEAR_MARGIN
    return Verdict(True, labelled, not ambiguous and total >= CERTAIN.in_all, ambiguous)
