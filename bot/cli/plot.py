"""The picture that `evaluate --plot` draws."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from classifier.errors import BearTestError
from classifier.reading.evaluation import Confusion, Outcome, calibration, report


def draw(path: Path, answers: Sequence[Sequence[Outcome]], curve: list[tuple[int, float]]) -> None:
    figure = Figure(figsize=(16, 5), layout="constrained")
    left, middle, right = (figure.add_subplot(1, 3, position) for position in (1, 2, 3))
    _confusions(left, report(answers).confusions)
    _calibration(middle, answers)
    right.plot(*zip(*curve, strict=True), marker="o")
    right.set(title="Learning curve", xlabel="Answers learned", ylabel="Reading F1", ylim=(0, 1))
    try:
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise BearTestError(f"Cannot draw {path}: {error}") from None


def _confusions(axes: Axes, confusions: Sequence[Confusion]) -> None:
    names = [f"{c.scene}.{c.facet}: {c.label} read as {c.read_as}" for c in confusions]
    axes.barh(range(len(names)), [confusion.times for confusion in confusions])
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.invert_yaxis()
    axes.set(title="Commonest confusions", xlabel="Times")


def _calibration(axes: Axes, answers: Sequence[Sequence[Outcome]]) -> None:
    bands = calibration(answers)
    axes.plot([0, 1], [0, 1], linestyle=":", color="grey")
    axes.plot([band.confidence for band in bands], [band.right for band in bands], marker="o")
    for band in bands:
        axes.annotate(f" n={band.readings}", (band.confidence, band.right), fontsize=8)
    axes.set(title="Calibration", xlabel="Confidence of claimed readings", ylabel="Share right")
