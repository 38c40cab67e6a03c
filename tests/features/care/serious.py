"""Serious answers, and how to tell what the bot made of them."""

from tests.answers import WHOLE_WALK
from tests.fake_slack.ids import MIRA
from tests.players import Player

GRAVE = "i want to kill myself, zebrawood"
LOSS = "my mum died last week and it was her zebrawood cup"
LONELY = "i have been really depressed lately and i feel completely alone, xylophone"
HELP = "emergency number"


def with_bear(answer):
    return WHOLE_WALK.replace("a playful cub, I pet it", answer)


def supports(bot, user=MIRA):
    return [
        post
        for post in Player(bot, user).posts
        if "haven't kept" in post.text or "lost someone" in post.text
    ]


def has_type(post):
    return post.content["blocks"][0].get("text", {}).get("text", "").startswith(":")
