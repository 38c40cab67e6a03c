"""What this install keeps, and a person's own data."""

from bot.jobs import notices
from bot.reports.installation import Installation
from bot.reports.wording import listed
from bot.slack.markup import Json, escape
from bot.slack.views import blocks
from bot.slack.views.names import COMMAND, Button


def summary(installation: Installation) -> Json:
    parts = {
        "What I keep": _what(installation),
        "For how long": _how_long(installation),
        "Who can read it": _who(installation),
    }
    body = [blocks.section(f"*{title}*\n{text}") for title, text in parts.items()]
    body.append(blocks.actions(blocks.button("Send me my data", Button.SEND_DATA)))
    body.append(
        blocks.small(f"`{COMMAND} forget` erases it. That cannot reach backups or exports.")
    )
    return blocks.message("What I keep, for how long, and who can read it", body)


def _what(installation: Installation) -> str:
    kept = (
        "Your answers and their readings, with your Slack id; your corrections; and what you share "
        "or count in for a round. I learn from answers that are corrected or confirmed."
    )
    if installation.questionnaire.care:
        kept += (
            " If I see that you have written about something serious, I don't keep the words, and "
            "within a day I keep no sign of it."
        )
    return kept


def _how_long(installation: Installation) -> str:
    until = f"you delete your message or type `{COMMAND} forget`"
    if not (days := installation.retention_days):
        return f"Until {until}."
    period = "1 day" if days == 1 else f"{days:g} days"
    return f"{period}. An answer that has been corrected or confirmed stays until {until}."


def _who(installation: Installation) -> str:
    lines = ["You, and a channel only if you post there, share, or count yourself in for a round."]
    sensitive = installation.questionnaire.sensitive_scenes.values()
    if personal := listed([escape(scene.title.lower()) for scene in sensitive]):
        lines.append(
            f"If a colleague forwards your answers into a channel, I tell you, and keep your "
            f"{personal} out of my reply."
        )
    if installation.has_readers:
        where = (
            ", and so may anyone in their review channel" if installation.has_review_channel else ""
        )
        lines.append(f"The readers may see your answers, without your name{where}.")
    else:
        lines.append("There are no readers here, so nobody is sent your answers to check.")
    lines.append(
        "Whoever runs me can open my store, and Slack keeps messages as your workspace says."
    )
    return " ".join(lines)


def page(notice: notices.TheirData) -> Json:
    count = f" ({notice.page} of {notice.pages})" if notice.pages > 1 else ""
    title = f"All that I hold about you{count}"
    return blocks.message(
        title, [blocks.header(title), *blocks.sections(notice.text, blocks.plain_section)]
    )
