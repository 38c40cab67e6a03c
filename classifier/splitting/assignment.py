"""Chooses a place for every segment at once: the path of moves with the most weight (Viterbi)."""

from collections.abc import Sequence

import numpy as np

from classifier.reading.counts import Matrix
from classifier.splitting.clues import Clues
from classifier.splitting.lines import Gap
from classifier.splitting.outline import Segment
from classifier.splitting.signs import TALK
from classifier.splitting.tuning import WEIGHTS


def assign(clues: Clues) -> list[str]:
    moves = np.where(clues.allowed(), 0.0, -np.inf)
    for kind, named_clues in clues.by_move():
        moves += kind * sum(WEIGHTS[name] * clue for name, clue in named_clues.items())
    return [clues.places.ids[place] for place in best_path(moves)]


def with_lead_ins(segments: Sequence[Segment], places: Sequence[str]) -> list[str]:
    """Gives "The land slopes down." to the pond that follows on its line. Not an opening remark."""
    places = list(places)
    opening = next((i for i, place in enumerate(places) if place != TALK), len(places))
    for i in reversed(range(opening, len(places) - 1)):
        same_line = segments[i + 1].gap < Gap.LINE
        if places[i] == TALK and same_line and not segments[i].is_about_the_game:
            places[i] = places[i + 1]
    return places


def best_path(moves: Matrix) -> list[int]:
    """`moves` has a score for each segment, place before, and place. Text starts from talk."""
    scores = moves[0, -1]
    totals = np.empty_like(moves[1:])
    for move, total in zip(moves[1:], totals, strict=True):
        scores = np.maximum.reduce(np.add(scores[:, None], move, out=total))
    came_from = totals.argmax(axis=1).tolist()
    path = [int(scores.argmax())]
    for sources in reversed(came_from):
        path.append(sources[path[-1]])
    return path[::-1]
