"""`questionnaire`: a game's words as a file, with the edits that readers have made in Slack."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import click

from bot.app import Purpose, open_game
from bot.cli import options, output, terminal
from bot.cli.options import FILE, game_option, store_options
from bot.core.catalogue import questionnaires_on_offer
from bot.core.edits import changes_to
from bot.core.wording import counted
from bot.settings import Settings, load_settings
from classifier.errors import BearTestError, suggestion
from classifier.games.files import GAMES, built_in_games, copy_game
from classifier.games.loading import load_questionnaire
from classifier.games.questionnaire import Questionnaire
from classifier.games.rewording import Changes, words_as_toml


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--whole", is_flag=True, help="Make FILE a folder, with all of the game's files.")
@game_option
@store_options
def questionnaire(file: Path | None, whole: bool) -> None:
    """Write out a game's words, with any edits that were made in Slack."""
    if file and file.exists():
        raise BearTestError(f"{file} exists already. Choose a new name.")
    if whole and file is None:
        raise BearTestError("With --whole, give the name of a new folder.")
    settings = load_settings(**options.setting_flags())
    if settings.questionnaire == file and str(file) not in built_in_games():
        # It names the file that is about to be written.
        settings = replace(settings, questionnaire=None)
    game, changes = _game_and_its_edits(settings, options.chosen_game())
    words = words_as_toml(game, changes)
    if whole and file:
        _write_a_folder(game, words, file)
    else:
        output.write(words, file)
    if file:
        edits = sum(map(len, changes.values()))
        edited = f", with {counted(edits, 'edit')} from Slack" if edits else ""
        terminal.remark(
            f"Wrote {file}{edited}. To use it, set BEAR_TEST_QUESTIONNAIRE to its path."
        )


def _game_and_its_edits(
    settings: Settings, name: str | None
) -> tuple[Questionnaire, Mapping[str, Changes]]:
    """A built-in game can be had even if it is not on offer, and no store is made for this."""
    on_offer = {x.id: x for x in questionnaires_on_offer(settings)}
    name = name or next(iter(on_offer))
    if name in on_offer and settings.db.exists():
        with open_game(replace(settings, meaning=False), Purpose.INSPECT, name=name) as game:
            return game.questionnaire, changes_to(game)
    known = dict.fromkeys([*on_offer, *built_in_games()])
    if name not in known:
        raise BearTestError(f"There is no game called '{name}'. {suggestion(name, known)}")
    return on_offer.get(name) or load_questionnaire(GAMES / name), {}


def _write_a_folder(game: Questionnaire, words: str, folder: Path) -> None:
    if not (game.words_file and game.words_file.is_relative_to(GAMES)):
        raise BearTestError(
            f"--whole is for built-in games, and {game.words_file} is your own. Copy its folder."
        )
    try:
        copy_game(game.id, words, folder)
    except OSError as error:
        raise BearTestError(f"Cannot write {folder}: {error.strerror or error}.") from None
