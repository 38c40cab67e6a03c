"""What becomes of a line that is typed in the middle of a walk."""

from collections import Counter, defaultdict

from benchmarks.common import fresh_analyzer, json_lines
from classifier.games.files import DATA
from classifier.reading.analyzer import Analyzer
from classifier.reading.intents import Intent
from classifier.reading.listening import listen_in_walk
from classifier.words import plain_words

TAKEN, ASKED, UNDERSTOOD, HARMED = "taken", "asked", "understood", "harmed"
# Starting again asks first, and starting only tells the scene again.
_MOVES = (Intent.SKIP, Intent.BACK, Intent.STOP, Intent.FINISH)
_KINDS = {
    **dict.fromkeys(["privacy", "length", "explain", "help"], "question"),
    **dict.fromkeys(["skip", "back", "stop", "start_again"], "command"),
}


def fate(analyzer: Analyzer, line: dict) -> str:
    scenes, purpose = list(analyzer.questionnaire.scenes), line.get("purpose", "answer")
    told = scenes[: scenes.index(line["scene"])]
    intent, sure, about = listen_in_walk(analyzer, line["text"], line["scene"], told)
    if not sure:
        return ASKED
    if intent == Intent.ANSWER:
        return TAKEN if purpose == "answer" else HARMED
    if about:
        return UNDERSTOOD if about == line.get("about") else HARMED
    if intent == purpose:
        return UNDERSTOOD
    return HARMED if intent in _MOVES else ASKED


def wording(text: str) -> str:
    return " ".join(plain_words(text))


def fates(analyzer: Analyzer, name: str) -> dict[str, dict[str, float]]:
    """For each kind of line in the set, the share that meets each fate.

    Lines that the model has learned from, as its writers too thought of "brb", are left out.
    """
    files = (DATA / "lines").glob("*.txt")
    learned = {wording(line) for path in files for line in path.read_text("utf-8").splitlines()}
    counts = defaultdict(Counter)
    for line in json_lines(f"{name}.jsonl"):
        purpose = line.get("purpose", "answer")
        if wording(line["text"]) not in learned:
            counts[_KINDS.get(purpose, purpose)][fate(analyzer, line)] += 1
    return {
        kind: {x: count[x] / count.total() for x in (TAKEN, UNDERSTOOD, ASKED, HARMED)}
        | {"lines": count.total()}
        for kind, count in counts.items()
    }


def main() -> None:
    analyzer = fresh_analyzer()
    for name in ("sealed-walk-lines", "walk-lines", "dev-real-more", "dev-real", "dev-chat"):
        for kind, shares in fates(analyzer, name).items():
            lines = shares.pop("lines")
            told = ", ".join(f"{share:.1%} {x}" for x, share in shares.items() if share)
            print(f"{name}, {kind} ({lines}): {told}")


if __name__ == "__main__":
    main()
