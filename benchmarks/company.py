"""A whole company plays a round at a human pace, under Slack's rate limits.

    python -m benchmarks.company [PLAYERS SECONDS]

The players start within so many seconds. It runs in real time, against the real `bear-test serve`.
"""

import random
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.common import percentile, walks
from tests.answers import DARK_FOREST
from tests.fake_slack.ids import BEARS, dm
from tests.fake_slack.tiers import Tiers
from tests.fake_slack.workspace import Workspace, buttons_of
from tests.players import SCENES
from tests.running import Served
from tests.waiting import wait_for

SIZES = ((30, 60), (200, 600))
HOST = "U0HOST"
TYPING, PRESSING, READING = (10, 30), (2, 5), (10, 30)
"""The least and most seconds that each takes."""
SHARE_WHO_CORRECT = 0.2
WITHDRAWALS = 3
IDLE_SECONDS = 20
PATIENCE = 300
BACKLOG = 200


class Company:
    def __init__(self, slack: Workspace) -> None:
        self.slack, self.waits = slack, defaultdict(list)
        self.costs = defaultdict(list)
        self._changed = defaultdict(threading.Event)
        self._posts = defaultdict(list)
        api, post, update = slack.api, slack.api.chat_postMessage, slack.api.chat_update

        def noted(result: dict) -> dict:
            shown, posts = (
                api.posts[result["channel"], result["ts"]],
                self._posts[result["channel"]],
            )
            if not any(shown is known for known in posts):
                posts.append(shown)
            self._changed[shown.channel].set()
            return result

        api.chat_postMessage = lambda *given, **named: noted(post(*given, **named))
        api.chat_update = lambda *given, **named: noted(update(*given, **named))

    def until(self, channel: str, condition):
        """Returns its first true value. It is given the messages that stand in the channel."""
        deadline, standing = time.monotonic() + PATIENCE, self.slack.api.posts
        while time.monotonic() < deadline:
            self._changed[channel].clear()
            if value := condition([x for x in self._posts[channel] if (channel, x.ts) in standing]):
                return value
            # A deletion sets no event.
            self._changed[channel].wait(0.25)
        raise TimeoutError(f"Nothing came in {channel}.")

    def timed(self, name: str, channel: str, action, condition):
        began = time.monotonic()
        action()
        value = self.until(channel, condition)
        self.waits[name].append(time.monotonic() - began)
        return value

    def offering(self, channel: str, label: str):
        return self.until(channel, lambda posts: [x for x in posts if label in buttons_of(x)])[-1]

    def press(self, user: str, post, label: str) -> None:
        before = post.content
        act = lambda: self.slack.press(user, post, label)  # noqa: E731
        self.timed("tap", post.channel, act, lambda _: post.content != before)

    def next_post(self, user: str, action):
        before = len(self._posts[dm(user)])
        is_new = lambda posts: len(self._posts[dm(user)]) > before and posts[-1]  # noqa: E731
        return self.timed("next scene", dm(user), action, is_new)

    def play(self, user: str, answers: list[str], start: float) -> None:
        chance, slack = random.Random(user), self.slack
        time.sleep(start)
        if chance.random() < 0.5:
            slack.event(type="app_home_opened", user=user, channel=dm(user), tab="home")
        invitation = self.offering(BEARS, "Play")
        post = self.next_post(user, lambda: slack.press(user, invitation, "Play"))
        for text in answers:
            self.tap_through(user, post, chance)
            time.sleep(chance.uniform(*TYPING))
            post = self.next_post(user, lambda text=text: slack.say(user, text))
            for label in ("Just the story", "That was my answer"):
                if label in buttons_of(post):
                    time.sleep(chance.uniform(*PRESSING))
                    self.press(user, post, label)
        result = self.offering(dm(user), "Why?")
        self.timed("postcard", dm(user), lambda: None, lambda _: result.files)
        self.tap_through(user, result, chance)
        time.sleep(chance.uniform(*READING))
        self.press(user, self.offering(dm(user), "Count me in"), "Count me in")
        self.count_calls(user)
        if chance.random() < SHARE_WHO_CORRECT:
            slack.react(user, result, "sunny")

    def count_calls(self, user: str) -> None:
        def sent(method: str) -> list:
            return [
                x for x in self.slack.calls(method) if x.arguments["channel"] in (user, dm(user))
            ]

        posts = sent("chat.postMessage")
        gentle = [post for post in posts if "Just the story" in buttons_of(post.arguments)]
        self.costs["posts"].append(len(posts))
        self.costs["posts but for gentle questions"].append(len(posts) - len(gentle))
        self.costs["calls to chat.update"].append(len(sent("chat.update")))

    def tap_through(self, user: str, post, chance: random.Random) -> None:
        while "Can't say" in (buttons := buttons_of(post)):
            time.sleep(chance.uniform(*PRESSING))
            self.press(user, post, chance.choice(buttons[: buttons.index("Can't say")]))

    def reveal(self, users: list[str]) -> None:
        """Those who are quoted withdraw, as that rewrites most, while everyone guesses."""
        slack, invitation = self.slack, self.offering(BEARS, "Reveal")
        self.timed(
            "team picture",
            BEARS,
            lambda: slack.press(HOST, invitation, "Reveal"),
            lambda posts: any(post.files for post in posts),
        )
        riddles = self.until(BEARS, lambda posts: len(posts) >= 8 and posts[2:])
        for name in buttons_of(riddles[0])[:WITHDRAWALS]:
            user, offer = f"U0{name.upper()}", self.offering(dm(f"U0{name.upper()}"), "Withdraw")
            self.timed(
                "withdrawal",
                BEARS,
                lambda user=user, offer=offer: slack.press(user, offer, "Withdraw"),
                lambda posts, name=name: not any(name.lower() in x.text.lower() for x in posts),
            )
            riddle = self.until(BEARS, lambda posts: posts[2:])[0]
            for guesser in users[::WITHDRAWALS]:
                slack.press(guesser, riddle, buttons_of(riddle)[0])
                time.sleep(0.1)


def cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:4])


def at_rest(bot: Served) -> tuple[float, int]:
    """The share of a core that it uses over the next while, and the lines that it logs."""
    process = psutil.Process(bot.process.pid)
    before, lines = cpu_seconds(process), bot.log.count("\n")
    time.sleep(IDLE_SECONDS)
    return (cpu_seconds(process) - before) / IDLE_SECONDS, bot.log.count("\n") - lines


def run(players: int, seconds: float) -> None:
    slack, answers = Workspace(), walks("dev-real") + walks("dev-stories") + walks("dev-chat")
    slack.api.tiers = Tiers()
    company, chance = Company(slack), random.Random(0)
    users = [f"U0PLAYER{number:03}" for number in range(players)]
    with TemporaryDirectory() as folder:
        bot = Served(slack, Path(folder, "store.db")).start()
        try:
            slack.command(HOST, "round")
            with ThreadPoolExecutor(players) as pool:
                texts = [[walk[x] for x in SCENES] for walk in chance.choices(answers, k=players)]
                starts = [chance.uniform(0, seconds) for _ in users]
                list(pool.map(company.play, users, texts, starts))
            company.reveal(users)
            bot.settle()
            busy = cpu_seconds(psutil.Process(bot.process.pid))
            idle, lines = at_rest(bot)
            log = bot.log.splitlines()
        finally:
            bot.kill()
            slack.wire.close()
    report(company, f"{players} players who start within {seconds:.0f} s")
    troubles = [line for line in log if "WARNING" in line or "ERROR" in line]
    print(f"  CPU: {busy / players:.1f} s a player, pictures included, and {idle:.1%} when idle")
    print(f"  Log: {len(troubles)} warnings, and {lines} lines when idle")
    for line in troubles[:5]:
        print(f"    {line}")


def report(company: Company, title: str) -> None:
    print(title)
    for name, waits in company.waits.items():
        figures = f"median {percentile(waits, 0.5):.2f} s, p95 {percentile(waits, 0.95):.2f} s"
        print(f"  {name} ({len(waits)}): {figures}, longest {max(waits):.2f} s")
    for name, costs in company.costs.items():
        print(f"  A walk's {name}: median {percentile(costs, 0.5)}, at most {max(costs)}")
    print(f"  Calls that met a limit: {dict(Counter(company.slack.api.tiers.refused)) or 'none'}")


def backlog() -> None:
    """Everyone corrects at once, so that most of the rewrites must wait for the next minute."""
    slack, users = Workspace(), [f"U0PLAYER{number:03}" for number in range(BACKLOG)]
    with TemporaryDirectory() as folder:
        bot = Served(slack, Path(folder, "store.db")).start()
        try:
            for user in users:
                slack.say(user, DARK_FOREST)
            bot.settle()
            slack.api.tiers = tiers = Tiers()
            for user in users:
                slack.react(user, slack.posts(user)[0], "sunny")
            wait_for(lambda: tiers.refused)
            # The corrections themselves are still being taken in.
            time.sleep(IDLE_SECONDS / 2)
            share, lines = at_rest(bot)
            waiting = BACKLOG - sum(post.updates for post in slack.posts())
            warnings = bot.log.count("WARNING")
        finally:
            bot.kill()
            slack.wire.close()
    print(f"{waiting} rewrites wait for Slack's limit")
    print(f"  {share:.1%} CPU and {lines} log lines meanwhile, and {warnings} warnings in all")


def main() -> None:
    backlog()
    for players, seconds in [map(int, sys.argv[1:])] if sys.argv[1:] else SIZES:
        run(players, seconds)


if __name__ == "__main__":
    main()
