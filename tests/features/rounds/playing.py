"""The steps of a round."""

from tests.answers import WHOLE_WALK
from tests.fake_slack.ids import BEARS
from tests.players import Player

HOST = "U0HOST"
BEAR = {
    "pet": "a playful cub, I pet it",
    "run": "it growls and charges, I run away",
    "fight": "it growls and charges, I fight it",
}
KEY = {
    "chest": "old and rusty, it opens a treasure chest",
    "castle": "ornate gold with jewels, it opens a magic castle",
}
WALL = {"over": "a towering wall, I climb over it", "back": "a towering wall, I turn back"}


def play(bot, invitation, user, bear="pet", key="chest", wall="over", then="Count me in"):
    bot.slack.press(user, invitation, "Play")
    answers = {
        "bear": f"{BEAR.get(bear, bear)} ({user[2:].lower()})",
        "key": KEY[key],
        "wall": WALL[wall],
    }
    player = Player(bot, user).answer_all(**answers)
    if then:
        player.press(then)
    return player


def join_with_a_result(bot, invitation, user):
    player = Player(bot, user)
    player.say(WHOLE_WALK)
    bot.slack.press(user, invitation, "Play")
    player.press("Count me in")
    return player


def channel_text(bot):
    bot.settle()
    return "\n".join(str(post.content) for post in bot.slack.posts(BEARS))


def reveal(bot, invitation):
    bot.slack.press(HOST, invitation, "Reveal")
    bot.settle()
    _, portrait, *riddles = bot.slack.posts(BEARS)
    return portrait, riddles
