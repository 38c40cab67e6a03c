"""What is known of a text's segments, as arrays.

A segment's *place* is one of the scenes, some other thing, or talk that describes nothing. A *move*
goes from the place of one segment to the place of the next. Each array here stretches, by numpy's
broadcasting, over every move: by segment, by the place before, and by the segment's own place.
"""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from classifier.reading.counts import Matrix
from classifier.splitting import english
from classifier.splitting.headings import UNKNOWN
from classifier.splitting.lines import Gap
from classifier.splitting.mentions import OTHER_THING, Role
from classifier.splitting.outline import Outline, Segment, Tie
from classifier.splitting.tuning import HABIT

TALK = "#talk"
_UNMENTIONED = -1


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


class Layout:
    def __init__(self, outline: Outline, places: Places) -> None:
        segments, scenes = outline.segments, np.count_nonzero(places.scene)
        self.gap = by_segment([s.gap for s in segments])
        self.new_line = by_segment([s.gap >= Gap.LINE for s in segments])
        self.new_item = by_segment([s.gap == Gap.ITEM for s in segments])
        self.position = np.arange(len(segments)).reshape(-1, 1, 1)
        self.bound = by_segment([s.tie == Tie.BOUND for s in segments])
        self.follows_up = by_segment([s.tie == Tie.FOLLOWS_UP for s in segments])
        self.signed_off = by_segment([s.tie == Tie.AFTER_SIGN_OFF for s in segments])
        self.opens_section = by_segment([s.opens_section for s in segments])
        self.under_unknown = by_segment([s.under == UNKNOWN for s in segments])
        self.under = by_segment([places.index.get(s.under, -1) for s in segments]) == places.each
        self.headed = (self.under & self.bound).any(axis=0) & places.scene
        lines = np.count_nonzero(self.new_line)
        # Where there are no markers, each line is an item.
        item = self.new_line.cumsum(axis=0)
        if outline.items:
            item = by_segment([s.item for s in segments])
        is_full = (outline.items or lines) == scenes
        self.at_own_number = (item - 1 == places.each) & places.scene & is_full
        self.in_an_item = by_segment([s.item > 0 for s in segments])
        # From 0 for a paragraph of prose, to 1 for a short line to each scene.
        self.like_a_list = min(lines / scenes, 1) * sqrt(lines / len(segments))
        self.is_a_list = 2 * self.like_a_list >= 1 or HABIT <= lines == len(segments)
        self.outside = self._outside_the_list()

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


class Names:
    def __init__(self, segments: Sequence[Segment], places: Places) -> None:
        shape = (len(segments), 1, len(places.ids))
        self.role = np.full(shape, _UNMENTIONED)
        self.first = np.zeros(shape, bool)
        self.implied = np.zeros(shape, bool)
        self.scenery = np.zeros(shape, bool)
        seen: set[str] = set()
        for i, segment in enumerate(segments):
            for mention in sorted(segment.mentions):
                at = (i, 0, places.index[mention.thing])
                self.role[at] = mention.role.value
                self.scenery[at] = mention.noun in english.SCENERY
            if named := [m.thing for m in segment.mentions if m.role > Role.PASSING]:
                fresh = [thing for thing in named if thing not in seen]
                self.first[i, 0, places.index[(fresh or named)[0]]] = True
                seen.update(set(named) - {OTHER_THING})
            for scene in segment.implies:
                self.implied[i, 0, places.index[scene]] = True
        self.mentioned = self.role > _UNMENTIONED
        self.named = self.role > Role.PASSING.value
        self.any_named: Matrix = self.named.max(axis=2, keepdims=True)
        self.things = np.count_nonzero((self.named & ~self.scenery).any(axis=0))


def by_segment(values: Sequence[int]) -> Matrix:
    return np.array(values).reshape(-1, 1, 1)
