"""What helps someone find their way: the help, and replies to small talk."""

from functools import partial

from bot.core import outcomes, wording
from bot.core.game import Bot, Game
from bot.core.listening import any_walk_of, last_game_of
from bot.features.answers.submitting import Chat
from bot.slack import blocks, views
from bot.slack.handlers import (
    Response,
    Typed,
    draws,
    on_subcommand,
)
from bot.slack.markup import Json, escape
from bot.slack.names import COMMAND
from classifier.reading.intents import Intent
from storage.messages import Message

_ABOUT_A_RESULT = (
    "On a result, *Why?* shows how I got there, and *Correct* puts right whatever I misread."
)


@on_subcommand("help", "games")
def _help(bot: Bot, typed: Typed) -> Response:
    return Response(reply=help_message(typed.game))


def help_message(game: Game) -> Json:
    """It lists every game on offer, and takes its examples from this one."""
    questionnaire = game.questionnaire
    scenes = escape(", ".join(scene.title for scene in game.scenes_in_play().values()))
    example = f", such as `{escape(questionnaire.example)}`" if questionnaire.example else ""
    sending = (
        f"*To get a reading,* press Start, or type answers to me{example}. You can also forward a "
        "message, send a text file, or mention me in a channel. "
        f"The scenes of {escape(questionnaire.title)} are: {scenes}."
    )
    correcting = (
        "*If I misread,* reply with more detail, press Correct, or react with the right emoji. "
        + views.what_reactions_teach(game)
    )
    texts = [sending, correcting, "\n".join(_commands(game))]
    return blocks.message("How I work", [*games_on_offer(game), *map(blocks.section, texts)])


def _commands(game: Game) -> list[str]:
    command = partial(views.command_for, game)
    rounds = f"`{command('round')}` invites a channel. A time after it sets the reveal"
    desk = f"`{COMMAND} review` and `{command('cues')}` give a reader cards and taught words"
    editors = "a reader" if game.readers else "a workspace admin"
    return [
        f"`{command('walk')}` asks you one scene at a time",
        f"`{command()}` opens the test as a form",
        f"`{COMMAND} your answers` reads them, privately",
        *([rounds] if game.questionnaire.has_rounds else []),
        f"`{command('emoji')}` lists the emoji that correct a reading",
        f"`{command('stats')}` shows how well I am doing",
        *([desk] if game.readers else []),
        f"`{COMMAND} edit` lets {editors} change my words",
        f"`{COMMAND} privacy` says what I keep and who can read it, and sends you your data",
        f"`{COMMAND} forget` removes everything that you sent or wrote",
    ]


def games_on_offer(bot: Bot, user: str | None = None) -> list[Json]:
    """Given a user, a game in which they have a walk says so on its button."""
    body = []
    for game in bot.on_offer:
        questionnaire = game.questionnaire
        intro = f"{questionnaire.intro} {questionnaire.disclaimer}".strip() or questionnaire.title
        is_walking = user and bot.store.walks.one(user=user, game_id=game.id)
        start = views.start_button(game, "Carry on" if is_walking else "Start")
        body += [blocks.header(questionnaire.title), blocks.plain_section(intro, start)]
        if len(bot.on_offer) > 1:
            body.append(blocks.small(_how_to_choose(game)))
    return body


def _how_to_choose(game: Game) -> str:
    alone = f"`{views.command_for(game, 'walk')}` to play"
    together = f", or `{views.command_for(game, 'round')}` in a channel to play as a team"
    return f"Type {alone}{together if game.questionnaire.has_rounds else ''}."


@draws(Chat)
def _chat(bot: Bot, chat: Chat, message: Message) -> Json:
    is_private = message.lane == message.user
    walk = any_walk_of(bot, message.lane) if is_private else None
    game = bot.game_of(walk)
    questionnaire = game.questionnaire
    start = views.start_button(game, "Carry on" if walk else "Start")
    match chat.topic:
        case Intent.GREETING if walk:
            return blocks.line("Hello again! I've kept your place.", start)
        case Intent.GREETING:
            about = escape(f"This is {questionnaire.title}. {questionnaire.intro}".strip())
            others = [
                views.start_button(x, f"Or try {x.questionnaire.title}") for x in bot.on_offer[1:]
            ]
            return blocks.line(
                f"Hello! {about} Press Start, or see `{COMMAND} help`.", start, *others
            )
        case Intent.THANKS if walk:
            return blocks.line("You're welcome! I've kept your place.", start)
        case Intent.THANKS:
            return _thanks(last_game_of(bot, message.lane))
        case Intent.REMARK | Intent.EXPLAIN:
            return blocks.line(_ABOUT_A_RESULT)
        case Intent.MY_TYPE if is_private:
            return _their_type(game, message.lane, start)
        case Intent.MY_TYPE:
            return blocks.line("That's private: ask me in a direct message, or see my Home tab.")
        case Intent.TEAM:
            return blocks.line(views.how_to_host(game))
        case Intent.MY_PLACE:
            return blocks.line(views.HOW_TO_JOIN, start)
        case Intent.PRIVACY:
            return blocks.line(views.who_sees(bool(game.readers)))
        case Intent.LENGTH:
            return blocks.line(wording.how_long(game), start)
    return help_message(game)


def _thanks(game: Game) -> Json:
    welcome = "You're welcome! Your results are on my Home tab."
    rounds = f" To play with your team, type `{views.command_for(game, 'round')}` in a channel."
    return blocks.line(welcome + rounds if game.questionnaire.has_rounds else welcome)


def _their_type(bot: Bot, user: str, start: Json) -> Json:
    if not any(game.questionnaire.types for game in bot.on_offer):
        return blocks.line(wording.NO_TYPES)
    with bot.store.snapshot():
        outcome = outcomes.with_their_type(bot, user)
    if outcome is None:
        return blocks.line("You have no type yet. Answer the scenes, and I'll tell you.", start)
    body = [*views.headline(outcome), blocks.small("The whole result is on my Home tab.")]
    return blocks.message(escape(" ".join(views.headline_text(outcome))), body)
