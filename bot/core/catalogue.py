"""Which games are on offer, and which of the store's games each one is."""

from collections.abc import Sequence
from pathlib import Path

from bot.core.game import Game
from bot.settings import Settings
from classifier.errors import BearTestError, suggestion
from classifier.games.files import DEFAULT_GAME, built_in_games
from classifier.games.loading import load_questionnaire
from classifier.games.questionnaire import Questionnaire
from storage.games import StoredGame
from storage.store import Store

MOST_GAMES = 8
"""Home has room for no more."""


def questionnaires_on_offer(settings: Settings) -> list[Questionnaire]:
    """The default comes first. Unless they are listed, ours stand only beside one of ours."""
    own = load_questionnaire(settings.questionnaire) if settings.questionnaire else None
    paths = settings.games
    if not paths and (own is None or own.id in built_in_games()):
        paths = tuple(map(Path, built_in_games()))
    by_id: dict[str, Questionnaire] = {}
    for path in dict.fromkeys(paths):
        questionnaire = load_questionnaire(path)
        if questionnaire.id in by_id:
            raise BearTestError(
                f"BEAR_TEST_GAMES lists two games with the id '{questionnaire.id}'. "
                f"Drop one, or change `id` at the top of its file. The second is {path}."
            )
        by_id[questionnaire.id] = questionnaire
    default = own or by_id.get(DEFAULT_GAME) or next(iter(by_id.values()))
    on_offer = [default, *(other for other in by_id.values() if other.id != default.id)]
    if len(on_offer) > MOST_GAMES:
        raise BearTestError(
            f"There are {len(on_offer)} games, and Slack has room for {MOST_GAMES}."
        )
    return on_offer


def named_or_default(on_offer: Sequence[Questionnaire], name: str | None) -> Questionnaire:
    by_id = {questionnaire.id: questionnaire for questionnaire in on_offer}
    if name is not None and name not in by_id:
        raise BearTestError(f"No game on offer is called '{name}'. {suggestion(name, by_id)}")
    return by_id[name] if name else on_offer[0]


def ids_in_store(store: Store, on_offer: Sequence[Questionnaire]) -> list[int]:
    """For each questionnaire, the stored game that it goes on with, or else a new one.

    One whose name is new takes over a game that has left the offer, if it has most of that game's
    scenes: it is the same game, reworded or renamed.
    """
    by_name = {stored.name: stored.id for stored in store.games.where()}
    ids = {x.id: by_name.pop(x.id) for x in on_offer if x.id in by_name}
    newcomers = [x for x in on_offer if x.id not in ids]
    for newcomer in newcomers:
        same = (name for name, id in by_name.items() if _has_the_scenes_of(newcomer, store, id))
        if (name := next(same, None)) is not None:
            ids[newcomer.id] = by_name.pop(name)
    unplaced = [x for x in newcomers if x.id not in ids]
    if unplaced and "" in by_name and not store.games.scenes_in_use(by_name[""]):
        ids[unplaced[0].id] = by_name[""]
    return [ids.get(x.id) or _new_game(store, x.id) for x in on_offer]


def _has_the_scenes_of(questionnaire: Questionnaire, store: Store, game_id: int) -> bool:
    in_use = store.games.scenes_in_use(game_id)
    kept = in_use & {*questionnaire.scenes, *questionnaire.retired}
    return len(kept) > len(in_use) / 2


def _new_game(store: Store, name: str) -> int:
    with store.transaction():
        # Another process may have been quicker.
        return (store.games.one(name=name) or store.games.add(StoredGame(name))).id


def why_it_waits(game: Game) -> str:
    """For whoever runs the bot, if the store holds anything of a game that is not on offer."""
    if game.is_on_offer or not game.store.games.scenes_in_use(game.id):
        return ""
    name = f"'{game.name}'" if game.name else "another game"
    return f"The store also holds {name}, which waits unseen until BEAR_TEST_GAMES lists it."
