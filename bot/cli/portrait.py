"""`portrait`, which stores nothing."""

from pathlib import Path

import click

from bot.app import Purpose
from bot.cli import output, terminal
from bot.cli.options import FILE, json_option, opened, store_options
from bot.cli.reading import json_of_care, read_submission, text_from
from bot.core.results import Result, categories_by_scene, headline
from classifier.errors import BearTestError
from classifier.games.questionnaire import Questionnaire
from classifier.portrait import picture
from storage.submissions import Care


@click.command()
@click.argument("file", default="-")
@click.option("--picture", "target", type=FILE, metavar="FILE.png", help="Draw the walk too.")
@json_option
@store_options
def portrait(file: str, target: Path | None, as_json: bool) -> None:
    """Give one submission's type, from FILE or standard input.

    Exits with 1 if it holds no answers.
    """
    if target and target.suffix.lower() != ".png":
        raise BearTestError("The picture is a PNG, so end its name in .png.")
    text = text_from(file)
    with opened(Purpose.READ) as game:
        results, care = read_submission(game, text)
    questionnaire, grave = game.questionnaire, care == Care.GRAVE
    found = None if grave else headline(questionnaire, results)
    if target and not grave:
        _draw(questionnaire, results, target)
    if as_json:
        line = {"type": found.name if found else None, "lines": found.lines if found else []}
        output.write(output.json_line(line | json_of_care(care)))
    elif found:
        terminal.show_portrait(found)
        terminal.say(questionnaire.disclaimer, "dim")
    elif grave:
        terminal.say("There is no type or picture for these answers.")
    elif questionnaire.types:
        terminal.say("There is too little here for a type. Describe more of the scenes.")
    else:
        terminal.say(f"{questionnaire.title} has no types.")


def _draw(questionnaire: Questionnaire, results: list[Result], target: Path) -> None:
    layers = picture.layers_of(questionnaire, categories_by_scene(results))
    png = picture.draw(questionnaire, layers)
    try:
        target.write_bytes(png)
    except OSError as error:
        raise BearTestError(f"Cannot write {target}: {error.strerror}.") from None
    terminal.remark(f"Wrote {target}.")
