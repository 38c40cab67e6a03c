"""What the tests of the readers' desk share."""

from tests.conftest import json_lines
from tests.fake_slack.ids import MIRA, REVIEW
from tests.waiting import wait_for

TWO_DOUBTS = "Forest: gloomy but sunny, tall little trees"
"""Both facets are read with doubt."""
NEW_WORD = "Forest: very tall trees, umbraceous"
"""Tall, and nothing is read of the light."""


def cards(slack, saying=""):
    return [post for post in slack.posts(REVIEW) if saying in post.text]


def open_cards(slack):
    return cards(slack, "To review")


def card_for(desk, text):
    desk.slack.say(MIRA, text)
    (card,) = wait_for(lambda: cards(desk.slack))
    desk.settle()
    return card


def object_to(bot, facet, comment=""):
    """Mira presses That's not me on her first result."""
    bot.settle()
    form = bot.slack.press(MIRA, bot.slack.posts(MIRA)[0], "That's not me").modal()
    response = bot.slack.submit(MIRA, form, {"Which": facet, "What": comment})
    bot.settle()
    return response


def tap(bot, user, post, emoji, standing=True):
    bot.slack.react(user, post, emoji, standing)
    bot.settle()


def press(bot, user, post, label):
    bot.slack.press(user, post, label)
    bot.settle()


def figures(cli):
    return json_lines(cli("stats", "--json").stdout)[0]
