"""A player's place in a round. Nothing of theirs is shown until they count themselves in."""

from collections.abc import Collection, Sequence
from functools import partial

from bot.core import care, erasure, hooks, outbox, outcomes
from bot.core.game import Bot, Game
from bot.core.jobs import CONSENT_LANE, Command, Step
from bot.core.notices import Notice
from bot.core.origins import WALK_SOURCE
from bot.core.outcomes import Outcome
from bot.core.results import Result
from bot.features.rounds import channel
from bot.features.rounds.channel import Invitation, round_changed
from storage.consents import Consent
from storage.messages import Message
from storage.queues import Job
from storage.rounds import Player, Round, Stage
from storage.submissions import Care, Submission

_RESULTS_LOOKED_AT = 10


class RoundOffer(Notice, frozen=True, tag="round_offer"):
    """Asks a player, in private, whether to count them in."""

    player_id: int
    withdrawn: bool = False


def counted_in(bot: Bot, round_id: int) -> list[Player]:
    return bot.store.players.where(round_id=round_id, stage=Stage.COUNTED_IN)


def consent_to_play(bot: Bot, submission_id: int) -> Consent:
    game = bot.game_of_submission(submission_id)
    scene = game.questionnaire.riddle_scene
    return outcomes.consent_now(game, submission_id, quoted=[scene.id] if scene else [])


def on_offer(bot: Bot, submission_id: int | None) -> Outcome | None:
    """What a round would show of the result. Nothing, while its writer is being asked about it."""
    pieces = bot.store.submissions.pieces(submission_id or 0)
    if submission_id is None or any(piece.withheld == Care.ASKED for piece in pieces):
        return None
    return _if_it_shows_anything(bot, consent_to_play(bot, submission_id))


def agreed_by(bot: Bot, player: Player) -> Outcome | None:
    return _if_it_shows_anything(bot, bot.store.consents.held_by(player_id=player.id))


def _if_it_shows_anything(bot: Bot, consent: Consent | None) -> Outcome | None:
    outcome = outcomes.as_agreed(bot, consent)
    if outcome is None or outcome.is_sober or not outcome.submission.own_words:
        return None
    return outcome if any(result.says_something for result in outcome.results) else None


def riddle_in(outcome: Outcome | None) -> str:
    """The words that others may be asked to guess the writer of."""
    scene = outcome.game.questionnaire.riddle_scene if outcome else None
    return outcome.quotes.get(scene.id, "") if outcome and scene else ""


class Play(Command, frozen=True, tag="play"):
    """Offers them a result that they have, or else starts their walk."""

    user: str
    round_id: int
    new_walk: bool = False

    def run(self, bot: Bot) -> None:
        game = bot.game_of_round(self.round_id)
        store, user = game.store, self.user
        if game.is_stopped_for(user):
            care.say(game, user, care.StillHere())
            return
        if not store.rounds.one(id=self.round_id, closed=False):
            return
        player = store.players.one(round_id=self.round_id, user=user)
        player = player or store.players.add(Player(self.round_id, user))
        must_walk = self.new_walk or store.walks.one(user=user, game_id=game.id)
        if not must_walk and player.stage in (Stage.FINISHED, Stage.COUNTED_IN):
            _offer(game, player, player.submission_id, player.stage)
        elif not must_walk and (result := _newest_whole_result(game, user)):
            stage = Stage.PRIVATE if player.stage == Stage.PRIVATE else Stage.OFFERED
            _offer(game, player, result.id, stage)
        else:
            if self.new_walk or player.stage != Stage.COUNTED_IN:
                _take_out(game, player, stage=Stage.WALKING, submission_id=None)
            hooks.walk_wanted(game, user)


def _newest_whole_result(game: Game, user: str) -> Submission | None:
    newest = game.store.submissions.newest_results(user, _RESULTS_LOOKED_AT, game.id)
    return next((result for result in newest if _is_whole(game, result.id)), None)


def _is_whole(bot: Bot, submission_id: int) -> bool:
    """Whether it is full enough to offer in place of a walk."""
    outcome = on_offer(bot, submission_id)
    return bool(outcome and (outcome.portrait or not outcome.game.questionnaire.types))


class Decide(Command, frozen=True, tag="decide"):
    """They can always withdraw, even once the round is closed."""

    lane = CONSENT_LANE

    user: str
    player_id: int
    consent: Consent | None = None
    """None to keep theirs private, or to withdraw."""

    def prepare(self, bot: Bot, job: Job) -> Step:
        return partial(self._take, bot, bot.workspace.name_of(self.user) if self.consent else "")

    def _take(self, bot: Bot, name: str) -> None:
        player = bot.store.players.get(self.player_id)
        if not player or not (id := player.submission_id):
            return
        may_join = _is_open(bot, player) and player.stage != Stage.COUNTED_IN
        if self.consent is None:
            _take_out(bot, player, stage=Stage.PRIVATE)
            if player.stage == Stage.COUNTED_IN:
                for offer in _offers_to(bot, player):
                    outbox.rewrite(bot, offer, RoundOffer(player.id, withdrawn=True))
        elif may_join and self.consent.submission_id == id and on_offer(bot, id):
            bot.store.consents.give(self.consent, player_id=player.id)
            erasure.prune_consents(bot, id)
            _update(bot, player, stage=Stage.COUNTED_IN, name=name)


def move_walkers(bot: Bot, earlier: Round, later: Round) -> None:
    """Whoever is still walking for a round that has closed will be offered the next of its game."""
    for player in bot.store.players.where(round_id=earlier.id, stage=Stage.WALKING):
        if bot.store.walks.one(user=player.user, game_id=later.game_id):
            bot.store.players.delete(id=player.id)
            if not bot.store.players.one(round_id=later.id, user=player.user):
                bot.store.players.add(Player(later.id, player.user))


def _is_open(bot: Bot, player: Player) -> bool:
    return bot.store.rounds.one(id=player.round_id, closed=False) is not None


def _offers_to(bot: Bot, player: Player) -> list[Message]:
    return outbox.messages_of(bot, RoundOffer, round_id=player.round_id, lane=player.user)


def _offer(bot: Bot, player: Player, submission_id: int | None, stage: Stage) -> None:
    for earlier in _offers_to(bot, player):
        outbox.withdraw(bot, earlier)
    _update(bot, player, stage=stage, submission_id=submission_id)
    offer = RoundOffer(player.id)
    outbox.post(bot, offer, player.user, round_id=player.round_id, submission_id=submission_id)


def _update(bot: Bot, player: Player, **columns: object) -> None:
    bot.store.players.update(player.id, **columns)
    round_changed(bot, player.round_id)
    for offer in _offers_to(bot, player):
        outbox.redraw(bot, offer, at_once=True)


def _take_out(bot: Bot, player: Player, **columns: object) -> None:
    bot.store.consents.delete(player_id=player.id)
    _update(bot, player, name="", quoted=False, **columns)
    _take_out_of_the_channel(bot, player)


def _remove(bot: Bot, player: Player) -> None:
    bot.store.players.delete(id=player.id)
    _take_out_of_the_channel(bot, player)
    round_changed(bot, player.round_id)


def _take_out_of_the_channel(bot: Bot, player: Player) -> None:
    if player.stage == Stage.COUNTED_IN:
        channel.take_out(bot, player.round_id, player.user)


@hooks.result_given.listen
def _offer_their_newest(bot: Bot, submission: Submission, changed: Sequence[Result]) -> None:
    """After something grave they count as finished, and are left in peace."""
    if not (submission.private and submission.own_words):
        return
    id, is_a_walk = submission.id, submission.source.startswith(WALK_SOURCE)
    for player in bot.store.players.where(user=submission.owner):
        if player.stage == Stage.COUNTED_IN or player.submission_id == id:
            continue
        round = bot.store.rounds.one(id=player.round_id, game_id=submission.game_id, closed=False)
        if not round or not _is_their_newest(bot, submission):
            continue
        if _is_whole(bot, id) or (is_a_walk and on_offer(bot, id)):
            _offer(bot, player, id, Stage.FINISHED)
        elif is_a_walk:
            _update(bot, player, stage=Stage.PRIVATE, submission_id=id)


def _is_their_newest(bot: Bot, submission: Submission) -> bool:
    """It is not if they have only added to an older one."""
    newest = bot.store.submissions.newest_results(submission.owner or "", 1, submission.game_id)
    return all(x.created_at <= submission.created_at for x in newest)


@hooks.withheld_scenes_settled.listen
def _offer_if_awaited(bot: Bot, submission: Submission, scenes: Collection[str | None]) -> None:
    for player in bot.store.players.where(submission_id=submission.id):
        links = {"submission_id": submission.id, "round_id": player.round_id}
        is_awaited = _is_open(bot, player) and not outbox.messages_of(bot, RoundOffer, **links)
        if is_awaited and on_offer(bot, submission.id):
            _offer(bot, player, submission.id, Stage.FINISHED)


@hooks.submission_changed.listen
def _redraw_their_rounds(bot: Bot, submission_id: int) -> None:
    for player in bot.store.players.where(submission_id=submission_id):
        round_changed(bot, player.round_id)


@hooks.words_withdrawn.listen
def _take_their_words_out(bot: Bot, submission_id: int) -> None:
    for player in bot.store.players.where(submission_id=submission_id):
        _take_out_of_the_channel(bot, player)
        round_changed(bot, player.round_id)


@hooks.grave_answer_given.listen
def _withdraw_for_them(bot: Bot, submission: Submission) -> None:
    """To the channel it is as if they had withdrawn."""
    for player in bot.store.players.where(submission_id=submission.id):
        _take_out(bot, player, stage=Stage.PRIVATE)


@hooks.submission_erased.listen
def _remove_its_players(bot: Bot, submission: Submission) -> None:
    for player in bot.store.players.where(submission_id=submission.id):
        _remove(bot, player)


@hooks.person_forgotten.listen
def _forget_them(bot: Bot, user: str) -> None:
    store = bot.store
    for guess in store.guesses.where(guesser=user):
        for quoted in store.players.where(id=guess.quoted_player):
            round_changed(bot, quoted.round_id)
    store.guesses.delete(guesser=user)
    store.scores.delete(user=user)
    for player in store.players.where(user=user):
        _remove(bot, player)
    for round in store.rounds.where(host=user):
        store.rounds.update(round.id, host="")
        outbox.take_out_of(bot, outbox.messages_of(bot, Invitation, round_id=round.id), user)
