"""`/bear privacy` and `/bear forget`."""

from bot.core.game import Bot
from bot.core.permissions import Refusal
from bot.core.wording import listed
from bot.features.privacy.actions import Forget, Forgotten, SendTheirData, TheirData
from bot.slack import blocks
from bot.slack.handlers import IN_OUR_DM, Press, Response, Typed, draws, on_button, on_subcommand
from bot.slack.markup import Json, escape
from bot.slack.names import COMMAND
from storage.messages import Message

_SEND_DATA, _FORGET = "bear_send_data", "bear_forget"
_FORGETTING = "Forgetting you now. I'll confirm in our direct messages."


@on_subcommand("privacy")
def _summary(bot: Bot, typed: Typed) -> Response:
    parts = {
        "What I keep": _what(bot),
        "For how long": _how_long(bot),
        "Who can read it": _who(bot),
    }
    body = [
        *(blocks.section(f"*{title}*\n{text}") for title, text in parts.items()),
        blocks.actions(blocks.button("Send me my data", _SEND_DATA)),
        blocks.small(f"`{COMMAND} forget` erases it. That cannot reach backups or exports."),
    ]
    return Response(reply=blocks.message("What I keep, for how long, and who can read it", body))


def _what(bot: Bot) -> str:
    kept = (
        "Your answers and their readings, with your Slack id; your corrections; and what you share "
        "or count in for a round. I learn from answers that are corrected or confirmed."
    )
    if bot.takes_care:
        kept += (
            " If I see that you have written about something serious, I don't keep the words, and "
            "within a day I keep no sign of it."
        )
    return kept


def _how_long(bot: Bot) -> str:
    until = f"you delete your message or type `{COMMAND} forget`"
    if not (days := bot.settings.retention_days):
        return f"Until {until}."
    period = "1 day" if days == 1 else f"{days:g} days"
    return f"{period}. An answer that has been corrected or confirmed stays until {until}."


def _who(bot: Bot) -> str:
    lines = ["You, and a channel only if you post there, share, or count yourself in for a round."]
    if personal := listed([escape(scene.title.lower()) for scene in bot.sensitive_scenes]):
        lines.append(
            f"If a colleague forwards your answers into a channel, I tell you, and keep your "
            f"{personal} out of my reply."
        )
    if bot.readers:
        where = ", and so may anyone in their review channel" if bot.settings.review_channel else ""
        lines.append(f"The readers may see your answers, without your name{where}.")
    else:
        lines.append("There are no readers here, so nobody is sent your answers to check.")
    lines.append(
        "Whoever runs me can open my store, and Slack keeps messages as your workspace says."
    )
    return " ".join(lines)


@on_button(_SEND_DATA)
def _send_data(bot: Bot, press: Press) -> Response:
    return Response(SendTheirData(press.user), whisper=IN_OUR_DM)


@draws(TheirData)
def _page(bot: Bot, notice: TheirData, message: Message) -> Json:
    count = f" ({notice.page} of {notice.pages})" if notice.pages > 1 else ""
    title = f"All that I hold about you{count}"
    body = [blocks.header(title), *blocks.sections(notice.text, blocks.plain_section)]
    return blocks.message(title, body)


@on_subcommand("forget")
def _ask_first(bot: Bot, typed: Typed) -> Response:
    text = (
        "This removes every answer that you sent or wrote, what I learned from them, and my "
        f"replies. It cannot be undone. Press the button, or type `{COMMAND} forget yes`."
    )
    button = blocks.button("Forget everything", _FORGET, typed.user, style="danger")
    return Response(reply=blocks.line(text, button))


@on_subcommand("forget yes")
def _forget_typed(bot: Bot, typed: Typed) -> Response:
    return Response(Forget(typed.user), reply={"text": _FORGETTING})


@on_button(_FORGET)
def _forget(bot: Bot, press: Press) -> Response:
    if press.value != press.user:
        raise Refusal("Sorry, you can only have your own answers forgotten.")
    return Response(Forget(press.user), blocks.notice(_FORGETTING))


@draws(Forgotten)
def _forgotten(bot: Bot, notice: Forgotten, message: Message) -> Json:
    return blocks.line(
        "Done. I hold nothing that you sent or wrote, nor anything learned from it. Only your "
        "votes on other people's answers stay. My replies are being deleted, and I'll tell you if "
        "Slack refuses any. Your own messages are yours to delete."
    )
