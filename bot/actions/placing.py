"""Turns a set of answers into pieces, keeping the places that the sender chose before an edit."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from bot.actions.answering import blanked
from bot.actions.understanding import AnswerSet
from storage.answers import Care
from storage.pieces import Piece


def key_of(scene: str | None, text: str) -> str:
    return sha256(f"{scene} {text}".encode()).hexdigest()[:16]


def pieces_of(found: AnswerSet, before: Sequence[Piece], old_moves: str = "[]") -> list[Piece]:
    """What was added to the submission by later messages stays."""
    answers: Mapping[str, str] = found.answers
    for moves in json.loads(old_moves):
        answers = _moved(answers, moves)
    places = [*answers.items(), *((None, text) for text in found.left_out)]
    pieces = [Piece(scene, text, key=key_of(scene, text)) for scene, text in places]
    pieces = [blanked(p, found.withheld.get(p.text, Care.NONE)) for p in pieces]
    own = [piece for piece in before if not piece.added_by]
    placed = {piece.key: piece for piece in own if piece.placed}
    if not answers and len(pieces) == len(own) == 1 and own[0].scene:
        # The text has changed, but it is still the one answer, and its scene is known.
        pieces = [replace(pieces[0], scene=own[0].scene, placed=True)]
    pieces = [placed.get(piece.key, piece) for piece in pieces]
    return [*pieces, *(piece for piece in before if piece.added_by)]


def moved_to(piece: Piece, scene: str | None) -> Piece:
    """With no scene it is dropped, and only its key is kept."""
    key = piece.key or key_of(piece.scene, piece.text)
    return replace(piece, scene=scene, text=piece.text if scene else "", key=key, placed=True)


def _moved(answers: Mapping[str, str], moves: Mapping[str, str | None]) -> dict[str, str]:
    """Makes one round of the moves that a store of format 1 recorded."""
    texts: dict[str, list[str]] = {}
    for scene, text in answers.items():
        if target := moves.get(key_of(scene, text), scene):
            texts.setdefault(target, []).append(text)
    return {scene: "\n".join(parts) for scene, parts in texts.items()}
