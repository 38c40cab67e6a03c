"""The clues to where each segment belongs. tuning.WEIGHTS says what each one is worth.

A clue is an array, as signs.py explains, and counts for one kind of move.
"""

import numpy as np

from classifier.reading.counts import Matrix
from classifier.splitting import english
from classifier.splitting.lines import Gap
from classifier.splitting.mentions import Role
from classifier.splitting.outline import Outline
from classifier.splitting.signs import Layout, Names, Places, by_segment
from classifier.splitting.tuning import CERTAIN, HABIT, OPENING_WORDS


class Clues:
    def __init__(self, outline: Outline, places: Places, odds: Matrix) -> None:
        """`odds` says how far each segment's words point to each scene, and last to talk."""
        self.places = places
        self._segments = outline.segments
        self._layout, self._names = Layout(outline, places), Names(outline.segments, places)
        self._odds = np.zeros(self._names.role.shape)
        self._odds[:, 0, ~places.other] = odds
        # Naive Bayes takes each word as fresh evidence, so its larger odds are far too large.
        self._damped = np.arcsinh(self._odds)
        self._stays = places.same & (self._layout.position > 0)
        self._at_own_number = self._layout.at_own_number & self._is_in_the_usual_order()
        self._of_the_game = by_segment([segment.is_about_the_game for segment in self._segments])

    def by_move(self) -> list[tuple[Matrix, dict[str, Matrix]]]:
        """Each kind of move, with the clues that count for it."""
        places, layout, starts = self.places, self._layout, ~self._stays
        never_named = ~self._names.named.any(axis=0)
        in_order = (layout.new_line & (self._odds > 0) & never_named) * layout.like_a_list
        return [
            (places.scene, self._of_being_in_a_scene()),
            (places.talk, self._of_talk()),
            (self._stays & ~places.talk, self._of_staying()),
            (starts & self._names.named, self._of_starting_by_name()),
            (starts & places.scene & ~self._names.named, self._of_starting_unnamed()),
            (places.next_scene, {"next in order, in a list": in_order}),
            (places.from_other_to_scene, {"leaves another thing within a line": ~layout.new_line}),
            (starts, self._of_starting()),
        ]

    def allowed(self) -> Matrix:
        """The moves that are possible at all."""
        layout, names, places = self._layout, self._names, self.places
        free: Matrix = self._stays | self._may_start()
        if not layout.bound.any() and not layout.follows_up.any():
            return free
        follows_up = layout.follows_up & (layout.position > 0)
        free = np.where(follows_up, self._stays | (names.role >= Role.INTRODUCED), free)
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
        finds = by_segment([english.finds_something(s.words) for s in self._segments])
        other = places.other & ((finds & ~names.any_named) | layout.new_item)
        talk = places.talk & (layout.new_line | self._of_the_game)
        may_start: Matrix = names.named | layout.under | scene | other | talk
        return may_start

    def _is_in_the_usual_order(self) -> bool:
        """Whether most of a list's items have the words of the scene with their number."""
        own = self._layout.at_own_number
        if not own.any():
            return False
        best = self._odds == self._odds[..., self.places.scene].max(axis=2, keepdims=True)
        fitting = (own & best).any(axis=0)
        return bool(2 * fitting.sum() >= own.any(axis=0).sum())

    def _of_being_in_a_scene(self) -> dict[str, Matrix]:
        return {
            "scene: has its words": self._damped,
            "scene: at its own number": self._at_own_number,
            "scene: headed elsewhere": self._layout.headed & ~self._layout.under,
        }

    def _of_talk(self) -> dict[str, Matrix]:
        layout = self._layout
        return {
            "talk: goes on": self._stays,
            "talk: has its words": self._damped,
            "talk: of the game": self._of_the_game,
            "talk: outside a list": layout.outside | layout.signed_off,
        }

    def _of_staying(self) -> dict[str, Matrix]:
        layout, names = self._layout, self._names
        openings = [segment.words[:OPENING_WORDS] for segment in self._segments]
        points_back = [not english.POINTS_BACK.isdisjoint(words) for words in openings]
        return {
            "stays: within a line": ~layout.new_line,
            "stays: in a new line": layout.gap == Gap.LINE.value,
            "stays: in a new paragraph": layout.gap == Gap.PARAGRAPH.value,
            "stays: in a new item": layout.new_item,
            "stays: points back": by_segment(points_back),
            "stays: mentions it": names.mentioned,
        }

    def _of_starting(self) -> dict[str, Matrix]:
        layout, places = self._layout, self.places
        return {
            "starts: a scene": places.scene,
            "starts: another thing": places.other,
            "starts: with its words": np.maximum(self._damped, 0) * places.scene,
            "starts: within an item": layout.in_an_item & ~layout.new_line,
        }

    def _of_starting_by_name(self) -> dict[str, Matrix]:
        names, places = self._names, self.places
        in_a_clause = self._layout.gap == Gap.CLAUSE.value
        return {
            "named: as a setting": names.role == Role.SETTING.value,
            "named: and described": names.role == Role.DESCRIBED.value,
            "named: first of what is new": names.first,
            "named: more plainly elsewhere": (names.role < names.role.max(axis=0)) & places.scene,
            "named: next in order": places.next_scene,
            "named: among several things": np.array(names.things >= HABIT),
            "named: within a line": ~self._layout.new_line,
            "named: within a sentence": in_a_clause,
            "named: in a run of clauses": np.where(in_a_clause, in_a_clause.mean(), 0),
        }

    def _of_starting_unnamed(self) -> dict[str, Matrix]:
        names, layout = self._names, self._layout
        other_items = names.first & self.places.other & ~names.scenery & layout.new_line
        return {
            "unnamed: where names are usual": names.any_named[layout.new_line].mean(),
            "unnamed: beside a name": names.any_named,
            "unnamed: within a line": ~layout.new_line,
            "unnamed: after the first segment": layout.position > 0,
            "unnamed: in another version of the game": np.array(other_items.any()),
        }
