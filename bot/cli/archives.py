"""`import` and `export`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.app import Purpose
from bot.cli import files, output, terminal
from bot.cli.options import FILE, game_option, opened, store_options
from bot.core import learning
from bot.core.game import Game
from bot.core.wording import counted
from classifier.errors import BearTestError
from classifier.games.questionnaire import Questionnaire
from classifier.games.samples import Sample
from classifier.reading.counts import Tally
from storage.answers import Answer, Label
from storage.store_file import lock_for_importing
from storage.votes import Role, Vote, VoteKind

if TYPE_CHECKING:
    from bot.cli.files.labelled import Archive

_LABELS_SHOWN = 200
# Few enough that a running bot waits for the store for only a moment.
_BATCH = 500


@click.command("import")
@files.file_argument
@files.column_option
@click.option("--dry-run", is_flag=True, help="Check the file and say what would be added.")
@click.option("--skip-bad", is_flag=True, help="Import the good rows even if some are bad.")
@game_option
@store_options
def import_answers(file: Path, columns: dict[str, str], dry_run: bool, skip_bad: bool) -> None:
    """Learn from a file of labelled answers.

    FILE, or standard input, is JSON, CSV, TSV or a workbook. It has the columns scene, text, facet
    and category, or scene, text and a column for each facet. Importing it again adds nothing.
    """
    with opened(Purpose.READ if dry_run else Purpose.WRITE) as game:
        archive = _checked(game.questionnaire, file, columns, skip_bad)
        with lock_for_importing(game.settings.db):
            new = new_labels(game, archive.samples)
            _warn_of_clashes(count_differing(game, new))
            for batch in [] if dry_run else terminal.progress(batches(new), "Learning"):
                add_samples(game, batch)
    labels = counted(sum(len(sample.labels) for sample in new), "label")
    summary = [
        f"{'Would add' if dry_run else 'Added'} {counted(len(new), 'answer')} with {labels}."
    ]
    left_out = {
        "Already in the store": len(archive.samples) - len(new),
        "Rows with no label": archive.unlabelled,
        "Bad rows skipped": archive.bad_rows,
    }
    click.echo(" ".join([*summary, *(f"{why}: {n:,}." for why, n in left_out.items() if n)]))


def _warn_of_clashes(differing: int) -> None:
    if differing:
        terminal.remark(
            f"The store has another label for the same text in {counted(differing, 'case')}. "
            "Both count as samples, and that text is read as the newer."
        )


def _checked(
    questionnaire: Questionnaire, file: Path, columns: dict[str, str], skip_bad: bool
) -> "Archive":
    from bot.cli.files.labelled import labelled_rows, read_archive
    from bot.cli.files.table import Table

    table = Table(file, columns)
    rows = terminal.progress(labelled_rows(questionnaire, table), "Checking")
    archive = read_archive(questionnaire, table, rows)
    refusal = "Nothing was imported. Mend the file, or use --skip-bad."
    if archive.unknown_labels:
        commonest = archive.unknown_labels.most_common(_LABELS_SHOWN)
        unknown = ", ".join(f"'{label}' ({counted(rows, 'row')})" for label, rows in commonest)
        refusal = f"The questionnaire lacks these labels: {unknown}. {refusal}"
    table.report_faults(None if skip_bad else refusal)
    if archive.unlabelled and not archive.samples:
        raise BearTestError(
            f"{table.name}: no answer has a label. To read the answers, use `classify`. "
            'If a column holds labels, add --column "category=HEADING".'
        )
    if not archive.samples:
        terminal.remark(f"{table.name} holds no labelled answers.")
    return archive


@click.command()
@click.argument("file", type=FILE, required=False)
@output.format_option
@game_option
@store_options
def export(file: Path | None, chosen_format: str | None) -> None:
    """Write out the answers that people labelled.

    They go to FILE or standard output, with no user ids. `import` reads them back.
    """
    from bot.cli.files import labelled

    as_csv = output.format_of(file, chosen_format) == output.CSV
    with opened(Purpose.READ) as game:
        samples = learning.stored_samples(game)
    text = (
        labelled.to_csv(game.questionnaire, samples) if as_csv else labelled.to_json_lines(samples)
    )
    if not samples and file and file.is_file() and file.stat().st_size:
        raise BearTestError(f"{game.settings.db} has no labelled answers, so I left {file} alone.")
    output.write(text, file, sparing=[game.settings.db])
    if file:
        terminal.remark(f"Wrote {counted(len(samples), 'answer')} to {file}.")


def new_labels(game: Game, samples: Iterable[Sample]) -> list[Sample]:
    """What the store lacks. A text that is in the file twice is two samples, as in Slack."""
    unmatched: dict[tuple[str, str], Counter[tuple[str, str]]] = {}
    new, answers = [], game.store.answers
    for sample in samples:
        key = (sample.scene, sample.text)
        stored = unmatched[key] if key in unmatched else answers.count_labels_of_text(game.id, *key)
        labels = {facet: x for facet, x in sample.labels.items() if stored[facet, x] <= 0}
        if stored:
            stored.subtract(sample.labels.items())
            unmatched[key] = stored
        if labels:
            new.append(sample if labels == sample.labels else Sample(*key, labels))
    return new


def count_differing(game: Game, samples: Iterable[Sample]) -> int:
    """How many of their labels go against the one that the same text has now."""
    differing = 0
    for sample in samples:
        stored = game.store.answers.labels_of_text(Answer(game.id, None, sample.scene, sample.text))
        for facet, category in sample.labels.items():
            differing += facet in stored and stored[facet][0].category != category
    return differing


def batches(samples: Sequence[Sample]) -> list[Sequence[Sample]]:
    return [samples[start : start + _BATCH] for start in range(0, len(samples), _BATCH)]


def add_samples(game: Game, samples: Sequence[Sample]) -> None:
    """Each label is stored as a vote by nobody, so that a reader can outvote it."""
    store, change = game.store, game.analyzer.learn(Tally(), samples)
    with store.transaction():
        answers = store.answers.add_all([Answer(game.id, None, x.scene, x.text) for x in samples])
        votes = [
            Vote(answer.id, facet, category, VoteKind.LABEL, "", Role.READER, "import", 0)
            for answer, sample in zip(answers, samples, strict=True)
            for facet, category in sample.labels.items()
        ]
        labels: dict[int, dict[str, Label]] = defaultdict(dict)
        for vote in store.votes.add_all(votes):
            labels[vote.answer_id][vote.facet] = Label(vote.category, vote.id, by_reader=True)
        store.answers.set_labels({answer: labels[answer.id] for answer in answers})
        learning.add_to_counts(game, change)
