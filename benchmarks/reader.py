"""F1 and taps for each submission, as a simulated reader works through a stream of forwards.

The reader is truthful: they put right every wrong reading on a card, and press "All right" if it is
still open. All the learning is done in a scratch store.
"""

import random
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

from benchmarks.common import json_lines, labelled
from bot.app import Purpose, open_game
from bot.core.game import Game
from bot.core.jobs import perform
from bot.core.origins import Origin
from bot.core.results import Result, result_of, results_of
from bot.features.answers.submitting import prepare
from bot.features.answers.understanding import AnswerSet, Passage, Understanding
from bot.features.corrections.actions import Correct
from bot.features.desk.actions import Approve
from bot.features.desk.queue import take_second_looks
from bot.settings import load_settings
from classifier.games.questionnaire import UNSTATED
from classifier.games.samples import Sample
from classifier.reading.evaluation import Outcome, report
from classifier.reading.scene_reader import DEFAULT_MODEL

_STREAM = ("untidy", "dev-short", "dev-stories")
_RUNS = 10
_PARTS = 3
_READER, _SENDER, _AUTHOR = "U0READER", "U0SENDER", "U0AUTHOR"

Walk = dict[str, Sample]


@dataclass
class Work:
    """What one submission took, and how it was read before and after."""

    first_read: list[list[Outcome]] = field(default_factory=list)
    as_left: list[list[Outcome]] = field(default_factory=list)
    cards: int = 0
    corrections: int = 0
    approvals: int = 0

    @property
    def taps(self) -> int:
        return self.corrections + self.approvals


@dataclass
class Reader:
    game: Game
    truth: dict[int, Sample] = field(default_factory=dict)

    def receive(self, walk: Walk, number: int) -> list[Result]:
        origin = Origin(f"forward:{number}", _SENDER, _SENDER, received_at=0)
        answers = {scene: sample.text for scene, sample in walk.items()}
        found = AnswerSet(self.game, answers, passages=[Passage("", (_AUTHOR,))])
        step = prepare(self.game, origin, Understanding([found]))
        with self.game.store.transaction():
            step()
        (submission,) = self.game.store.submissions.from_source(origin.source)
        results = results_of(self.game, submission.id)
        self.truth |= {result.answer_id: walk[result.scene.id] for result in results}
        return results

    def clear_the_queue(self, work: Work) -> None:
        reviews = self.game.store.reviews
        while review := reviews.next_for(_READER, now=0):
            asked = {r.facet for r in reviews.where(answer_id=review.answer_id) if not r.settled}
            self.read_card(review.answer_id, asked, work)
            take_second_looks(
                self.game,
            )

    def read_card(self, answer_id: int, asked: set[str], work: Work) -> None:
        result = self.result(answer_id)
        labels = dict.fromkeys(asked, UNSTATED) | dict(self.truth[answer_id].labels)
        wrong = {facet: x for facet, x in labels.items() if x != result.category(facet)}
        work.cards += 1
        # One emoji says "does not say" of all the facets that are still open.
        unsaid = [facet for facet in asked if wrong.get(facet) == UNSTATED]
        work.corrections += len(wrong) - len(unsaid[1:])
        perform(self.game, Correct(_READER, {answer_id: wrong}))
        if not asked <= wrong.keys():
            work.approvals += 1
            perform(self.game, Approve(_READER, answer_id, standing=True))

    def result(self, answer_id: int) -> Result:
        result = result_of(self.game, answer_id)
        assert result
        return result

    def outcomes(self, results: Sequence[Result]) -> list[list[Outcome]]:
        return [
            [
                Outcome(now.scene.id, facet, label, now.category(facet), 1, True)
                for facet, label in self.truth[now.answer_id].labels.items()
            ]
            for now in (self.result(result.answer_id) for result in results)
        ]


def work_through(reader: Reader, walks: Sequence[Walk], cards: Sequence[int] = ()) -> list[Work]:
    """With `cards`, so many of each walk's answers are picked at random, in place of the queue."""
    chance, done = random.Random(0), []
    for number, walk in enumerate(walks):
        results = reader.receive(walk, number)
        work = Work(first_read=reader.outcomes(results))
        if cards:
            readable = [result for result in results if not result.withheld]
            for result in chance.sample(readable, cards[number]):
                reader.read_card(result.answer_id, set(result.scene.facets), work)
        else:
            reader.clear_the_queue(work)
        work.as_left = reader.outcomes(results)
        done.append(work)
    return done


@contextmanager
def new_reader(fresh_store: Path, seed: int) -> Iterator[Reader]:
    with TemporaryDirectory() as folder:
        db = Path(shutil.copy(fresh_store, folder))
        settings = load_settings(db=db, questionnaire="", model=DEFAULT_MODEL, readers=[_READER])
        with open_game(settings, Purpose.WRITE, chance=random.Random(seed)) as game:
            yield Reader(game)


def dealt_walks(seed: int) -> list[Walk]:
    by_scene = defaultdict(list)
    for name in _STREAM:
        for sample in labelled(name):
            by_scene[sample.scene].append(sample)
    chance = random.Random(seed)
    piles = [chance.sample(pile, len(pile)) for pile in by_scene.values()]
    return [dict(zip(by_scene, hand, strict=True)) for hand in zip(*piles, strict=False)]


def chat_walks() -> list[Walk]:
    walks: dict[int, Walk] = defaultdict(dict)
    for line in json_lines("dev-chat.jsonl"):
        walks[line["subject"]][line["scene"]] = Sample(line["scene"], line["text"], line["labels"])
    return list(walks.values())


def compared(fresh_store: Path, seed: int) -> dict[str, list[Work]]:
    walks, runs = dealt_walks(seed), {}

    def run(cards: Sequence[int] = ()) -> list[Work]:
        with new_reader(fresh_store, seed) as reader:
            return work_through(reader, walks, cards)

    runs["no reader"] = run([0] * len(walks))
    runs["the queue"] = run()
    runs["at random"] = run([work.cards for work in runs["the queue"]])
    return runs


def summary(runs: Sequence[Sequence[Work]]) -> str:
    done = [work for run in runs for work in run]
    first = [report([answer for work in run for answer in work.first_read]).f1 for run in runs]
    left = report([answer for work in done for answer in work.as_left]).f1
    taps = sum(work.taps for work in done)
    changed = sum(work.corrections for work in done) / max(taps, 1)
    return (
        f"F1 {fmean(first):.3f} ± {stdev(first) / len(runs) ** 0.5:.3f} as first read, "
        f"{left:.3f} as left; {fmean(work.cards for work in done):.2f} cards, "
        f"{taps / len(done):.2f} taps ({changed:.0%} change a reading)"
    )


def main() -> None:
    with TemporaryDirectory() as folder:
        fresh_store = Path(folder, "store.db")
        settings = load_settings(db=fresh_store, questionnaire="", model=DEFAULT_MODEL)
        with open_game(settings, Purpose.WRITE):
            pass
        chats = []
        for seed in range(_RUNS):
            with new_reader(fresh_store, seed) as reader:
                chats.append(work_through(reader, chat_walks()))
        print(f"dev-chat, for each submission: {summary(chats)}", flush=True)
        comparisons = [compared(fresh_store, seed) for seed in range(_RUNS)]
    for name, first_run in comparisons[0].items():
        print(name)
        for part in range(_PARTS):
            start, stop = (len(first_run) * x // _PARTS for x in (part, part + 1))
            runs = [comparison[name][start:stop] for comparison in comparisons]
            print(f"  walks {start + 1:2} to {stop}: {summary(runs)}")


if __name__ == "__main__":
    main()
