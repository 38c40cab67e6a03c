"""What helps someone find their way: the help, replies to small talk, and the Home tab."""

from dataclasses import replace

from bot.core import outbox, outcomes, wording
from bot.core.game import Game
from bot.core.outcomes import Outcome
from bot.core.permissions import owned_by
from bot.features.answers.submitting import Chat
from bot.slack import blocks, views
from bot.slack.handlers import (
    Press,
    Response,
    Typed,
    draws,
    on_button,
    on_event,
    on_home,
    on_subcommand,
    readable_outcome,
)
from bot.slack.markup import Json, escape
from bot.slack.names import COMMAND
from classifier.reading.intents import Intent
from storage.messages import HomeVisitor, Message

_READ_AGAIN = "bear_read_again"
_ABOUT_A_RESULT = (
    "On a result, *Why?* shows how I got there, and *Correct* puts right whatever I misread."
)


@on_subcommand("help")
def _help(game: Game, typed: Typed) -> Response:
    return Response(reply=help_message(game))


def help_message(game: Game) -> Json:
    questionnaire = game.questionnaire
    scenes = escape(", ".join(scene.title for scene in questionnaire.scenes.values()))
    example = f", such as `{escape(questionnaire.example)}`" if questionnaire.example else ""
    sending = (
        f"*To get a reading,* press Start, or type answers to me{example}. You can also forward a "
        f"message, send a text file, or mention me in a channel. The scenes are: {scenes}."
    )
    correcting = (
        "*If I misread,* reply with more detail, press Correct, or react with the right emoji. "
        + views.what_reactions_teach(game)
    )
    texts = [sending, correcting, "\n".join(_commands(game))]
    return blocks.message("How I work", [*_welcome(game), *map(blocks.section, texts)])


def _commands(game: Game) -> list[str]:
    rounds = f"`{COMMAND} round` invites a channel. A time after it sets the reveal"
    desk = f"`{COMMAND} review` and `{COMMAND} cues` give a reader cards and taught words"
    return [
        f"`{COMMAND} walk` asks you one scene at a time",
        f"`{COMMAND}` opens the test as a form",
        f"`{COMMAND} your answers` reads them, privately",
        *([rounds] if game.questionnaire.has_rounds else []),
        f"`{COMMAND} emoji` lists the emoji that correct a reading",
        f"`{COMMAND} stats` shows how well I am doing",
        *([desk] if game.readers else []),
        f"`{COMMAND} privacy` says what I keep and who can read it, and sends you your data",
        f"`{COMMAND} forget` removes everything that you sent or wrote",
    ]


def _welcome(game: Game) -> list[Json]:
    questionnaire = game.questionnaire
    intro = f"{questionnaire.intro} {questionnaire.disclaimer}".strip() or questionnaire.title
    return [blocks.header(questionnaire.title), blocks.plain_section(intro, views.start_button())]


@draws(Chat)
def _chat(game: Game, chat: Chat, message: Message) -> Json:
    questionnaire, is_private = game.questionnaire, message.lane == message.user
    is_walking = is_private and game.store.walks.one(user=message.user)
    start = views.start_button("Carry on" if is_walking else "Start")
    match chat.topic:
        case Intent.GREETING if is_walking:
            return blocks.line("Hello again! I've kept your place.", start)
        case Intent.GREETING:
            about = escape(f"This is {questionnaire.title}. {questionnaire.intro}".strip())
            return blocks.line(f"Hello! {about} Press Start, or see `{COMMAND} help`.", start)
        case Intent.THANKS if is_walking:
            return blocks.line("You're welcome! I've kept your place.", start)
        case Intent.THANKS:
            rounds = f" To play with your team, type `{COMMAND} round` in a channel."
            welcome = "You're welcome! Your results are on my Home tab."
            return blocks.line(welcome + rounds if questionnaire.has_rounds else welcome)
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
            return blocks.line(wording.how_long(questionnaire), start)
    return help_message(game)


def _their_type(game: Game, user: str, start: Json) -> Json:
    with game.store.snapshot():
        outcome = outcomes.with_their_type(game, user)
    if outcome is None:
        return blocks.line("You have no type yet. Answer the scenes, and I'll tell you.", start)
    body = [*views.headline(outcome), blocks.small("The whole result is on my Home tab.")]
    return blocks.message(escape(" ".join(views.headline_text(outcome))), body)


@on_event("app_home_opened")
def _home_opened(game: Game, event: Json, bot_user: str) -> None:
    if event.get("tab") == "home":
        with game.store.transaction():
            game.store.home_visitors.put(HomeVisitor(event["user"]))
            outbox.publish_home(game, event["user"])


@on_home(0)
def _top_of_home(game: Game, user: str) -> list[Json]:
    hosting = [blocks.small(views.how_to_host(game))] if game.questionnaire.has_rounds else []
    return [*_welcome(game), *hosting]


@on_home(90)
def _past_results(game: Game, user: str) -> list[Json]:
    with game.store.snapshot():
        newest = outcomes.newest_of(game, user)
    pictures = views.picture(newest[0]) if newest else []
    listed = [block for outcome in newest for block in _past_result(outcome)]
    return [blocks.header("Your results"), *pictures, *(listed or [blocks.section("None yet.")])]


def _past_result(outcome: Outcome) -> list[Json]:
    submission, portrait = outcome.submission, outcome.portrait
    date = blocks.date(submission.created_at, "{date_long} at {time}", "Earlier")
    name = views.type_name(portrait) if portrait else _scenes_of(outcome)
    whose = "" if submission.own_words else " · someone else's answers"
    categories = [
        result.scene.facets[facet].categories.get(category)
        for result in outcome.readable
        for facet, category in result.categories.items()
    ]
    emoji = " ".join(f":{category.emoji}:" for category in categories if category)
    text = f"{name} · {date}{whose}\n{emoji}".strip()
    button = blocks.button("Read", _READ_AGAIN, submission.id)
    return [blocks.section(text, button), *views.notes(outcome)]


def _scenes_of(outcome: Outcome) -> str:
    return f"*{escape(wording.listed([result.scene.title for result in outcome.readable]))}*"


@on_button(_READ_AGAIN)
def _read_again(game: Game, press: Press) -> Response:
    outcome = readable_outcome(game, press.user, owned_by(game, press.user, press.id).id)
    # A modal would not show what came of a tap or a choice.
    at_rest = replace(outcome, question=None, pieces=())
    return Response(view=blocks.modal("Your result", views.result_message(game, at_rest)["blocks"]))
