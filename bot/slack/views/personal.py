"""Short notices to one person."""

from collections.abc import Sequence

from bot.jobs import notices
from bot.reports import care_wording, wording
from bot.reports.results import Result
from bot.slack.markup import Json, escape
from bot.slack.views import blocks, walk
from bot.slack.views.names import Button

SET_ASIDE = (
    "A reader has looked at that answer already, and set it aside, so it takes no corrections."
)

_FIXED: dict[notices.Notice, str] = {
    notices.NothingAnswered(): wording.NOTHING_ANSWERED,
    notices.SetAside(): SET_ASIDE,
    notices.FormDidNotOpen(): "Sorry, Slack would not open that form. Please try again.",
    notices.NoCard(all_sent=True): "Everything that is waiting is on the open cards above.",
    notices.NoCard(all_sent=False): "Nothing is waiting for a reader.",
    notices.Forgotten(): (
        "Done. I hold nothing that you sent or wrote, nor anything learned from it. Only your "
        "votes on other people's answers stay. My replies are being deleted, and I'll tell you if "
        "Slack refuses any. Your own messages are yours to delete."
    ),
    notices.TakenDown(): (
        "I've erased those answers, and am deleting my reply. The forwarded message itself is for "
        "its sender, or a workspace admin, to delete."
    ),
    notices.NoLongerHeld(): care_wording.NO_LONGER_HELD,
    notices.Apology(): (
        "Something went wrong on my side, and I could not finish what you just sent. "
        "Nothing is lost: whoever runs me can retry it with `bear-test failed --retry`."
    ),
}


def simple(notice: notices.Notice) -> Json:
    """One that needs nothing from the store."""
    match notice:
        case notices.FixedText():
            return blocks.line(notice.text)
        case notices.TooMany():
            return blocks.line(
                f"That is over the limit of {notice.limit} submissions a minute, so I am skipping "
                "the rest. Wait a minute, then send again any that got no reply."
            )
        case notices.CarriedOn():
            return blocks.line(care_wording.CARRIED_ON, walk.start_button())
        case notices.Undelivered():
            return blocks.line(_undelivered(notice))
    return blocks.line(_FIXED[notice])


def _undelivered(notice: notices.Undelivered) -> str:
    where = f"in <#{notice.channel}>" if notice.channel else "here"
    why = notice.code or "an error on my side"
    if notice.what == notices.Reply.tag():
        return f"I could not post your result {where} ({why}). You will find it on my Home tab."
    return f"I could not post {where} ({why}). Invite me there, then try again."


def not_removed(notice: notices.NotRemoved, link: str) -> Json:
    where = "our direct messages" if notice.channel.startswith("D") else f"<#{notice.channel}>"
    why = notice.code or "it did not answer"
    return blocks.line(
        f"I'm sorry: Slack would not let me change or delete {_linked('my message', link)} in "
        f"{where} ({why}), so what you wanted out of it is still there. A workspace admin can "
        "delete it, or whoever runs me can try again with `bear-test failed --retry`."
    )


def offer_to_correct(submission_id: int, link: str) -> Json:
    return blocks.line(
        f"Did I misread {_linked('that result', link)}? Pick the scene, and put it right.",
        blocks.button("Correct", Button.CORRECT, submission_id, style="primary"),
    )


def reader_changed(changes: Sequence[tuple[Result, str]], link: str) -> Json:
    told = []
    for result, facet in changes:
        place = f"{result.scene.title}, {result.scene.facets[facet].title.lower()}"
        told.append(f"{place}: {result.category(facet)}")
    sentences = "a sentence" if len(told) == 1 else f"{len(told)} sentences"
    return blocks.line(
        f"A reader has looked at your answers and changed {sentences} ({escape('; '.join(told))}). "
        f"{_linked('See the new reading', link)}."
    )


def member_changed(changes: Sequence[tuple[Result, str, str]], id: int, link: str) -> Json:
    result_there = _linked("your result", link)
    if not changes:
        return blocks.line(
            f"Someone had changed a reading in {result_there}. It is back as it was."
        )
    told = [
        f"{result.scene.title}, {result.scene.facets[facet].title.lower()}: "
        f"{result.category(facet)}, not {before}"
        for result, facet, before in changes
    ]
    return blocks.line(
        f"Someone has corrected {result_there} ({escape('; '.join(told))}). "
        "You have the last word.",
        blocks.button("Put it back", Button.PUT_BACK, id),
    )


def note(text: str, link: str) -> Json:
    lead = f"A reader has written you a personal note on {_linked('your result', link)}."
    return blocks.message(lead, [blocks.section(lead), blocks.plain_section(text)])


def _linked(text: str, link: str) -> str:
    return f"<{link}|{text}>" if link else text
