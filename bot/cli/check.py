"""`check`: each part of the set-up, and how to mend it."""

import os
from collections.abc import Callable
from functools import partial

import click

from bot.app import Purpose, encoder_for, open_game, refuse_orphans
from bot.cli import options, terminal
from bot.cli.options import slack_options, store_options
from bot.core import learning
from bot.core.catalogue import questionnaires_on_offer, why_it_waits
from bot.core.game import Game
from bot.settings import Settings, load_settings
from classifier.errors import BearTestError
from classifier.games.emoji import is_custom, is_recent
from classifier.games.questionnaire import Questionnaire
from classifier.games.samples import starter_samples
from classifier.portrait.picture import check_layers
from storage import store_file

_FEWEST_CUES, _FEWEST_ANSWERS = 3, 10


@click.command()
@store_options
@slack_options
def check() -> None:
    """Test the set-up, and say how to mend it.

    It covers the questionnaire, model, store, tokens, scopes, WebSocket, readers, review
    channel and views. Exits with 1 if anything needs mending.
    """
    from bot.slack.setup import checks, credentials

    settings, url = load_settings(**options.setting_flags()), options.slack_api_url()
    passed = [_run("Questionnaire", partial(_questionnaires, settings))]
    if passed[-1] and settings.meaning:
        passed.append(_run("Meaning", partial(_meaning, settings)))
    can_be_played = passed[-1]
    if passed[-1]:
        passed.append(_run("Store", partial(_store, settings)))
    if passed[-1]:
        passed.append(_run("Counts", partial(_counts, settings)))
        passed.append(_run("Categories", partial(_categories, settings)))
        passed.append(_run("Queues", partial(_queues, settings)))
    passed.append(_run("Bot token", partial(checks.bot_token, url)))
    if passed[-1]:
        passed.append(_run("Scopes", partial(checks.scopes, url)))
        if os.environ.get(credentials.APP_TOKEN) or not os.environ.get(credentials.SIGNING_SECRET):
            passed.append(_run("App token", partial(checks.app_token, url)))
        passed.append(_run("Readers", partial(checks.readers, url, settings)))
        passed.append(_run("Review channel", partial(checks.review_channel, url, settings)))
        if can_be_played:
            passed.append(_run("Views", partial(_views, url, settings)))
    if not all(passed):
        raise SystemExit(1)


def _run(name: str, test: Callable[[], str]) -> bool:
    try:
        terminal.say(f"ok    {name}: {test()}", "green")
    except BearTestError as fault:
        terminal.say(f"MEND  {name}: {fault}", "red")
        return False
    return True


def _questionnaires(settings: Settings) -> str:
    return ". ".join(map(_described, questionnaires_on_offer(settings)))


def _described(questionnaire: Questionnaire) -> str:
    check_layers(questionnaire)
    categories, starters = list(questionnaire.categories()), list(starter_samples(questionnaire))
    found = (
        f"{questionnaire.title}, {len(categories)} categories, {len(starters):,} starter answers"
    )
    emoji = list(dict.fromkeys(category.emoji for *_, category in categories))
    if custom := " ".join(f":{name}:" for name in emoji if is_custom(name)):
        found += f". The workspace must have the custom emoji {custom}"
    if recent := " ".join(f":{name}:" for name in emoji if is_recent(name)):
        found += f". Slack may lack the recent emoji {recent}, so try reacting with each"
    return found


def _meaning(settings: Settings) -> str:
    encoder_for(settings)
    return "the model is whole, and runs on this machine"


def _store(settings: Settings) -> str:
    store_file.require_sqlite()
    store_file.require_room(settings.db)
    with open_game(settings, Purpose.INSPECT) as game:
        if damage := game.store.damage():
            raise BearTestError(f"{settings.db} is damaged ({damage[0]}). Restore a backup.")
        game.store.prove_writable()
        if not game.store.is_private():
            raise BearTestError(f"Other users can read it. Run: chmod 600 {settings.db}")
        waiting = filter(None, map(why_it_waits, game.games.values()))
        return ". ".join([f"{settings.db} is sound, writable and private", *waiting])


def _counts(settings: Settings) -> str:
    with open_game(settings, Purpose.INSPECT) as bot, bot.store.snapshot():
        built = [game for game in bot.on_offer if learning.counts_are_current(game)]
        for game in bot.on_offer:
            refuse_orphans(game)
        if not all(game.counts.equals(learning.counts_from_votes(game)) for game in built):
            raise BearTestError("They differ from what the votes give. Run `bear-test rebuild`.")
    if built != bot.on_offer:
        return "they will be built when the bot next starts"
    return "they equal a rebuild from the votes"


def _categories(settings: Settings) -> str:
    """A thin one needs no mending before the bot can run, since the bot asks about it."""
    with open_game(settings, Purpose.INSPECT) as bot:
        thin = [category for game in bot.on_offer for category in _thinly_taught(game)]
    if not thin:
        return "each has enough cues or labelled answers to be read"
    return (
        f"too thinly taught to be read, so players will be asked: {', '.join(thin)}. "
        f"Give each {_FEWEST_CUES} cues, or {_FEWEST_ANSWERS} labelled answers"
    )


def _thinly_taught(game: Game) -> list[str]:
    answers = learning.starter_labels(game) + learning.stored_labels(game)
    where = "" if game is game.default_game else f" in {game.name}"
    return [
        f"{scene.id}.{facet.id}.{category.id}{where}"
        for scene, facet, category in game.questionnaire.categories()
        if len(category.cues) < _FEWEST_CUES
        and answers[scene.id, facet.id, category.id] < _FEWEST_ANSWERS
    ]


def _views(url: str | None, settings: Settings) -> str:
    from bot.cli.rehearsal import sample_views
    from bot.slack.setup import checks

    return checks.views(url, sample_views(settings))


def _queues(settings: Settings) -> str:
    with open_game(settings, Purpose.INSPECT) as game:
        queues = (game.store.inbox, game.store.outbox)
        failed = sum(len(queue.failed()) for queue in queues)
        found = f"{sum(queue.waiting() for queue in queues):,} waiting, {failed:,} failed"
    return f"{found}, which `bear-test failed` lists" if failed else found
