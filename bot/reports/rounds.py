"""What a round shows. Only players who are counted in appear in any of it."""

from collections import Counter
from dataclasses import dataclass

from bot.reports.consent import fingerprint
from bot.reports.outcomes import Outcome, Outcomes
from bot.reports.results import categories_by_scene
from classifier.games.questionnaire import Questionnaire, steady_number
from classifier.portrait import Portrait
from classifier.portrait.team import Team, team_of
from storage.consents import Consent
from storage.pieces import Care
from storage.rounds import Player, Round, Stage
from storage.store import Store

FEWEST_PLAYERS = 2
_MOST_SUSPECTS = 5
_FINISHED = (Stage.FINISHED, Stage.PRIVATE, Stage.COUNTED_IN)


@dataclass(frozen=True)
class Invitation:
    round: Round
    finished: int


@dataclass(frozen=True)
class Offer:
    round: Round
    player: Player
    portrait: Portrait | None
    quote: str
    fingerprint: str = ""


@dataclass(frozen=True)
class TeamPortrait:
    round: Round
    size: int
    types: list[tuple[Portrait, list[str]]]
    """Each type with its players, the commonest first."""
    team: Team
    riddles: int


@dataclass(frozen=True)
class Riddle:
    question: str
    quote: str
    player: Player
    suspects: list[Player]
    solved: bool
    guesses: int
    correct: int


@dataclass(frozen=True)
class Scores:
    answers: list[tuple[str, str]]
    """Each quote, and whose it was."""
    points: list[tuple[str, int]]
    onlookers: int
    """How many guessed without being counted in, and so are not named."""


@dataclass
class RoundReports:
    store: Store
    questionnaire: Questionnaire
    outcomes: Outcomes

    def consent_now(self, submission_id: int) -> Consent:
        scene = self.questionnaire.riddle_scene
        return self.outcomes.consent_now(submission_id, quoted=[scene.id] if scene else [])

    def on_offer(self, submission_id: int | None) -> Outcome | None:
        """What a round would show of the result, if there is anything."""
        if submission_id is None or self.awaits_an_answer(submission_id):
            return None
        return self._if_it_shows_anything(self.consent_now(submission_id))

    def awaits_an_answer(self, submission_id: int) -> bool:
        return any(piece.withheld == Care.ASKED for piece in self.store.pieces.of(submission_id))

    def _agreed_by(self, player: Player) -> Outcome | None:
        return self._if_it_shows_anything(self.store.consents.of_player(player.id))

    def _if_it_shows_anything(self, consent: Consent | None) -> Outcome | None:
        outcome = self.outcomes.as_agreed(consent)
        if outcome is None or outcome.is_sober or not outcome.submission.own_words:
            return None
        return outcome if any(result.says_something for result in outcome.results) else None

    def is_a_whole_walk(self, submission_id: int) -> bool:
        """Whether it is full enough to offer in place of a new walk."""
        outcome = self.on_offer(submission_id)
        return outcome is not None and bool(outcome.portrait or not self.questionnaire.types)

    def fingerprint(self, submission_id: int) -> str:
        return fingerprint(self.outcomes.results.of_submission(submission_id))

    def _counted_in(self, round_id: int) -> list[Player]:
        return [p for p in self.store.rounds.players(round_id) if p.stage == Stage.COUNTED_IN]

    def count_in(self, round_id: int) -> int:
        return len(self._counted_in(round_id))

    def _quote(self, player: Player) -> str:
        return self._quote_in(self._agreed_by(player))

    def _quote_in(self, outcome: Outcome | None) -> str:
        scene = self.questionnaire.riddle_scene
        return outcome.quotes.get(scene.id, "") if outcome and scene else ""

    def quotable(self, round_id: int) -> list[Player]:
        return [player for player in self._counted_in(round_id) if self._quote(player)]

    def invitation(self, round: Round) -> Invitation:
        finished = [p for p in self.store.rounds.players(round.id) if p.stage in _FINISHED]
        return Invitation(round, len(finished))

    def offer(self, round: Round, player_id: int) -> Offer | None:
        player = self.store.rounds.player(player_id)
        if player and player.stage == Stage.COUNTED_IN:
            return Offer(round, player, None, "")
        outcome = self.on_offer(player.submission_id) if player else None
        if player is None or outcome is None:
            return None
        seen = self.fingerprint(outcome.submission.id)
        return Offer(round, player, outcome.portrait, self._quote_in(outcome), seen)

    def portrait(self, round: Round) -> TeamPortrait:
        players = self._counted_in(round.id)
        shown = {p.user: outcome for p in players if (outcome := self._agreed_by(p))}
        types: dict[str, tuple[Portrait, list[str]]] = {}
        for user, outcome in shown.items():
            if outcome.portrait:
                types.setdefault(outcome.portrait.id, (outcome.portrait, []))[1].append(user)
        labels = {user: categories_by_scene(outcome.results) for user, outcome in shown.items()}
        return TeamPortrait(
            round,
            len(shown),
            sorted(types.values(), key=lambda entry: -len(entry[1])),
            team_of(self.questionnaire, labels),
            riddles=len([player for player in players if player.quoted]),
        )

    def riddle(self, round: Round, player_id: int) -> Riddle | None:
        players, scene = self._counted_in(round.id), self.questionnaire.riddle_scene
        player = next((p for p in players if p.id == player_id and p.quoted), None)
        if player is None or scene is None or not (quote := self._quote(player)):
            return None
        others = [p for p in players if p != player]
        others.sort(key=lambda other: steady_number(str(player.id), other.user))
        # In order of name, so that the place of a button says nothing.
        suspects = sorted([player, *others[: _MOST_SUSPECTS - 1]], key=lambda p: (p.name, p.user))
        guesses = [g for g in self.store.rounds.guesses(round.id) if g.quoted_player == player.id]
        correct = len([guess for guess in guesses if guess.correct])
        return Riddle(scene.riddle, quote, player, suspects, round.scored, len(guesses), correct)

    def scores(self, round: Round) -> Scores | None:
        players = self._counted_in(round.id)
        quoted = {p: quote for p in players if p.quoted and (quote := self._quote(p))}
        if not quoted:
            return None
        standing = {player.id for player in quoted}
        guesses = [g for g in self.store.rounds.guesses(round.id) if g.quoted_player in standing]
        right = Counter(guess.guesser for guess in guesses if guess.correct)
        guessers = {guess.guesser for guess in guesses}
        points = [(p.user, right[p.user]) for p in players if p.user in guessers]
        return Scores(
            [(quote, player.user) for player, quote in quoted.items()],
            sorted(points, key=lambda entry: -entry[1]),
            onlookers=len(guessers) - len(points),
        )
