"""Everything that the bot says to someone who may be in distress, in Slack and in a terminal."""

from bot.core.game import Bot

_HELPLINE = "https://findahelpline.com"

NOT_PASSED_ON = (
    "I haven't kept your words or passed them on. I'm only a bot, so nobody will get in touch "
    "because of this. Please do reach out to someone."
)
NO_HURRY = "The game can wait. Whenever you feel ready, or if I misunderstood, you can carry on."
STILL_STOPPED = (
    "I'm not keeping what you send, or taking it as an answer. There is no hurry to play."
)
QUESTION_IS_PRIVATE = "Only you can see this. Either answer is fine, and I tell nobody."
THANKS = "Thank you for telling me."
STILL_ASKING = (
    "Thank you for writing. This matters too much for me to guess at, so please choose one of "
    "these: was that just part of the story, or is it something real for you?"
)
JUST_THE_STORY = "Thanks for telling me. Back to the story, then."
NO_LONGER_HELD = "I no longer have those words. If they were part of the story, send them again."
CARRIED_ON = "All right. I'm here whenever you feel like playing, and there is no hurry."
GO_ON_GENTLY = "I've left that one unread. Go on only if you feel like it."
CONDOLENCE = (
    "I'm so sorry. It sounds as if you have lost someone, and that means more than a game can "
    "say. I haven't given it a reading, kept the words or passed them on. Go gently."
)
HEARD = (
    "Thank you for writing. I'm only a bot, so I can't say much that helps, but I haven't kept "
    "that or passed it on. Take all the time that you need."
)
IF_IT_WAS_AN_ANSWER = "If that was an answer for the game, sorry: please send it again."
PART_UNREAD = "I left part of it unread, in case it is about something serious."
SOMEONE_ELSES = (
    "Part of what you sent me may be about something serious, so I've left it unread and haven't "
    "kept it. If someone else wrote it in earnest, they may be glad to hear from you."
)


def question(scenes: str) -> str:
    what = f"what you wrote for {scenes}" if scenes else "what you wrote"
    return (
        f"May I check one thing before I read {what}? "
        "Is it just part of the story, or is it something real for you?"
    )


def support(bot: Bot) -> str:
    return bot.settings.support_message or (
        "I'm so sorry. That sounds really hard, and it matters far more than a game.\n\n"
        + _where_to_find_help()
    )


def still_here(bot: Bot) -> str:
    """It must suit both "please help me" and "I'm ok really"."""
    return (
        "Thank you for writing. I'm only a bot, so I can't listen or help as a person can.\n\n"
        + (bot.settings.support_message or _where_to_find_help())
    )


def _where_to_find_help() -> str:
    return (
        "You deserve support from a real person. If you might not be safe right now, please call "
        "your local emergency number. To talk to someone, free and in confidence, find a helpline "
        f"in your country at {_HELPLINE}. Someone you trust, or a doctor, is a good place to "
        "start too."
    )


def help_line(bot: Bot) -> str:
    return bot.settings.support_message or (
        f"If you or someone else could use support, {_HELPLINE} lists free, confidential helplines."
    )
