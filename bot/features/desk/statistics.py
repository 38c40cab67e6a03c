"""Answers "Can I stop reading these?"."""

import math
import threading
from dataclasses import dataclass
from itertools import chain, islice

from cachetools import TTLCache, cached

from bot.core.catalogue import MOST_GAMES
from bot.core.game import Game
from bot.core.timings import DAY, HOUR, MINUTE
from bot.core.wording import counted
from bot.features.desk.cards import unread
from classifier.games.samples import starter_samples
from classifier.reading.teaching import telling_words
from storage.reviews import VoterRecord

TITLE = "Can I stop reading these?"

_WEEKS_SHOWN = 12
_FACETS_SHOWN = 5
_VOTERS_SHOWN = 10
_ENOUGH_CHECKS = 30
_GOOD_AGREEMENT = 0.9
_SAMPLES_FOR_SPELLING = 5000
_Z_95 = 1.96
# Above this many answers the sums are slow, and a few more answers barely move them.
_LARGE_STORE = 5000
_REUSED_FOR = 5 * MINUTE
# One slip is no pattern.
_REPEATEDLY = 3

Table = list[list[str]]
"""The first row is the header."""


@dataclass(frozen=True)
class WeekFigures:
    monday: str
    submissions: int
    answers: int
    unaided: int
    spot_checks: int
    spot_checks_agreed: int


@dataclass(frozen=True)
class WeakFacet:
    scene: str
    facet: str
    readings: int
    unsure: int
    corrected: int


@dataclass(frozen=True)
class Figures:
    submissions: int
    answers: int
    unaided: int
    spot_checks: int
    spot_checks_agreed: int
    agreement_interval: tuple[float, float] | None
    queue: int
    queue_age_days: float | None
    weeks: list[WeekFigures]
    weakest_facets: list[WeakFacet]
    corrections_against_sure: int
    voters_against_sure: list[VoterRecord]
    """Those who keep correcting readings that were marked sure."""
    unread: int = 0
    """Answers that readers may see with a doubt that nobody has settled, queued or not."""

    def verdict(self) -> str:
        if not self.agreement_interval or self.spot_checks < _ENOUGH_CHECKS:
            return (
                f"Too early to say. It takes {_ENOUGH_CHECKS} answered spot checks, "
                f"and there are {self.spot_checks}."
            )
        # Rounded down, or 89.6% would be both "90%" and not enough.
        least = math.floor(100 * self.agreement_interval[0]) / 100
        if least >= _GOOD_AGREEMENT:
            return f"The sure ones, yes: at least {least:.0%} are right. Keep reading the queue."
        return f"Not yet: as few as {least:.0%} of the sure readings may be right."

    def lines(self) -> list[str]:
        agreement = "none answered yet"
        if interval := self.agreement_interval:
            agreement = (
                f"{_part(self.spot_checks_agreed, self.spot_checks)}, "
                f"95% interval {interval[0]:.0%} to {interval[1]:.0%}"
            )
        days = self.queue_age_days
        age = "" if days is None else f", the oldest for {_duration(days * DAY)}"
        return [
            f"Submissions: {self.submissions:,}",
            f"Answers read unaided: {_part(self.unaided, self.answers)}",
            f"Spot checks that agreed: {agreement}",
            f"Doubtful answers that nobody has read: {self.unread:,}",
            f"Answers waiting for a reader: {self.queue:,}{age}",
            f"Corrections of sure readings: {self.corrections_against_sure:,}",
        ]

    def tables(self, with_voters: bool) -> dict[str, Table]:
        weeks = [
            [
                *(w.monday, str(w.submissions), _part(w.unaided, w.answers)),
                _part(w.spot_checks_agreed, w.spot_checks),
            ]
            for w in self.weeks
        ]
        facets = [
            [f"{f.scene}.{f.facet}", _part(f.unsure, f.readings), _part(f.corrected, f.readings)]
            for f in self.weakest_facets
        ]
        voters = [[v.voter, _part(v.against_sure, v.on_sure)] for v in self.voters_against_sure]
        tables = {
            "By week": [["Week of", "Submissions", "Unaided", "Spot checks agreed"], *weeks],
            "Weakest facets": [["Facet", "Unsure", "Corrected"], *facets],
        }
        if with_voters:
            tables["Who corrects sure readings"] = [["Person", "Votes against"], *voters]
        return {title: table for title, table in tables.items() if len(table) > 1}


def _part(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.0%})" if whole else "none"


def _duration(seconds: float) -> str:
    if seconds < HOUR:
        return "under an hour"
    if seconds < 2 * DAY:
        return counted(round(seconds / HOUR), "hour")
    return counted(round(seconds / DAY), "day")


def wilson_interval(agreed: int, checks: int) -> tuple[float, float]:
    square = _Z_95**2
    middle = agreed + square / 2
    spread = _Z_95 * math.sqrt(agreed * (checks - agreed) / checks + square / 4)
    low, high = (middle - spread) / (checks + square), (middle + spread) / (checks + square)
    return max(0, low), min(1, high)


_lock = threading.Lock()
_recent_figures: TTLCache[Game, Figures] = TTLCache(MOST_GAMES, _REUSED_FOR)


def figures(game: Game) -> Figures:
    # Ten Homes that open at once wait for one sum, and do not each make their own.
    with _lock:
        found = _recent_figures.get(game) or _work_out_figures(game)
        if found.answers > _LARGE_STORE:
            _recent_figures.setdefault(game, found)
        return found


def _work_out_figures(game: Game) -> Figures:
    stored = game.store.reviews
    spot_checks, voters = stored.spot_checks(game.id), stored.voters(game.id)
    weeks = [
        WeekFigures(
            w.monday, w.submissions, w.answers, w.unaided, *spot_checks.get(w.monday, (0, 0))
        )
        for w in stored.weeks(game.id)
    ]
    checks = sum(checks for checks, _ in spot_checks.values())
    agreed = sum(agreed for _, agreed in spot_checks.values())
    queue, since = stored.backlog(game.id)
    weak = [facet for facet in stored.facets(game.id) if facet.either]
    weak.sort(key=lambda facet: facet.either / facet.readings, reverse=True)
    repeaters = [voter for voter in voters if voter.against_sure >= _REPEATEDLY]
    return Figures(
        submissions=sum(week.submissions for week in weeks),
        answers=sum(week.answers for week in weeks),
        unaided=sum(week.unaided for week in weeks),
        spot_checks=checks,
        spot_checks_agreed=agreed,
        agreement_interval=wilson_interval(agreed, checks) if checks else None,
        queue=queue,
        queue_age_days=None if since is None else round(max(game.clock() - since, 0) / DAY, 3),
        weeks=weeks[-_WEEKS_SHOWN:],
        weakest_facets=[
            WeakFacet(f.scene, f.facet, f.readings, f.doubtful, f.corrected)
            for f in weak[:_FACETS_SHOWN]
        ],
        corrections_against_sure=sum(voter.against_sure for voter in voters),
        voters_against_sure=repeaters[:_VOTERS_SHOWN],
        unread=len(unread(game, only=game)),
    )


def words_by_category(game: Game) -> dict[tuple[str, str, str], list[str]]:
    """These come partly from people's answers, so in Slack they are for readers only."""
    labelled = islice(game.store.answers.samples(game.id), _SAMPLES_FOR_SPELLING)
    return telling_words(game.analyzer, chain(starter_samples(game.questionnaire), labelled))


@cached(TTLCache(MOST_GAMES, _REUSED_FOR), lock=threading.Lock())
def words_table(game: Game) -> Table:
    words = words_by_category(game).items()
    rows = [[".".join(path), ", ".join(telling)] for path, telling in words if telling]
    return [["Category", "Telling words"], *rows]
