"""Whatever several people do, a channel shows only what a writer put or allowed there.

Every answer has a word of its own. What a person allows is taken from the preview, offer or private
copy that they pressed, so the test knows nothing of how the bot decides.
"""

import random
import re
from dataclasses import dataclass, field
from itertools import count

import pytest

from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTTO, PAT
from tests.fake_slack.workspace import buttons_of, forward_of, text_of
from tests.players import SCENES, WALK

PEOPLE, HOST = (MIRA, OTTO, PAT), "U0HOST"
SENSITIVE = [id for id, scene in SCENES.items() if scene.sensitive]
GIVEAWAYS = {
    "room": ("<Room>", "open door", "cottage garden"),
    "water": ("<Water>", "stream", "stepping stones"),
    "cup": ("<Cup>", "mug", "kerchief"),
}
"""What shows a sensitive reading: its heading, or its part of a picture's alt text."""
BUSY_SCENES = ("room", "bear", "bear", "cup")
"""Changes keep to a few scenes, so that they often meet what has been shown."""
CORRECTIONS = ("sunny", "runner", "ladder", "teapot", "ocean", "white_check_mark")


def marks_in(text):
    return set(re.findall(r"zq\d+x", text))


def sensitive_in(content):
    alt_texts = [block["alt_text"] for block in content["blocks"] if block["type"] == "image"]
    # A scene's title is a heading unless it is an option of a menu.
    told = [{**block, "accessory": {}} for block in content["blocks"]]
    headings = re.findall(r"(?m)^\*?(Room|Water|Cup)\*?$", text_of({"blocks": told}))
    shown = " ".join([*alt_texts, *(f"<{heading}>" for heading in headings)])
    return {scene for scene, signs in GIVEAWAYS.items() if any(sign in shown for sign in signs)}


@dataclass
class Sent:
    """One message of answers, as it stands."""

    event: dict
    writer: str
    answers: dict

    @property
    def is_forward(self):
        return self.writer != self.event["user"]

    @property
    def is_public(self):
        return self.event["channel"] == BEARS

    @property
    def text(self):
        return "\n".join(f"{scene}: {text}" for scene, text in self.answers.items())

    @property
    def put_in_the_channel(self):
        scenes = [x for x in self.answers if not (self.is_forward and x in SENSITIVE)]
        return marks_in(" ".join(self.answers[x] for x in scenes)) if self.is_public else set()


@dataclass
class Grant:
    user: str
    marks: set
    scenes: set = field(default_factory=set)


class Office:
    def __init__(self, bot, seed):
        self.bot, self.slack, self.chance = bot, bot.slack, random.Random(seed)
        self.numbers, self.sent, self.grants, self.gone = count(), [], {}, set()
        self.calls_checked, self.seen, self.done = 0, set(), []

    def words(self, scene):
        return f"{WALK[scene]} zq{next(self.numbers)}x"

    def pick(self, options):
        options = list(options)
        return self.chance.choice(options) if options else None

    def offering(self, user, label):
        return self.pick(post for post in self.slack.posts(user) if label in buttons_of(post))

    def their_result(self, user):
        threads = {sent.event["ts"] for sent in self.sent if sent.event["user"] == user}
        public = [post for post in self.slack.posts(BEARS) if post.thread_ts in threads]
        results = [*public, *self.slack.posts(user)]
        return self.pick(post for post in results if "Move or drop" in buttons_of(post))

    def send(self, user):
        self.send_as(user, self.pick([user, *PEOPLE]), self.pick([None, BEARS]))

    def send_as(self, user, writer, channel):
        answers = {scene: self.words(scene) for scene in SCENES}
        sent = Sent({}, writer, answers)
        if sent.writer != user:
            sent.event = self.slack.forward(user, sent.text, channel, author=sent.writer)
        else:
            sent.event = self.slack.say(user, f"<@{BOT_USER}> {sent.text}", channel)
        self.sent.append(sent)

    def edit(self, user):
        if not (sent := self.pick(x for x in self.sent if x.event["user"] == user)):
            return
        scene = self.pick(BUSY_SCENES)
        old, how = sent.answers.get(scene, ""), self.pick(["replace", "lengthen"])
        sent.answers[scene] = (
            f"{old} zq{next(self.numbers)}x" if old and how == "lengthen" else self.words(scene)
        )
        self.gone |= marks_in(old) - marks_in(sent.answers[scene])
        if sent.is_forward:
            self.slack.edit(sent.event, "", attachments=[forward_of(sent.text, sent.writer)])
        else:
            self.slack.edit(sent.event, f"<@{BOT_USER}> {sent.text}")

    def delete(self, user):
        if sent := self.pick(x for x in self.sent if x.event["user"] == user):
            self.slack.delete(sent.event)
            self.erased(sent)

    def erased(self, sent):
        self.sent.remove(sent)
        self.gone |= marks_in(sent.text)

    def reply_in_private(self, user):
        if post := self.pick(self.slack.posts(user)):
            scene = self.pick(BUSY_SCENES)
            self.slack.say(user, f"{scene}: {self.words(scene)}", thread_ts=post.ts)

    def move(self, user):
        if result := self.their_result(user):
            form = self.slack.press(user, result, "Move or drop").modal()
            fields = [block for block in form["blocks"] if block["type"] == "input"]
            busy = tuple(WALK[scene] for scene in BUSY_SCENES)
            if field := self.pick(x for x in fields if x["label"]["text"].startswith(busy)):
                scene = SCENES[self.pick([*BUSY_SCENES, "key"])]
                self.slack.submit(user, form, {field["block_id"]: scene.title})

    def correct(self, user):
        if post := self.pick([*self.slack.posts(user), *self.slack.posts(BEARS)]):
            self.slack.react(user, post, self.pick(CORRECTIONS))

    def open_in_private(self, user):
        if post := self.offering(BEARS, "Open in private"):
            self.slack.press(user, post, "Open in private")

    def share(self, user):
        if not (result := self.offering(user, "Share")):
            return
        form = self.slack.press(user, result, "Share").modal()
        if "submit" not in form:
            return  # Moves have left it with no reading to share.
        ticked = [scene.title for scene in SCENES.values() if self.chance.random() < 0.7]
        choices = {
            "Channel": BEARS,
            "Scenes": ticked,
            "My own words": self.pick([[], ["Quote"], ["Quote"]]),
        }
        form = self.slack.tick(user, form, choices)
        preview = {"blocks": [block for block in form["blocks"] if block["type"] != "input"]}
        assert sensitive_in(preview) <= {title.lower() for title in ticked}
        before = self.slack.posts(BEARS)
        self.slack.submit(user, form, {"Channel": BEARS})
        self.bot.settle()
        for copy in self.slack.posts(BEARS)[len(before) :]:
            scenes = {title.lower() for title in ticked}
            self.grants[copy.ts] = Grant(user, marks_in(text_of(preview)), scenes)

    def take_down(self, user):
        copies = [x for x in self.slack.posts(BEARS) if f"<@{user}> shared" in x.text]
        if copy := self.pick(copies):
            self.slack.press(user, copy, "Take down")
            del self.grants[copy.ts]

    def show_all(self, user):
        if told := self.offering(user, "Show all"):
            self.grants[told.ts] = Grant(user, marks_in(told.text))
            self.slack.press(user, told, "Show all")
        elif told := self.offering(user, "Hide my personal scenes"):
            self.slack.press(user, told, "Hide my personal scenes")
            del self.grants[told.ts]

    def join(self, user):
        if not self.offering(BEARS, "Play"):
            self.slack.command(HOST, "round")
            self.bot.settle()
        self.slack.press(user, self.offering(BEARS, "Play"), "Play")
        self.bot.settle()
        if self.offering(user, "Stop"):
            self.slack.say(user, "stop")
        elif offer := self.offering(user, "Count me in"):
            self.grants[f"round {user}"] = Grant(user, marks_in(offer.text))
            self.slack.press(user, offer, "Count me in")
        self.bot.settle()
        if invitation := self.offering(BEARS, "Reveal"):
            self.slack.press(HOST, invitation, "Reveal")

    def withdraw(self, user):
        if offer := self.offering(user, "Withdraw"):
            self.slack.press(user, offer, "Withdraw")
            del self.grants[f"round {user}"]

    def forget(self, user):
        self.slack.command(user, "forget yes")
        self.grants = {key: grant for key, grant in self.grants.items() if grant.user != user}
        for sent in [x for x in self.sent if user in (x.writer, x.event["user"])]:
            self.erased(sent)

    @property
    def allowed(self):
        put = [sent.put_in_the_channel for sent in self.sent]
        return set().union(*put, *(grant.marks for grant in self.grants.values())) - self.gone

    def step(self):
        odds = {self.send: 1.5, self.edit: 6, self.reply_in_private: 4, self.move: 4, self.share: 3}
        odds |= {self.join: 3, self.correct: 2, self.show_all: 2, self.open_in_private: 1}
        odds |= {self.take_down: 1, self.withdraw: 1, self.delete: 0.5, self.forget: 0.3}
        (action,) = self.chance.choices(list(odds), list(odds.values()))
        self.do(action, self.pick(PEOPLE))

    def warm_up(self):
        """So that every run has a forward, a result in the channel, shares and a revealed round."""
        self.do(self.send_as, MIRA, OTTO, BEARS)
        self.do(self.move, MIRA)
        for user, channel in ((MIRA, None), (OTTO, None), (PAT, BEARS)):
            self.do(self.send_as, user, user, channel)
            self.do(self.share, user)
            self.do(self.join, user)

    def do(self, action, user, *more):
        self.done.append(f"{user} {action.__name__}")
        allowed_before = self.allowed
        action(user, *more)
        self.bot.settle()

        # Nothing shows even for a moment, and what was taken back has gone.
        calls, self.calls_checked = (
            self.slack.wire.calls[self.calls_checked :],
            len(self.slack.wire.calls),
        )
        to_the_channel = [call for call in calls if call.arguments.get("channel") == BEARS]
        assert marks_in(str(to_the_channel)) <= allowed_before | self.allowed, self.done
        for post in self.slack.posts(BEARS):
            assert marks_in(str(post.content)) <= self.allowed, self.done
            assert sensitive_in(post.content) <= self.sensitive_allowed_in(post), self.done
            self.seen |= marks_in(post.text)

    def sensitive_allowed_in(self, post):
        if post.ts in self.grants:
            return self.grants[post.ts].scenes
        sent = next((x for x in self.sent if x.event["ts"] == post.thread_ts), None)
        if sent is None:
            return set()
        # A reply quotes what it reads, and those words must be allowed as a sensitive scene's.
        granted = set().union(*(grant.marks for grant in self.grants.values()))
        words = granted if sent.is_forward else sent.put_in_the_channel
        quotes = dict(re.findall(r"(Room|Water|Cup)\n“([^”]*)”", post.text))
        return {title.lower() for title, quote in quotes.items() if marks_in(quote) <= words}


@pytest.mark.parametrize(
    ("seed", "steps", "pictures"), [(0, 10, True), *((n, 60, False) for n in (1, 2, 3))]
)
def test_no_channel_shows_what_its_writer_did_not_put_or_allow_there(
    unstarted_bot, slack, seed, steps, pictures
):
    if pictures:
        slack.api.scopes.add("files:write")
    office = Office(unstarted_bot.start(), seed)
    office.warm_up()
    for _ in range(steps):
        office.step()

    assert len(office.seen) > 5, "The channel showed too little for this to prove anything."
