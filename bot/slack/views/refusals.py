"""Why a button, form or command did nothing."""

from bot.reports.refusals import Why
from bot.reports.rounds import FEWEST_PLAYERS
from bot.slack.views.personal import SET_ASIDE

CANNOT_SAVE = "I can't save anything just now. Please try again in a minute."

WORDS = {
    Why.GONE: "That result no longer exists.",
    Why.NOT_YOURS: "Sorry, only the person whose result this is can do that.",
    Why.READERS_ONLY: (
        "Sorry, that is for the readers. You can correct your own result with its buttons."
    ),
    Why.NO_READERS: "Sorry, that is for the readers, and whoever runs me has not named any.",
    Why.SET_ASIDE: SET_ASIDE,
    Why.NO_OWNER: "That came by email or from a workflow, so there is nobody to send a note to.",
    Why.NOTHING_TO_SHARE: "There is no reading here to share.",
    Why.NOT_YOUR_WORDS: "Someone else wrote these answers, so only they can share them.",
    Why.CHANGED: "These answers have just changed. Look at them again, and then choose.",
    Why.NOT_FOR_YOU: "Sorry, those scenes are only for their writer, their sender and the readers.",
    Why.STALE_QUESTION: "That question was about an answer that has since changed or gone.",
    Why.ONLY_YOUR_OWN: "Sorry, you can only have your own answers forgotten.",
    Why.HOST_ONLY: "Sorry, only the round's host can do that.",
    Why.ROUND_CLOSED: "That round is over.",
    Why.TOO_FEW_PLAYERS: (
        f"A portrait takes at least {FEWEST_PLAYERS} people who have pressed Count me in."
    ),
    Why.OWN_RIDDLE: "That one is yours, so it scores you nothing. Keep a straight face.",
    Why.GUESSING_OVER: "The guessing is over.",
}
