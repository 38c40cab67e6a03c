"""Weighs what a line is for against which scene it fits, and says how sure that is."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from classifier.games.questionnaire import Questionnaire
from classifier.reading.analyzer import Analyzer
from classifier.reading.intents import COMMANDS, DESCRIPTIONS, Intent, log_odds
from classifier.reading.readings import probabilities
from classifier.words import cut, stem

LONGEST_LINE = 300
"""In characters. What a text is for shows in its first few sentences."""

# These were chosen on benchmarks/data/walk-lines.jsonl.
# The topic model counts the same words again, so it gets less than a full say.
_WEIGHT_OF_THE_TOPIC = 0.8
# For each thing that the line says of the scene.
_ODDS_FOR_A_READING = 7
_SURE_OF_AN_ANSWER = 0.6
_SURE = 0.8
# At a wall, "go back" is also something that one might do in the story.
_COULD_BE_AN_ANSWER = 0.06
# The share of each kind of description that is about the scene in hand, the one before, and each
# of the others.
_SHARES_IN_A_WALK = {
    Intent.ANSWER: (0.5, 0.03, 0.0005),
    Intent.CORRECTION: (0.03, 0.3, 0.05),
    Intent.ADDITION: (0.03, 0.3, 0.02),
}
_AMENDMENTS = (Intent.CORRECTION, Intent.ADDITION)
# An earlier scene that the line names is as likely to be amended as the one before.
_SHARE_IF_NAMED = 0.3


class Guess(NamedTuple):
    intent: Intent
    sure: bool
    scene: str | None = None
    """In a walk, the other scene that a correction or an addition is about."""

    @property
    def is_an_answer(self) -> bool:
        return self.sure and self.intent == Intent.ANSWER

    @property
    def is_a_command(self) -> bool:
        return self.sure and self.intent in COMMANDS

    @property
    def asks_to_start(self) -> bool:
        return self.sure and self.intent == Intent.START


class _Meaning(NamedTuple):
    intent: Intent
    scene: str | None = None


def listen(analyzer: Analyzer, line: str) -> Guess:
    """With no scene in hand."""
    scenes = analyzer.questionnaire.scenes
    shares = {_Meaning(x, scene): 1 / len(scenes) for x in DESCRIPTIONS for scene in scenes}
    chances: dict[Intent, float] = defaultdict(float)
    for meaning, chance in _chances(analyzer, line, shares).items():
        chances[meaning.intent] += chance
    intent = max(chances, key=chances.__getitem__)
    if intent not in DESCRIPTIONS and _goes_by_its_cues(analyzer, line, scenes):
        return Guess(Intent.ANSWER, sure=True)
    return Guess(intent, chances[intent] >= _SURE)


def listen_in_walk(analyzer: Analyzer, line: str, scene: str, told: Collection[str]) -> Guess:
    """`scene` is in hand. `told` are the others that the walk has been through."""
    shares, scenes = _shares(analyzer.questionnaire, scene), list(analyzer.questionnaire.scenes)
    # The scene before may have a question open, which they may be answering in words.
    for recent in scenes[: scenes.index(scene) + 1][-2:]:
        said = _read(analyzer, line, recent)
        shares[_Meaning(Intent.ANSWER, recent)] *= _ODDS_FOR_A_READING**said
    named = scenes_named(analyzer.questionnaire, line)
    named_earlier = set(named) & set(told)
    for earlier in named_earlier:
        said = _read(analyzer, line, earlier)
        for intent in _AMENDMENTS:
            shares[_Meaning(intent, earlier)] = _SHARE_IF_NAMED * _ODDS_FOR_A_READING**said
    chances = _chances(analyzer, line, shares, bool(named_earlier))
    here = sum(chance for meaning, chance in chances.items() if meaning.scene == scene)
    if here >= _SURE_OF_AN_ANSWER:
        return Guess(Intent.ANSWER, sure=True)
    rivals = [meaning for meaning in chances if meaning.scene != scene]
    intent, about = best = max(rivals, key=chances.__getitem__)
    if about in told:
        amends = sum(chances[_Meaning(x, about)] for x in _AMENDMENTS)
        return Guess(Intent.ADDITION, amends >= _SURE and named == [about], about)
    if _goes_by_its_cues(analyzer, line, [scene]):
        return Guess(Intent.ANSWER, sure=True)
    if about or here > chances[best]:
        return Guess(Intent.ANSWER, sure=False)
    return Guess(intent, chances[best] >= _SURE and here < _COULD_BE_AN_ANSWER)


def _read(analyzer: Analyzer, line: str, scene: str) -> float:
    """How many things it says of the scene, each counted by its confidence."""
    readings = analyzer.read(scene, line[:LONGEST_LINE]).values()
    return sum(reading.confidence for reading in readings if reading.claimed)


def _goes_by_its_cues(analyzer: Analyzer, line: str, scenes: Collection[str]) -> bool:
    """With no starter answers, nothing says how a game's answers sound. They may be questions."""
    has_starters = bool(analyzer.questionnaire.starter_files)
    return not has_starters and any(_read(analyzer, line, scene) for scene in scenes)


def _shares(questionnaire: Questionnaire, in_hand: str) -> dict[_Meaning, float]:
    scenes, shares = list(questionnaire.scenes), {}
    for intent, (own, previous, other) in _SHARES_IN_A_WALK.items():
        for place, scene in enumerate(scenes, -scenes.index(in_hand)):
            shares[_Meaning(intent, scene)] = {0: own, -1: previous}.get(place, other)
    return shares


def _chances(
    analyzer: Analyzer,
    line: str,
    shares: Mapping[_Meaning, float],
    names_an_earlier_scene: bool = False,
) -> dict[_Meaning, float]:
    line = line[:LONGEST_LINE]
    by_meaning = analyzer.meaning_in_place_of_words(line)
    odds = by_meaning.intent_odds(line) if by_meaning else log_odds(line)
    fits = dict(zip(analyzer.questionnaire.scenes, analyzer.topic_odds(line).tolist(), strict=True))
    scores = {_Meaning(intent): odds[intent] for intent in Intent if intent not in DESCRIPTIONS}
    if names_an_earlier_scene:
        # "Go back to the forest" is as much on the subject as any description.
        scores[_Meaning(Intent.BACK)] += _WEIGHT_OF_THE_TOPIC * max(fits.values())
    for meaning, share in shares.items():
        fit = _WEIGHT_OF_THE_TOPIC * fits[meaning.scene or ""]
        scores[meaning] = odds[meaning.intent] + math.log(share) + fit
    return dict(zip(scores, probabilities(list(scores.values())), strict=True))


def scenes_named(questionnaire: Questionnaire, line: str) -> list[str]:
    """By one of their names or, if none is, by one of their subjects."""
    stems, scenes = set(cut(line).stems), questionnaire.scenes.values()
    by_name = [s.id for s in scenes if stems & {stem(x.lower()) for x in (s.title, *s.names)}]
    return by_name or [s.id for s in scenes if stems & set(map(stem, s.subjects))]
