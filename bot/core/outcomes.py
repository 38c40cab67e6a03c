"""A submission as it is shown: in its reply, on Home, in a shared copy and in a round."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.core import wording
from bot.core.care import gravest
from bot.core.consent import Shown, Viewer, consent_to, shown_to, viewer_in
from bot.core.game import Bot, Game
from bot.core.notices import PrivateCopy, Reply
from bot.core.questions import OpenQuestion, first_open
from bot.core.results import (
    Result,
    categories_by_scene,
    headline,
    result_of,
    results_of,
    submission_of,
    without_words,
)
from classifier.portrait import Portrait
from classifier.portrait.margin import Margin
from classifier.portrait.picture import layers_of
from storage.consents import Consent, Postcard
from storage.messages import Message, Picture
from storage.submissions import Audience, Care, Piece, Submission

RESULTS_ON_HOME = 10


class Drawing(NamedTuple):
    """What a picture shows."""

    layers: tuple[str, ...]
    margin: Margin

    @property
    def key(self) -> str:
        """The same for the same picture, and kept with it."""
        groups = [f"{group.name} {group.size}" for group in self.margin.groups]
        return "\n".join([*self.layers, self.margin.title, *groups]).strip()


@dataclass(frozen=True)
class Outcome:
    game: Game
    submission: Submission
    results: Sequence[Result]
    """For its sender, those that were withheld too."""
    viewer: Viewer = Viewer.SENDER
    pieces: Sequence[Piece] = ()
    care: Care = Care.NONE
    portrait: Portrait | None = None
    layers: tuple[str, ...] = ()
    """Those of the picture that it should have."""
    picture: Picture | None = None
    notes: Sequence[str] = ()
    question: OpenQuestion | None = None
    has_more: bool = False
    """Whether it has words that this viewer may not see."""
    awaits_its_writer: bool = False
    """Whether a colleague put it in a channel, and its writer has not allowed all of it there."""
    ticked: Collection[str] = ()
    """The scenes that a shared copy tells."""

    @property
    def readable(self) -> list[Result]:
        return [result for result in self.results if not result.withheld]

    @property
    def drawing(self) -> Drawing:
        return Drawing(self.layers, Margin(self.portrait.name if self.portrait else ""))

    @property
    def left_out(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.is_left_out]

    @property
    def why_there_are_no_answers(self) -> str:
        if any(piece.switched_off for piece in self.pieces) and not self.left_out:
            return wording.switched_off(self.game)
        return wording.problem(self.game.on_offer, self.submission.problem, self.submission.remark)

    @property
    def quotes(self) -> dict[str, str]:
        """By scene, in a share or a round."""
        return {piece.scene: piece.text for piece in self.pieces if piece.scene}

    @property
    def is_sober(self) -> bool:
        """After a grave answer, or one that may be, there is no type, picture or banter."""
        return self.care.may_be_grave

    @property
    def can_be_shared(self) -> bool:
        submission = self.submission
        return submission.private and submission.own_words and not self.is_sober


def postcard_key(postcard: Postcard) -> str:
    """That of the picture which a preview shows."""
    return Viewer.SENDER if postcard == Postcard.WHOLE else postcard


def picture_key(message_id: int) -> str:
    """A shared copy's picture is its own, since no two need agree to the same."""
    return f"copy {message_id}"


def shown_in(bot: Bot, place: str, submission_id: int | None) -> Outcome | None:
    """As a channel or a person may see it."""
    submission = bot.store.submissions.get(submission_id)
    if submission is None:
        return None
    return seen_as(bot, viewer_in(place, submission, bot.readers), submission)


def in_reply(bot: Bot, submission_id: int | None) -> Outcome | None:
    submission = bot.store.submissions.get(submission_id)
    if submission is None:
        return None
    return seen_as(bot, Viewer.SENDER if submission.private else Viewer.CHANNEL, submission)


def in_message(bot: Bot, message: Message) -> Outcome | None:
    """As the place that the message goes to may see it."""
    place = message.destination if message.is_in_a_channel else message.lane
    return shown_in(bot, place, message.submission_id)


def on_the_desk(bot: Bot, answer_id: int | None) -> Result | None:
    """One answer as readers may see it, if they may."""
    result, submission = result_of(bot, answer_id), submission_of(bot, answer_id)
    if result is None or submission is None:
        return result
    game = bot.game_of(submission)
    whole = Shown([result], game.store.submissions.pieces(submission.id))
    return next(iter(shown_to(Viewer.DESK, submission, whole, game).results), None)


def seen_as(bot: Bot, viewer: Viewer, submission: Submission) -> Outcome:
    game = bot.game_of(submission)
    whole = _whole(game, submission.id)
    results, pieces = shown_to(viewer, submission, whole, game)
    has_more_words = any(piece.text and piece not in pieces for piece in whole.pieces)
    forwarded = any(piece.audience == Audience.FORWARDED for piece in whole.pieces)
    outcome = Outcome(
        game,
        submission,
        results,
        viewer,
        pieces,
        care=gravest(piece.withheld for piece in whole.pieces),
        has_more=has_more_words or len(results) < len(whole.results),
        awaits_its_writer=forwarded,
    )
    if viewer == Viewer.SENDER:
        outcome = _with_what_is_private(game, outcome)
    if outcome.is_sober:
        return replace(outcome, results=[replace(r, is_sober=True) for r in outcome.results])
    return _illustrated(game, outcome, viewer, plainly=forwarded and viewer == Viewer.CHANNEL)


def _whole(bot: Bot, submission_id: int, with_members: bool = True) -> Shown:
    results = results_of(bot, submission_id, with_members)
    return Shown(results, bot.store.submissions.pieces(submission_id))


def _with_what_is_private(game: Game, outcome: Outcome) -> Outcome:
    id, answered = outcome.submission.id, {result.scene.id: result for result in outcome.results}
    results = []
    for scene in game.questionnaire.scenes.values():
        care = gravest(piece.withheld for piece in outcome.pieces if piece.scene == scene.id)
        if scene.id in answered or care:
            results.append(answered.get(scene.id) or without_words(scene, care))
    questions = [q for q in game.store.questions.of_submission(id) if q.on_result]
    return replace(
        outcome,
        results=results,
        notes=[note.text for note in game.store.notes.where(submission_id=id)],
        question=None if outcome.is_sober else first_open(questions, results),
    )


def _illustrated(game: Game, outcome: Outcome, key: str, plainly: bool) -> Outcome:
    """With its type and picture. `plainly` draws the sensitive scenes as everyone's are."""
    questionnaire, results = game.questionnaire, outcome.readable
    labels = categories_by_scene(results)
    if plainly:
        labels |= {id: {} for id in questionnaire.sensitive_scenes}
    drawn = [result for result in results if labels[result.scene.id] and result.says_something]
    # A picture of a scene or two would be mostly our own invention.
    has_picture = len(drawn) >= min(questionnaire.scenes_for_type, len(questionnaire.scenes))
    layers = layers_of(questionnaire, labels) if has_picture else ()
    outcome = replace(outcome, portrait=headline(questionnaire, results), layers=layers)
    picture = game.store.pictures.one(submission_id=outcome.submission.id, viewer=key)
    # While a new one is being drawn the old one will do, but never in front of others.
    is_true = picture is not None and picture.layers == outcome.drawing.key
    will_do = picture and picture.file_id and layers and (is_true or key == Viewer.SENDER)
    return replace(outcome, picture=picture) if will_do else outcome


def consent_now(
    bot: Bot,
    submission_id: int,
    ticked: Collection[str] = (),
    quoted: Collection[str] = (),
    postcard: Postcard = Postcard.NONE,
) -> Consent:
    """What its owner would be agreeing to at this moment."""
    game = bot.game_of_submission(submission_id)
    all_are_ticked = all(id in ticked for id in game.questionnaire.sensitive_scenes)
    if postcard == Postcard.WHOLE and not all_are_ticked:
        postcard = Postcard.PLAIN
    whole = _whole(game, submission_id, with_members=False)
    return consent_to(submission_id, whole, ticked, quoted, postcard)


def as_agreed(bot: Bot, consent: Consent | None, key: str = "") -> Outcome | None:
    """For a share or a round. Another member's vote changes neither."""
    submission = bot.store.submissions.get(consent.submission_id) if consent else None
    if consent is None or submission is None:
        return None
    game = bot.game_of(submission)
    whole = _whole(game, submission.id, with_members=False)
    results, pieces = shown_to(consent, submission, whole, game)
    ticked = [agreed.scene for agreed in consent.scenes if agreed.ticked]
    outcome = Outcome(game, submission, results, Viewer.CHANNEL, pieces, ticked=ticked)
    if any(piece.withheld == Care.GRAVE for piece in whole.pieces):
        return replace(outcome, care=Care.GRAVE)
    outcome = _illustrated(game, outcome, key, plainly=consent.postcard != Postcard.WHOLE)
    return outcome if consent.postcard else replace(outcome, layers=(), picture=None)


def pictures_wanted(bot: Bot, submission_id: int) -> dict[str, Drawing]:
    """By key, every picture that it needs, the most pressing first."""
    reply = in_reply(bot, submission_id)
    if reply is None:
        return {}
    submission = reply.submission
    shown: dict[str, Outcome | None] = {reply.viewer: reply}
    if submission.owner and not submission.private:
        shown[Viewer.SENDER] = seen_as(bot, Viewer.SENDER, submission)
    for message in bot.store.messages.standing(submission_id=submission_id):
        if consent := bot.store.consents.held_by(message_id=message.id):
            shown[picture_key(message.id)] = as_agreed(bot, consent)
        elif PrivateCopy.is_in(message) and message.destination != submission.owner:
            shown[Viewer.INSIDER] = seen_as(bot, Viewer.INSIDER, submission)
    if reply.can_be_shared:
        plain = consent_now(bot, submission_id, postcard=Postcard.PLAIN)
        shown[postcard_key(Postcard.PLAIN)] = as_agreed(bot, plain)
    return {key: outcome.drawing for key, outcome in shown.items() if outcome and outcome.layers}


def shared_copies(bot: Bot, submission_id: int) -> list[Message]:
    messages = bot.store.messages.standing(submission_id=submission_id)
    return [message for message in messages if message.is_in_a_channel and not Reply.is_in(message)]


def newest_of(game: Game, user: str, most: int = RESULTS_ON_HOME) -> list[Outcome]:
    submissions = game.store.submissions.newest_results(user, most, game.id)
    outcomes = [seen_as(game, Viewer.SENDER, submission) for submission in submissions]
    return [outcome for outcome in outcomes if outcome.readable]


def with_their_type(bot: Bot, user: str) -> Outcome | None:
    """Their newest result, in any game, that they wrote themselves and that has a type."""
    recent = [outcome for game in bot.on_offer for outcome in newest_of(game, user)]
    typed = [outcome for outcome in recent if outcome.portrait and outcome.submission.own_words]
    return max(typed, key=lambda outcome: outcome.submission.created_at, default=None)


def is_their_first_in_another_language(game: Game, outcome: Outcome) -> bool:
    """Of their recent results, so that they are told once that the bot speaks only English."""
    analyzer, submission = game.analyzer, outcome.submission
    if not (
        analyzer.meaning and any(analyzer.is_in_another_language(x.text) for x in outcome.results)
    ):
        return False
    theirs = game.store.submissions.newest_results(submission.owner or "", RESULTS_ON_HOME)
    return not any(
        analyzer.is_in_another_language(answer.text)
        for earlier in theirs
        if earlier.id < submission.id
        for answer in game.store.answers.where(submission_id=earlier.id)
    )
