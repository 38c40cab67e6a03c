"""Places the parts of a text in another language, by what each one means and by their order."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from classifier.meaning.model import Meaning
from classifier.reading.counts import Matrix
from classifier.splitting.any_language import Part, parts_of
from classifier.splitting.layout import Gap, Span
from classifier.splitting.placing import best_path
from classifier.splitting.verdict import CERTAIN, CLEAR_MARGIN, LIKELY, Verdict
from classifier.splitting.wording import HABIT

# What each move adds to the log odds. They were set on benchmarks/data/abroad-submissions.jsonl.
_STAYING = {Gap.CLAUSE: 4.5, Gap.SENTENCE: 2, Gap.LINE: -3, Gap.ITEM: -8}
_TO_THE_NEXT_SCENE, _TO_AN_EARLIER_SCENE, _AT_ITS_OWN_NUMBER = 2, -4, 3
_TALK, _TALK_AS_AN_ITEM = 2.5, -3.5
_TALK_WITHIN_A_LINE, _BACK_FROM_TALK = -3, -2


class Placed(NamedTuple):
    answers: dict[str, list[Span]]
    left_out: list[Span]
    verdict: Verdict


def placed(meaning: Meaning, scenes: Sequence[str], text: str) -> Placed:
    if not (parts := parts_of(text)):
        return Placed({}, [], Verdict())
    odds, talk = _odds(meaning, parts, text), len(scenes)
    places = best_path(_move_scores(parts, odds))
    if all(x.gap < Gap.LINE for x in parts[1:]) and len(set(places) - {talk}) <= HABIT:
        # One answer often touches on a neighbouring scene or two. A story goes through more.
        parts = [
            Part(Span(parts[0].span.start, parts[-1].span.stop), Gap.LINE, label=parts[0].label)
        ]
        odds = _odds(meaning, parts, text)
        places = [int(odds[0].argmax())]
    answers: dict[str, list[Span]] = {}
    left_out = []
    for place, run in groupby(range(len(parts)), places.__getitem__):
        own = list(run)
        span = Span(parts[own[0]].span.start, parts[own[-1]].span.stop)
        is_at_an_end = own[0] == 0 or own[-1] == len(parts) - 1
        if place != talk:
            answers.setdefault(scenes[place], []).append(span)
        elif not is_at_an_end or odds[own].max() > 0:
            # The rest is a greeting or a sign-off.
            left_out.append(span)
    return Placed(answers, left_out, _verdict(parts, odds, places))


def _odds(meaning: Meaning, parts: Sequence[Part], text: str) -> Matrix:
    """A label alone is too short to mean much to the encoder, so it goes with what follows it."""
    texts = [text[part.span.start : part.span.stop] for part in parts]
    return meaning.topic_odds(
        [f"{part.label}: {x}" if part.label else x for part, x in zip(parts, texts, strict=True)]
    )


def _move_scores(parts: Sequence[Part], odds: Matrix) -> Matrix:
    """For each part, from each place to each place. The last place is talk, where a text starts."""
    place = np.arange(odds.shape[1] + 1)
    before = place[:, None]
    is_talk, was_talk = place == place[-1], before == place[-1]
    order = _TO_THE_NEXT_SCENE * (place == before + 1) + _TO_AN_EARLIER_SCENE * (place < before)
    scores = []
    for part, own in zip(parts, odds, strict=True):
        score = np.append(own, _TALK_AS_AN_ITEM if part.gap == Gap.ITEM else _TALK)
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
