"""With both built-in games on offer: how often a text goes to the right one, or is asked about."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import DATA, labelled
from benchmarks.splitting import submissions
from bot.app import Purpose, open_game
from bot.core.game import Bot
from bot.core.which_game import game_answered
from bot.settings import load_settings

WHOLE = {
    "bear": ("sealed", "dev-real", "more", "page", "awkward", "varied"),
    "cube": ("sealed-cube", "cube"),
}
LONE = {
    "bear": ("dev-real-more", "sealed-plain", "plain", "untidy", "passages"),
    "cube": ("sealed-cube",),
}


def verdict(bot: Bot, game: str, text: str) -> str:
    match = game_answered(bot, text)
    if not match.split.answers:
        return "no answer found"
    if match.is_in_doubt:
        return "asked"
    return "right" if match.game.name == game else "wrong"


def report(bot: Bot, game: str, name: str, texts: list[str]) -> None:
    verdicts = Counter(verdict(bot, game, text) for text in texts)
    print(f"{name}, of {len(texts)}:", ", ".join(f"{n} {x}" for x, n in verdicts.most_common()))


def main() -> None:
    with TemporaryDirectory() as folder:
        settings = load_settings(db=Path(folder, "store.db"), questionnaire="", games="")
        with open_game(settings, Purpose.WRITE) as bot:
            for game, names in WHOLE.items():
                for name in names:
                    texts = [case["text"] for case in submissions(name) if case["expect"]]
                    report(bot, game, f"{name}-submissions", texts)
            for game, names in LONE.items():
                for name in names:
                    report(bot, game, name, [sample.text for sample in labelled(name)])
            lines = (DATA / "off-topic.txt").read_text("utf-8").splitlines()
            splits = [game_answered(bot, line).split for line in lines]
    print(
        f"Of {len(splits)} off-topic lines: {sum(bool(s.answers) for s in splits)} read in a DM, "
        f"{sum(s.certain for s in splits)} in a channel"
    )


if __name__ == "__main__":
    main()
