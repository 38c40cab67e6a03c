"""Turns a set of answers into pieces, keeping what was settled about them before an edit."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.actions.answering import key_of
from bot.actions.understanding import AnswerSet
from storage.pieces import Audience, Piece
from storage.submissions import Submission


def pieces_of(
    found: AnswerSet, audience: Audience, before: Sequence[Piece], old_moves: str = "[]"
) -> list[Piece]:
    """What was added to the submission by later messages stays."""
    answers: Mapping[str, str] = found.answers
    for moves in json.loads(old_moves):
        answers = _moved(answers, moves)
    places = [*answers.items(), *((None, text) for text in found.left_out)]
    pieces = [
        Piece(
            scene, text, key=key_of(scene, text), audience=audience, withheld=found.care_for(text)
        )
        for scene, text in places
    ]
    own = [piece for piece in before if not piece.added_by]
    if not answers and len(pieces) == len(own) == 1 and own[0].scene:
        # The text has changed, but it is still the one answer, and its scene is known.
        pieces = [replace(pieces[0], scene=own[0].scene, placed=True)]
    if found.care_elsewhere:
        care = found.care_elsewhere
        pieces.append(Piece(None, "", key=key_of(None, care), audience=audience, withheld=care))
    unchanged = {_key(piece): piece for piece in own if piece.key or piece.text}
    pieces = [unchanged.get(piece.key, piece) for piece in pieces]
    return [*pieces, *(piece for piece in before if piece.added_by)]


def moved_to(piece: Piece, scene: str | None, submission: Submission) -> Piece:
    """With no scene it is dropped, and only its key is kept."""
    audience = piece.audience
    if audience == Audience.CHANNEL and submission.is_a_colleagues:
        # Its writer allowed it where it was.
        audience = Audience.FORWARDED
    text = piece.text if scene else ""
    return replace(piece, scene=scene, text=text, key=_key(piece), placed=True, audience=audience)


def _key(piece: Piece) -> str:
    return piece.key or key_of(piece.scene, piece.text)


def _moved(answers: Mapping[str, str], moves: Mapping[str, str | None]) -> dict[str, str]:
    """Makes one round of the moves that a store of format 1 recorded."""
    texts: dict[str, list[str]] = {}
    for scene, text in answers.items():
        if target := moves.get(key_of(scene, text), scene):
            texts.setdefault(target, []).append(text)
    return {scene: "\n".join(parts) for scene, parts in texts.items()}
