"""`analyze`, `portrait` and `categories`, which store nothing."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import shorten
from typing import Any

import click

from bot.app import Purpose
from bot.cli import output, terminal
from bot.cli.options import FILE, game_option, json_option, opened, store_options
from bot.core import care_wording, learning, wording
from bot.core.care import care_for, gravest, is_plain, serious_together
from bot.core.edits import scenes_as_worded
from bot.core.game import Game
from bot.core.results import Result, categories_by_scene, headline, read, without_words
from bot.features.desk import statistics
from classifier.errors import BearTestError, suggestion
from classifier.games.emoji import glyph
from classifier.games.questionnaire import Questionnaire
from classifier.portrait import picture
from classifier.portrait.margin import Margin
from classifier.splitting import MAX_CHARACTERS, TooLong
from classifier.text_files import decode
from storage.submissions import Care, Problem

# No character takes more than four bytes.
_MOST_BYTES = 4 * MAX_CHARACTERS + 4
_LEFT_OUT_SHOWN = 100

why_option = click.option("--why", is_flag=True, help="Show the words that decided each reading.")


def json_of(result: Result, why: bool) -> dict[str, Any]:
    readings = {
        facet: {"category": r.category, "confidence": round(r.confidence, 4), "sure": r.sure}
        | ({"words": r.words} if why else {})
        for facet, r in result.readings.items()
    }
    answer: dict[str, Any] = {"scene": result.scene.id, "text": result.text}
    answer |= {"paragraph": wording.paragraph(result), "readings": readings}
    return answer | json_of_care(result.care)


def json_of_care(care: Care) -> dict[str, Any]:
    if is_plain(care):
        return {"withheld": True, "concern": "plain"}
    return {"concern": "possible"} if care else {}


def read_with_care(
    game: Game, scene: str, text: str, why: bool, beside_others: Care = Care.NONE
) -> Result:
    """There is nobody to ask about what may be serious, and nothing is kept, so that is read."""
    care = gravest([beside_others, care_for(game, text)])
    if is_plain(care):
        return without_words(game.questionnaire.scenes[scene], care)
    result = read(game, scene, text, explain=why)
    return replace(result, scene=scenes_as_worded(game)[scene], may_be_serious=bool(care))


@click.command()
@click.argument("file", default="-")
@click.option("--scene", metavar="ID", help="Take the whole text as the answer to this scene.")
@why_option
@json_option
@game_option
@store_options
def analyze(file: str, scene: str | None, why: bool, as_json: bool) -> None:
    """Read one submission, from FILE or standard input.

    Exits with 1 if it holds no answers.

    \b
    Example:
      echo "Forest: huge old pines, hardly any light" | bear-test analyze --why
    """
    text = text_from(file)
    with opened(Purpose.READ) as game:
        results, _ = read_submission(game, text, scene, why)
    if as_json:
        output.write("".join(output.json_line(json_of(result, why)) for result in results))
        return
    for result in results:
        terminal.show_result(result, why)
    if disclaimer := game.questionnaire.disclaimer:
        terminal.say(disclaimer, "dim")


def text_from(file: str) -> str:
    with click.open_file(file, "rb") as source:
        if source.isatty():
            terminal.remark("Type or paste the answers, then press Ctrl-D.")
        data = source.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES or len(text := decode(data, "The input").strip()) > MAX_CHARACTERS:
        raise TooLong
    return text


def read_submission(
    game: Game, text: str, scene: str | None = None, why: bool = False
) -> tuple[list[Result], Care]:
    """With the gravest thing in it, for which a word of support goes to standard error."""
    care = care_for(game, text)
    answers = _answers(game, text, scene, care)
    together = serious_together(game, text, [*answers.values()]) if care else set()
    results = [
        read_with_care(game, id, answer, why, care if answer in together else Care.NONE)
        for id, answer in answers.items()
    ]
    if care := gravest([care, *(result.care for result in results)]):
        terminal.remark(terminal.word_of_care(game, care))
    if not results:
        raise SystemExit(1)
    if game.analyzer.meaning and game.analyzer.is_in_another_language(text):
        terminal.remark(wording.ANSWERS_IN_ENGLISH)
    return [replace(result, is_sober=care == Care.GRAVE) for result in results], care


def _answers(game: Game, text: str, scene_name: str | None, care: Care) -> dict[str, str]:
    scene = game.questionnaire.scene_named(scene_name or "")
    if scene_name is not None and scene is None:
        hint = suggestion(scene_name, game.questionnaire.scenes)
        raise BearTestError(f"There is no scene called '{scene_name}'. {hint}")
    if not text:
        raise BearTestError("The input is empty. Give a file of answers, or pipe them in.")
    if scene:
        return {scene.id: text}
    split = game.splitter.split(text)
    is_withheld = is_plain(care)
    if not split.answers and not is_withheld:
        if game.analyzer.is_foreign(text):
            help_line = care_wording.help_line(game)
            raise BearTestError(f"{wording.ONLY_ENGLISH} {help_line}")
        if care:
            terminal.remark(terminal.word_of_care(game, Care.POSSIBLE))
        problem = Problem.UNKNOWN_SCENE if split.other_labels else Problem.NO_ANSWERS
        label = "".join(split.other_labels[:1])
        for other in game.on_offer:
            if other is not game and other.questionnaire.scene_named(label):
                title = other.questionnaire.title
                raise BearTestError(f"'{label}' is a scene of {title}. Add --game {other.name}.")
        raise BearTestError(wording.problem([game], problem, label))
    if split.ambiguous and not is_withheld:
        terminal.remark("That could describe another scene too. To say which, use --scene.")
    for label in split.other_labels if split.labelled else ():
        terminal.remark(f"Skipped '{label}': this test has no such scene.")
    for passage in split.left_out if split.answers else ():
        if not is_plain(care_for(game, passage)):
            shown = shorten(passage, _LEFT_OUT_SHOWN, placeholder="…")
            terminal.remark(
                f"Left out: “{shown}”. To have it read, put its scene's name before it."
            )
    return split.answers


@click.command()
@click.option("--words", is_flag=True, help="Show each category's most telling words.")
@json_option
@game_option
@store_options
def categories(words: bool, as_json: bool) -> None:
    """List the categories, with their emoji and counts."""
    with opened(Purpose.READ) as game:
        rows = list(_category_rows(game, words))
    if as_json:
        output.write("".join(map(output.json_line, rows)))
        return
    header = ["Telling words"] if words else ["Slack name", "Starter", "People's"]
    table = [["Scene", "Facet", "Category", *header]]
    for row in rows:
        counts = [f":{row['emoji']}:", f"{row['starter']:,}", f"{row['labelled']:,}"]
        more = [", ".join(row["words"])] if words else counts
        table.append(
            [row["scene"], row["facet"], f"{glyph(row['emoji'])} {row['category']}", *more]
        )
    terminal.show_table(table)


def _category_rows(game: Game, words: bool) -> Iterator[dict[str, Any]]:
    starter, labelled = learning.starter_labels(game), learning.stored_labels(game)
    telling = statistics.words_by_category(game) if words else {}
    for scene, facet, category in game.questionnaire.categories():
        path = (scene.id, facet.id, category.id)
        yield {
            **dict(zip(("scene", "facet", "category"), path, strict=True)),
            **{"emoji": category.emoji, "starter": starter[path], "labelled": labelled[path]},
            **({"words": telling[path]} if words else {}),
        }


@click.command()
@click.argument("file", default="-")
@click.option("--picture", "target", type=FILE, metavar="FILE.png", help="Draw the walk too.")
@json_option
@game_option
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
        _draw(questionnaire, results, found.name if found else "", target)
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


def _draw(questionnaire: Questionnaire, results: list[Result], title: str, target: Path) -> None:
    layers = picture.layers_of(questionnaire, categories_by_scene(results))
    png = picture.draw(questionnaire, layers, Margin(title))
    try:
        target.write_bytes(png)
    except OSError as error:
        raise BearTestError(f"Cannot write {target}: {error.strerror}.") from None
    terminal.remark(f"Wrote {target}.")
