"""Gives each segment a *place*: one of the scenes, some other thing, or talk that is about neither.

A *move* goes from the place of one segment to the place of the next. Every possible move gets a
score from its features, and the best path of moves wins. The arrays here all stretch, by numpy's
broadcasting, over the same three axes: the segment, the place before, and the segment's own place.
"""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from classifier.reading.counts import Matrix
from classifier.splitting.headings import UNKNOWN
from classifier.splitting.layout import Gap
from classifier.splitting.mentions import OTHER_THING, PHRASE_WORDS, SCENERY, Role, finds_something
from classifier.splitting.outline import Outline, Segment, Tie
from classifier.splitting.verdict import CERTAIN, Evidence
from classifier.splitting.wording import HABIT, Wording, is_about_the_game

TALK = "#talk"
_UNMENTIONED = -1

# What each feature adds to a move's log odds. `python -m benchmarks.fit_splitter` writes them here.
WEIGHTS = {
    "scene: has its words": 1.01,
    "scene: at its own number": 7.71,
    "scene: shared, and comes up here": 4.6,
    "scene: shared, and only a landmark": -2.14,
    "scene: headed elsewhere": -2.31,
    "talk: goes on": 1.08,
    "talk: has its words": 0.82,
    "talk: of the game": 2.15,
    "talk: outside a list": 2.2,
    "talk: after a sign-off": 0.73,
    "talk: a few words at the close": 1.47,
    "stays: within a line": 1.97,
    "stays: in a new line": 1.29,
    "stays: in a new paragraph": -3.59,
    "stays: mentions it": 1.56,
    "starts: a scene": -2.88,
    "starts: another thing": -0.99,
    "starts: with its words": 0.66,
    "starts: within an item": -5.6,
    "starts: next in a list": 3.99,
    "starts: straight after another thing": 0.8,
    "named: as a setting": -2.38,
    "named: first of what is new": 1.97,
    "named: more plainly elsewhere": -2.81,
    "named: next in order": 2.34,
    "named: among several things": 1.66,
    "named: within a sentence": -2.48,
    "named: in a run of clauses": 1.89,
    "unnamed: where names are usual": -1.19,
    "unnamed: in another version of the game": -2.44,
}


class Places:
    """The same for every text."""

    def __init__(self, scenes: Sequence[str]) -> None:
        self.ids = [*scenes, OTHER_THING, TALK]
        self.index = {place: i for i, place in enumerate(self.ids)}
        self.each = np.arange(len(self.ids))
        self.scene = self.each < len(scenes)
        self.other = self.each == self.index[OTHER_THING]
        self.talk = self.each == self.index[TALK]
        self.same = self.each[:, None] == self.each
        self.from_other_to_scene = self.other[:, None] & self.scene
        self.next_scene = (self.each[:, None] + 1 == self.each) & self.scene


class _Layout:
    """Where each segment stands in the text."""

    def __init__(self, outline: Outline, places: Places) -> None:
        segments, scenes = outline.segments, np.count_nonzero(places.scene)
        self.position = _by_segment(range(len(segments)))
        self.gap = _by_segment([s.gap.value for s in segments])
        self.new_line, self.new_item = self.gap >= Gap.LINE.value, self.gap == Gap.ITEM.value
        self.bound = _by_segment([s.tie == Tie.BOUND for s in segments])
        self.follows_up = _by_segment([s.tie == Tie.FOLLOWS_UP for s in segments])
        self.signed_off = _by_segment([s.tie == Tie.AFTER_SIGN_OFF for s in segments])
        self.opens_section = _by_segment([s.opens_section for s in segments])
        self.under_unknown = _by_segment([s.under == UNKNOWN for s in segments])
        self.under = _by_segment([places.index.get(s.under, -1) for s in segments]) == places.each
        self.headed = (self.under & self.bound).any(axis=0) & places.scene
        self.item = _by_segment([s.item for s in segments])
        lines = np.count_nonzero(self.new_line)
        # From 0 for a paragraph of prose, to 1 for a short line to each scene.
        self.like_a_list = min(lines / scenes, 1) * sqrt(lines / len(segments))
        self.is_a_list = 2 * self.like_a_list >= 1 or HABIT <= lines == len(segments)
        self.outside = self._outside_the_list()
        is_last = self.position == len(segments) - 1
        self.closes = is_last & (self.position >= HABIT) & (self.gap > Gap.CLAUSE.value)
        self.is_brief = _by_segment([len(s.words) < PHRASE_WORDS for s in segments])
        inside = places.scene & ~self.outside & ~self.signed_off
        # Where there are no markers, each line is an item, but for a few remarks at either end.
        number = self.item if outline.items else self.new_line.cumsum(axis=0)
        spare = (outline.items or lines) - scenes
        firsts = range(1, spare + 2) if spare <= (0 if outline.items else HABIT) else ()
        self.numberings = [(number - first == places.each) & inside for first in firsts]
        """Each way in which the list could give all the scenes in their order."""

    def _outside_the_list(self) -> Matrix:
        """Before the first item or heading, or past the last by a gap wider than any between."""
        heads = (self.opens_section & self.bound) | self.new_item
        found = np.flatnonzero(heads)
        if len(found) < 2:
            return np.zeros(heads.shape, bool)
        inside = (self.position > found[0]) & (self.position < found[-1]) & ~heads
        widest = self.gap[inside].max(initial=Gap.SENTENCE)
        ended = np.cumsum((self.position > found[-1]) & (self.gap > widest), axis=0) > 0
        outside: Matrix = ended | (self.position < found[0])
        return outside


class _Names:
    """What each segment names."""

    def __init__(
        self, segments: Sequence[Segment], places: Places, wording: Wording, shared: Matrix
    ) -> None:
        shape = (len(segments), 1, len(places.ids))
        self.role = np.full(shape, _UNMENTIONED)
        self.first, self.implied, self.scenery = np.zeros((3, *shape), bool)
        seen: set[str] = set()
        for i, segment in enumerate(segments):
            for mention in sorted(segment.mentions):
                at = (i, 0, places.index[mention.thing])
                self.role[at], self.scenery[at] = mention.role.value, mention.noun in SCENERY
            if named := [m.thing for m in segment.mentions if m.role > Role.PASSING]:
                fresh = [thing for thing in named if thing not in seen]
                self.first[i, 0, places.index[(fresh or named)[0]]] = True
                seen.update(set(named) - {OTHER_THING})
            for scene in wording.scenes_implied(segment.stems):
                self.implied[i, 0, places.index[scene]] = True
        self.mentioned = self.role > _UNMENTIONED
        # A shared scene is answered where it first comes up, and is a landmark everywhere else.
        of_shared = self.mentioned & np.isin(places.each, np.flatnonzero(shared))
        self.comes_up = of_shared & self._coming_up(segments)
        self.landmark = of_shared & ~self.comes_up
        self.role[self.comes_up] = np.maximum(self.role[self.comes_up], Role.SUBJECT.value)
        self.named = self.role > Role.PASSING.value
        self.any_named: Matrix = self.named.max(axis=2, keepdims=True)
        self.things = np.count_nonzero((self.named & ~self.scenery).any(axis=0))

    def _coming_up(self, segments: Sequence[Segment]) -> Matrix:
        """Where each thing is first a subject, or failing that, where a story first mentions it.

        A line that only mentions it, as "Propped on the cube" does, is some other scene's answer.
        """
        plainness = np.minimum(self.role, Role.SUBJECT.value)
        position = _by_segment(range(len(segments)))
        in_a_story = _by_segment([s.gap < Gap.LINE for s in segments]) | (position == 0)
        is_plain = plainness == Role.SUBJECT.value
        coming_up: Matrix = (position == plainness.argmax(axis=0)) & (is_plain | in_a_story)
        return coming_up


class Moves:
    def __init__(
        self, outline: Outline, places: Places, wording: Wording, evidence: Evidence
    ) -> None:
        self.places, self._segments = places, outline.segments
        self._layout = _Layout(outline, places)
        self._names = _Names(outline.segments, places, wording, evidence.shared_scenes())
        self._odds = np.zeros(self._names.role.shape)
        self._odds[:, 0, ~places.other] = evidence.by_segment()
        self._stays = places.same & (self._layout.position > 0)
        self._at_own_number = self._best_numbering()
        self._of_the_game = _by_segment([is_about_the_game(s.words) for s in outline.segments])

    def best_places(self) -> list[str]:
        scores = np.where(self.allowed(), 0.0, -np.inf)
        for kind, features in self.features():
            scores += kind * sum(WEIGHTS[name] * value for name, value in features.items())
        return [self.places.ids[place] for place in best_path(scores)]

    def features(self) -> list[tuple[Matrix, dict[str, Matrix]]]:
        """Each kind of move, with the features that count for it."""
        places, layout, names, starts = self.places, self._layout, self._names, ~self._stays
        # Naive Bayes takes each word as fresh evidence, so its larger odds are far too large.
        words = np.arcsinh(self._odds)
        in_a_sentence = layout.gap == Gap.CLAUSE.value
        other_items = names.first & places.other & ~names.scenery & layout.new_line
        in_order = layout.new_line & (self._odds > 0) & ~names.named.any(axis=0)
        numbered = self._at_own_number.any(axis=2, keepdims=True)
        unnumbered = ~numbered & numbered.any()
        scene = {
            "scene: has its words": words,
            "scene: at its own number": self._at_own_number,
            "scene: shared, and comes up here": names.comes_up,
            "scene: shared, and only a landmark": names.landmark,
            "scene: headed elsewhere": layout.headed & ~layout.under,
        }
        talk = {
            "talk: goes on": self._stays,
            "talk: has its words": words,
            "talk: of the game": self._of_the_game,
            "talk: outside a list": layout.outside | layout.signed_off | unnumbered,
            "talk: after a sign-off": layout.signed_off,
            "talk: a few words at the close": layout.closes & layout.is_brief,
        }
        staying = {
            "stays: within a line": ~layout.new_line,
            "stays: in a new line": layout.gap == Gap.LINE.value,
            "stays: in a new paragraph": layout.gap == Gap.PARAGRAPH.value,
            "stays: mentions it": names.mentioned,
        }
        starting = {
            "starts: a scene": places.scene,
            "starts: another thing": places.other,
            "starts: with its words": np.maximum(words, 0) * places.scene,
            "starts: within an item": (layout.item > 0) & ~layout.new_line,
            "starts: next in a list": places.next_scene * in_order * layout.like_a_list,
            "starts: straight after another thing": places.from_other_to_scene & ~layout.new_line,
        }
        by_name = {
            "named: as a setting": names.role == Role.SETTING.value,
            "named: first of what is new": names.first,
            "named: more plainly elsewhere": (names.role < names.role.max(axis=0)) & places.scene,
            "named: next in order": places.next_scene,
            "named: among several things": np.array(names.things >= HABIT),
            "named: within a sentence": in_a_sentence,
            "named: in a run of clauses": in_a_sentence * in_a_sentence.mean(),
        }
        unnamed = {
            "unnamed: where names are usual": names.any_named[layout.new_line].mean(),
            "unnamed: in another version of the game": np.array(other_items.any()),
        }
        return [
            (places.scene, scene),
            (places.talk, talk),
            (self._stays & ~places.talk, staying),
            (starts, starting),
            (starts & names.named, by_name),
            (starts & places.scene & ~names.named, unnamed),
        ]

    def allowed(self) -> Matrix:
        """The moves that are possible at all."""
        layout, names, places = self._layout, self._names, self.places
        follows_up = layout.follows_up & (layout.position > 0)
        free = self._stays | np.where(
            follows_up, names.role == Role.INTRODUCED.value, self._may_start()
        )
        # "Animal: a bear" is the bear, and "Animal: a fox" is nothing of ours.
        answer = places.other | (names.first & ~layout.headed)
        unknown = np.where(layout.opens_section, answer, self._stays)
        bound = np.where(layout.under_unknown, unknown, layout.under)
        allowed: Matrix = np.where(layout.bound, bound, free)
        return allowed

    def _may_start(self) -> Matrix:
        """Nothing starts without evidence for it. Being next in order is never enough."""
        layout, names, places = self._layout, self._names, self.places
        # Outside a list, a line that names nothing is most likely more of the line before.
        may_be_lone = (layout.position == 0) & (names.things <= 1)
        apart = may_be_lone | (layout.is_a_list & ~layout.outside) | layout.new_item
        by_words = layout.new_line & (self._odds > np.where(apart, 0, CERTAIN.in_all))
        implied = names.implied & ~names.mentioned & (self._odds > 0)
        scene = places.scene & (by_words | implied | self._at_own_number)
        finds = _by_segment([finds_something(segment.words) for segment in self._segments])
        other = places.other & ((finds & ~names.any_named) | layout.new_item)
        talk = places.talk & (layout.new_line | layout.closes | self._of_the_game)
        may_start: Matrix = names.named | layout.under | scene | other | talk
        return may_start

    def _best_numbering(self) -> Matrix:
        """Which segments stand at a scene's own number, if the list is in the usual order."""
        layout, odds = self._layout, self._odds
        fit = np.arcsinh(odds) * layout.new_line
        usual = filter(self._is_in_the_usual_order, layout.numberings)
        best = max(usual, key=lambda own: fit[own].sum(), default=np.zeros(fit.shape, bool))
        # An unmarked last line may be a closing remark, so its words must agree with its number.
        agrees = odds == odds.max(axis=2, keepdims=True)
        numbering: Matrix = best & (agrees | ~layout.closes | (layout.item > 0))
        return numbering

    def _is_in_the_usual_order(self, own: Matrix) -> bool:
        """Whether no item names a thing out of turn, or most have their own scene's words."""
        layout, names, odds = self._layout, self._names, self._odds
        out_of_turn = names.first & (names.role > Role.SETTING.value) & ~names.scenery & ~own
        if layout.new_item.any() and not (out_of_turn & layout.new_item).any():
            return True
        best = odds == odds[..., self.places.scene].max(axis=2, keepdims=True)
        return bool(2 * (own & best).any(axis=0).sum() >= own.any(axis=0).sum())


def _by_segment(values: Sequence[int]) -> Matrix:
    return np.array(values).reshape(-1, 1, 1)


def best_path(scores: Matrix) -> list[int]:
    """The Viterbi algorithm. A text starts from talk, which is the last place."""
    best, came_from = scores[0, -1], []
    for moves in scores[1:]:
        totals = best[:, None] + moves
        came_from.append(totals.argmax(axis=0))
        best = totals.max(axis=0)
    path = [int(best.argmax())]
    for sources in reversed(came_from):
        path.append(int(sources[path[-1]]))
    return path[::-1]
