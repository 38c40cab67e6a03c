"""Answers "Can I stop reading these?"."""

import math
import time
from dataclasses import dataclass
from itertools import chain, islice

from bot.core import Core
from bot.forgetting import DAY
from classifier.samples import starter_samples
from classifier.telling_words import telling_words

TITLE = "Can I stop reading these?"

_WEEKS_SHOWN = 12
_FACETS_SHOWN = 5
_ENOUGH_CHECKS = 30
_GOOD_AGREEMENT = 0.9
_SAMPLES_FOR_SPELLING = 5000
_Z_95 = 1.96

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

    def verdict(self) -> str:
        if not self.agreement_interval or self.spot_checks < _ENOUGH_CHECKS:
            return (
                f"Too early to say. It takes {_ENOUGH_CHECKS} answered spot checks, "
                f"and there are {self.spot_checks}."
            )
        least = self.agreement_interval[0]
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
        age = "" if self.queue_age_days is None else f", the oldest for {self.queue_age_days} days"
        return [
            f"Submissions: {self.submissions:,}",
            f"Answers read unaided: {_part(self.unaided, self.answers)}",
            f"Spot checks that agreed: {agreement}",
            f"Answers waiting for a reader: {self.queue:,}{age}",
        ]

    def tables(self) -> dict[str, Table]:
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
        tables = {
            "By week": [["Week of", "Submissions", "Unaided", "Spot checks agreed"], *weeks],
            "Weakest facets": [["Facet", "Unsure", "Corrected"], *facets],
        }
        return {title: table for title, table in tables.items() if len(table) > 1}


def _part(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.0%})" if whole else "none"


def wilson_interval(agreed: int, checks: int) -> tuple[float, float]:
    square = _Z_95**2
    middle = agreed + square / 2
    spread = _Z_95 * math.sqrt(agreed * (checks - agreed) / checks + square / 4)
    return max(0, (middle - spread) / (checks + square)), min(
        1, (middle + spread) / (checks + square)
    )


def figures(core: Core) -> Figures:
    stored = core.store.statistics
    spot_checks = stored.spot_checks()
    weeks = [WeekFigures(*week, *spot_checks.get(week.monday, (0, 0))) for week in stored.weeks()]
    checks = sum(checks for checks, _ in spot_checks.values())
    agreed = sum(agreed for _, agreed in spot_checks.values())
    queue, since = stored.queue()
    weak = sorted((f for f in stored.facets() if f.either), key=lambda f: -f.either / f.readings)
    return Figures(
        submissions=sum(week.submissions for week in weeks),
        answers=sum(week.answers for week in weeks),
        unaided=sum(week.unaided for week in weeks),
        spot_checks=checks,
        spot_checks_agreed=agreed,
        agreement_interval=wilson_interval(agreed, checks) if checks else None,
        queue=queue,
        queue_age_days=None if since is None else round((time.time() - since) / DAY, 1),
        weeks=weeks[-_WEEKS_SHOWN:],
        weakest_facets=[
            WeakFacet(f.scene, f.facet, f.readings, f.doubtful, f.corrected)
            for f in weak[:_FACETS_SHOWN]
        ],
    )


def words_by_category(core: Core) -> dict[tuple[str, str, str], list[str]]:
    """These come partly from people's answers, so in Slack they are for readers only."""
    labelled = islice(core.store.labels.samples(), _SAMPLES_FOR_SPELLING)
    return telling_words(core.analyzer, chain(starter_samples(core.questionnaire), labelled))


def words_table(core: Core) -> Table:
    rows = [[".".join(path), ", ".join(words)] for path, words in words_by_category(core).items()]
    return [["Category", "Telling words"], *(row for row in rows if row[1])]
