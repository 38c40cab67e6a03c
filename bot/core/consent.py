"""Who may see what. Every view of a submission is cut down by `shown_to`, and by nothing else."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from bot.core.game import Game
from bot.core.results import Result, current_readings
from classifier.reading.readings import Reading
from classifier.words import plain_words
from storage.consents import AgreedScene, Consent, Postcard
from storage.submissions import Audience, Piece, Submission

_END_OF_SENTENCE = re.compile(r"(?<=[.!?] )|(?<=\n)")


class Viewer(StrEnum):
    SENDER = "sender"
    INSIDER = "insider"
    """The writer or a reader, who has opened a channel's result in private."""
    CHANNEL = "channel"
    DESK = "desk"
    """The readers' cards, which name nobody."""
    NOBODY = "nobody"


class Shown(NamedTuple):
    results: list[Result]
    pieces: list[Piece]
    """Those whose words may be quoted."""


def viewer_in(place: str, submission: Submission, readers: Collection[str]) -> Viewer:
    """What a channel, or a person, is to the submission."""
    if place == submission.owner:
        return Viewer.SENDER
    if submission.private:
        return Viewer.NOBODY
    return Viewer.INSIDER if place == submission.writer or place in readers else Viewer.CHANNEL


def shown_to(viewer: Viewer | Consent, submission: Submission, whole: Shown, game: Game) -> Shown:
    """A share or a round gets what its owner agreed to, and anyone else what is meant for them."""
    if isinstance(viewer, Consent):
        sealed = {piece.scene for piece in whole.pieces if piece.audience == Audience.SEALED}
        return _as_agreed(
            viewer, submission, [r for r in whole.results if r.scene.id not in sealed]
        )
    if viewer == Viewer.SENDER:
        return whole
    sensitive = game.questionnaire.sensitive_scenes
    pieces = [piece for piece in whole.pieces if _may_read(viewer, piece, submission, sensitive)]
    sees_the_personal = viewer == Viewer.INSIDER and not submission.own_words
    results = [_from_pieces(r, whole.pieces, pieces, sees_the_personal) for r in whole.results]
    shown = [result for result in results if result]
    if viewer == Viewer.CHANNEL and any(p.audience == Audience.FORWARDED for p in pieces):
        shown = [_without_strays(result, game.sensitive_names) for result in shown]
    return Shown(shown, pieces)


def _without_strays(result: Result, sensitive_names: set[str]) -> Result:
    """Splitting is a guess, and may have left a sensitive scene's sentence in another's answer."""
    kept = without_mentions(result.text, sensitive_names)
    return result if result.scene.sensitive or kept == result.text else _quoting(result, kept)


def without_mentions(text: str, names: set[str]) -> str:
    """Without the sentences that have one of these words."""
    sentences = _END_OF_SENTENCE.split(text)
    kept = [sentence for sentence in sentences if names.isdisjoint(plain_words(sentence))]
    return "".join(kept).strip() if kept != sentences else text


def _quoting(result: Result, text: str) -> Result:
    """The words that decided its readings go too, since they may be among the others."""
    readings = {facet: replace(reading, words=()) for facet, reading in result.readings.items()}
    return replace(result, text=text, readings=readings)


def _may_read(
    viewer: Viewer, piece: Piece, submission: Submission, sensitive: Collection[str]
) -> bool:
    if piece.withheld or piece.audience == Audience.SEALED:
        return False
    match viewer, piece.audience:
        case Viewer.DESK, _:
            return True
        case Viewer.INSIDER, Audience.PRIVATE:
            # Only for its writer, who has asked for their data.
            return submission.private and not piece.added_by
        case Viewer.INSIDER, _:
            # A forward's writer may not be in the channel, and did not write what was added there.
            return submission.own_words or not piece.added_by
        case Viewer.CHANNEL, Audience.CHANNEL:
            return True
        case Viewer.CHANNEL, Audience.FORWARDED:
            # What was left out, or has been moved, may be about a sensitive scene too.
            return not (piece.scene is None or piece.scene in sensitive or piece.placed)
    return False


def _from_pieces(
    result: Result, every_piece: Sequence[Piece], allowed: Sequence[Piece], sees_the_personal: bool
) -> Result | None:
    own = [p for p in every_piece if p.scene == result.scene.id and not p.withheld]
    shown = [piece for piece in own if piece in allowed]
    if not shown:
        return None
    if shown == own:
        return result
    # Its reading rests partly on words that are not for this viewer.
    if result.scene.sensitive and not sees_the_personal:
        return None
    return _quoting(result, "\n".join(piece.text for piece in shown if piece.text))


def consent_to(
    submission_id: int,
    whole: Shown,
    ticked: Collection[str] = (),
    quoted: Collection[str] = (),
    postcard: Postcard = Postcard.NONE,
) -> Consent:
    """The result as its owner sees it now. Of each answer, only its first words can be quoted."""
    scenes = []
    for result in whole.results:
        id = result.scene.id
        first = next((piece.text for piece in whole.pieces if piece.scene == id and piece.text), "")
        scenes.append(
            AgreedScene(
                id,
                result.answer_id,
                result.text,
                read_as={facet: reading.category for facet, reading in result.readings.items()},
                shown_as=result.categories,
                hedged=tuple(filter(result.is_unsure, result.readings)),
                ticked=id in ticked,
                quote=first if id in quoted else "",
            )
        )
    return Consent(submission_id, tuple(scenes), postcard)


def still_standing(consent: Consent, texts: dict[str, str]) -> Consent:
    """Without the scenes and the words that have since been deleted. `texts` are by scene."""

    def kept(words: str, scene: str) -> str:
        return words if words in texts[scene] else ""

    scenes = [
        replace(
            agreed, text=kept(agreed.text, agreed.scene), quote=kept(agreed.quote, agreed.scene)
        )
        for agreed in consent.scenes
        if agreed.scene in texts
    ]
    return replace(consent, scenes=tuple(scenes))


def _as_agreed(consent: Consent, submission: Submission, results: Sequence[Result]) -> Shown:
    now = {result.scene.id: result for result in results}
    shown = Shown([], [])
    for agreed in still_standing(consent, {id: r.text for id, r in now.items()}).scenes:
        result = now[agreed.scene]
        # Only whoever wrote the answers can agree to their words or their sensitive scenes.
        if result.scene.sensitive and not (agreed.ticked and submission.own_words):
            continue
        shown.results.append(replace(result, text=agreed.text, readings=_readings(agreed, result)))
        if agreed.quote and submission.own_words:
            shown.pieces.append(Piece(agreed.scene, agreed.quote))
    return shown


def _readings(agreed: AgreedScene, now: Result) -> dict[str, Reading]:
    """An edit loses an answer's corrections, so then they stay as they were agreed."""
    categories = agreed.read_as if agreed.answer_id == now.answer_id else agreed.shown_as
    readings = {
        facet: Reading(category, 1.0, sure=facet not in agreed.hedged)
        for facet, category in categories.items()
    }
    return current_readings(now.scene, readings)


def fingerprint(results: Sequence[Result]) -> str:
    """Goes with a preview, to tell whether its words have changed before it is agreed to."""
    words = [(result.answer_id, result.text) for result in results if not result.withheld]
    return sha256(repr(words).encode()).hexdigest()[:12]
