"""Someone who plays in their DM with the bot, and waits for it after each thing that they do."""

from classifier.games.loading import load_questionnaire
from tests.answers import WHOLE_WALK
from tests.fake_slack.workspace import buttons_of

SCENES = load_questionnaire().scenes
WALK = dict(zip(SCENES, (line.partition(": ")[2] for line in WHOLE_WALK.splitlines()), strict=True))
VAGUE = "something or other, hard to put into words"
"""Under any scene's label, it leaves the bot with questions."""
VAGUE_WALK = {scene: f"some sort of {scene}, I guess" for scene in SCENES}
"""So do these, which a walk takes as answers."""


class Player:
    def __init__(self, bot, user):
        self.bot, self.slack, self.user = bot, bot.slack, user

    @property
    def posts(self):
        self.bot.settle()
        return self.slack.posts(self.user)

    @property
    def last(self):
        return self.posts[-1]

    @property
    def result(self):
        (result,) = self.offering("Why?")
        return result

    @property
    def scene(self):
        """The one that is waiting for an answer."""
        told = [id for post in self.posts for id, x in SCENES.items() if x.telling in post.text]
        return told[-1]

    def offering(self, label):
        return [post for post in self.posts if label in buttons_of(post)]

    def say(self, text, **more):
        sent = self.slack.say(self.user, text, **more)
        self.bot.settle()
        return sent

    def press(self, label):
        self.slack.press(self.user, self.offering(label)[-1], label)
        self.bot.settle()
        return self.slack

    def tap(self, start):
        """Press the newest button whose label starts so, such as with a category's emoji."""
        labels = [x for post in self.posts for x in buttons_of(post) if x.startswith(start)]
        self.press(labels[-1])

    def start(self, game=""):
        self.slack.command(self.user, f"walk {game}")
        self.bot.settle()
        return self

    def answer_all(self, **answers):
        for text in (WALK | answers).values():
            self.say(text)
        return self
