"""`evaluate`: scores a model, and draws how it does."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path

import click

from bot.app import Purpose, encoder_for
from bot.cli import files, options, output, terminal
from bot.cli.options import FILE, game_option, json_option, opened, store_options
from bot.core.catalogue import named_or_default, questionnaires_on_offer
from bot.core.game import Game
from bot.core.learning import stored_samples
from bot.settings import load_settings
from classifier.errors import BearTestError
from classifier.games.questionnaire import Questionnaire
from classifier.games.samples import STARTER, Sample, starter_samples
from classifier.reading import evaluation
from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Tally
from classifier.reading.evaluation import Outcome, Report

_TITLES = {"people": "People's labels", "starter": "The starter answers"}


@dataclass
class _Trial:
    analyzer: Analyzer
    training: list[Sample]
    test: list[Sample] | None
    """None to cross-validate on the training samples."""
    groups: dict[str, list[Sample]] = field(default_factory=dict)
    """The training samples by where they came from, to be reported apart."""
    uses_cues: bool = False


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--train", type=FILE, help="Learn from this file alone. It may be just text,label.")
@click.option("--plot", type=FILE, help="Draw confusions, calibration and the learning curve.")
@files.column_option
@json_option
@game_option
@store_options
def evaluate(
    file: Path | None, train: Path | None, plot: Path | None, columns: dict[str, str], as_json: bool
) -> None:
    """Score a model on labelled answers.

    With no FILE it cross-validates. Nothing is stored or learned.
    The files are in the formats of `import`.
    """
    if plot and not find_spec("matplotlib"):
        raise BearTestError("--plot needs matplotlib. Install bear-test-analyzer's `plot` extra.")
    if train:
        _run(_trial_from_files(train, file, columns), plot, as_json)
        return
    with opened(Purpose.READ) as game:
        _run(_trial_of_store(game, file, columns), plot, as_json)


def _trial_of_store(game: Game, file: Path | None, columns: dict[str, str]) -> _Trial:
    questionnaire = game.questionnaire
    groups = {"people": stored_samples(game), "starter": [*starter_samples(questionnaire)]}
    training = [sample for group in groups.values() for sample in group]
    if file is None:
        counts = game.analyzer.learn(game.analyzer.seeds(), training)
        return _Trial(game.analyzer.with_counts(counts), training, None, groups, uses_cues=True)
    test = _read(questionnaire, [file], columns, plain_allowed=False)[1][0]
    learned = {(sample.scene, sample.text) for sample in training}
    if seen := sum((sample.scene, sample.text) in learned for sample in test):
        terminal.remark(f"It has learned from {seen:,} of these answers, which flatters the score.")
    return _Trial(game.analyzer, training, test, uses_cues=True)


def _trial_from_files(train: Path, file: Path | None, columns: dict[str, str]) -> _Trial:
    settings = load_settings(**options.setting_flags())
    paths = [train, file] if file else [train]
    game = named_or_default(questionnaires_on_offer(settings), options.chosen_game())
    questionnaire, samples = _read(game, paths, columns, plain_allowed=True)
    counts = Tally()
    analyzer = Analyzer(questionnaire, settings.model, counts, encoder=encoder_for(settings))
    training = [replace(sample, teacher=STARTER) for sample in samples[0]]
    analyzer.learn(counts, terminal.progress(training, "Learning"))
    return _Trial(analyzer, training, samples[1] if file else None)


def _read(
    questionnaire: Questionnaire,
    paths: Sequence[Path],
    columns: dict[str, str],
    plain_allowed: bool,
) -> tuple[Questionnaire, list[list[Sample]]]:
    from bot.cli.files.labelled import (
        is_plain,
        labelled_rows,
        plain_questionnaire,
        read_archive,
        read_plain,
    )
    from bot.cli.files.table import Table

    tables = [Table(path, columns) for path in paths]
    rows = {table: list(labelled_rows(questionnaire, table)) for table in tables}
    first = tables[0]
    plain = is_plain(first, rows[first]) and (plain_allowed or len(questionnaire.scenes) > 1)
    if plain and not plain_allowed:
        raise BearTestError(f"{first.name} has no scene column. Add one, or give --train too.")
    if plain:
        archives = read_plain(rows)
    else:
        archives = [read_archive(questionnaire, table, rows[table]) for table in tables]
    for table, archive in zip(tables, archives, strict=True):
        table.report_faults("Mend the file, and run this again.")
        if not archive.samples:
            raise BearTestError(f"{table.name} holds no labelled answers.")
        if archive.unlabelled:
            table.remark(f"Rows skipped as they have no label: {archive.unlabelled:,}.")
    samples = [archive.samples for archive in archives]
    return plain_questionnaire(samples[0]) if plain else questionnaire, samples


def _outcomes(trial: _Trial) -> dict[str, list[list[Outcome]]]:
    def tracked(read: Iterable[list[Outcome]], total: int) -> list[list[Outcome]]:
        return list(terminal.progress(read, "Reading", total))

    if trial.test is not None:
        read = (evaluation.outcomes_of(trial.analyzer, sample) for sample in trial.test)
        return {"": tracked(read, len(trial.test))}
    if not trial.training:
        raise BearTestError("There are no labelled answers to score. Give a FILE, or import some.")
    return {
        name: tracked(evaluation.cross_validate(trial.analyzer, group), len(group))
        for name, group in (trial.groups or {"": trial.training}).items()
    }


def _run(trial: _Trial, plot: Path | None, as_json: bool) -> None:
    groups = _outcomes(trial)
    everything = [answer for group in groups.values() for answer in group]
    reports = {name: evaluation.report(group) if group else None for name, group in groups.items()}
    if as_json:
        apart = {name: report and asdict(report) for name, report in reports.items() if name}
        overall = asdict(evaluation.report(everything))
        output.write(output.json_line({"model": trial.analyzer.model_name, **overall, **apart}))
    else:
        method = f", in {evaluation.FOLDS} folds" if trial.test is None else ""
        for name, report in reports.items():
            _show(
                f"{_TITLES.get(name, 'Score')} ({trial.analyzer.model_name} model{method})", report
            )
    if plot:
        base = trial.analyzer.seeds() if trial.uses_cues else Tally()
        curve = evaluation.learning_curve(trial.analyzer, base, trial.training, trial.test)
        _draw(plot, everything, curve)


def _show(title: str, report: Report | None) -> None:
    if report is None:
        terminal.say(f"{title}: none yet.\n", "bold")
        return
    categories = [
        [
            *(f"{c.scene}.{c.facet}.{c.category}", str(c.labelled), str(c.claimed), str(c.correct)),
            f"{c.precision:.2f}" if c.claimed else "",
            f"{c.recall:.2f}" if c.labelled else "",
        ]
        for c in report.categories
    ]
    header = ["Category", "Labelled", "Claimed", "Correct", "Precision", "Recall"]
    terminal.show_table([header, *categories], title)
    if rows := [
        [f"{c.scene}.{c.facet}", c.label, c.read_as, str(c.times)] for c in report.confusions
    ]:
        terminal.show_table([["Facet", "Label", "Read as", "Times"], *rows], "Commonest confusions")
    terminal.say(
        f"F1 {report.f1:.3f}, precision {report.precision:.3f}, recall {report.recall:.3f}", "bold"
    )
    terminal.say(
        f"{report.answers:,} answers, {report.labels:,} labels, {report.claimed:,} claimed\n"
        f"Sure: {report.sure_share:.0%} of those claimed, and {report.sure_precision:.1%} right\n"
        f"Accuracy {report.accuracy:.3f}, against {report.baseline_accuracy:.3f} "
        "for always giving the most frequent label\n"
    )


def _draw(path: Path, answers: list[list[Outcome]], curve: list[tuple[int, float]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(16, 5), layout="constrained")
    left, middle, right = (figure.add_subplot(1, 3, position) for position in (1, 2, 3))

    confusions = evaluation.report(answers).confusions
    names = [f"{c.scene}.{c.facet}: {c.label} read as {c.read_as}" for c in confusions]
    left.barh(range(len(names)), [confusion.times for confusion in confusions])
    left.set_yticks(range(len(names)), names, parse_math=False)
    left.invert_yaxis()
    left.set(title="Commonest confusions", xlabel="Times")

    bands = evaluation.calibration(answers)
    middle.plot([0, 1], [0, 1], linestyle=":", color="grey")
    middle.plot([band.confidence for band in bands], [band.right for band in bands], marker="o")
    for band in bands:
        middle.annotate(f" n={band.readings}", (band.confidence, band.right), fontsize=8)
    middle.set(title="Calibration", xlabel="Confidence of claimed readings", ylabel="Share right")

    right.plot(*zip(*curve, strict=True), marker="o")
    right.set(title="Learning curve", xlabel="Answers learned", ylabel="Reading F1", ylim=(0, 1))
    try:
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise BearTestError(f"Cannot draw {path}: {error}") from None
