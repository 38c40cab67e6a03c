"""The sentences that Slack and the terminal both use."""

from collections.abc import Sequence

from bot.core.game import Bot, Game
from bot.core.results import Result
from classifier.errors import suggestion
from classifier.games.questionnaire import UNSTATED, Scene
from classifier.reading.readings import Basis
from classifier.splitting import TooLong
from storage.submissions import Care, Problem

CANT_SAY = "Can't say"
PICKED = "picked"
ONLY_ENGLISH = "I can only read English, sorry."
ANSWERS_IN_ENGLISH = "I can read your language, but I only speak English."
NOT_KEPT = "I don't keep words in a language that I can't read."
NO_TYPES = "This game gives no types, only a reading of each scene."
NOTHING_ANSWERED = (
    "That's the end of the walk. You answered no scenes, so there is nothing to read."
)

_WITHHELD = {
    Care.POSSIBLE: "I've left this one unread, in case it is about something serious.",
    Care.ASKED: "I've left this one unread for now, and have asked you about it.",
    Care.LOSS: "I'm sorry for your loss. I've left this one unread, as it means more than a game.",
    Care.GRAVE: "That sounds hard, and it matters more than a game. I've left this one unread.",
}
_PROBLEMS = {
    Problem.EMPTY: (
        "That message has no text that I can read. "
        "Type the answers, or forward a message with them."
    ),
    Problem.TOO_LONG: str(TooLong()),
    Problem.OTHER_LANGUAGE: f"I found no answers in that. {ONLY_ENGLISH}",
    Problem.WHICH_SCENE: "I can't tell which scene that describes.",
    Problem.AWAITING_LINK: (
        "Slack has not shown me what is behind that link. "
        "Forward the message to me, or paste its text."
    ),
    Problem.NONE: "There are no answers here any more.",
}


def problem(games: Sequence[Game], kind: Problem, remark: str) -> str:
    """`games` are those that the text was tried against."""
    if kind == Problem.OBSTACLE:
        return remark
    if kind == Problem.UNKNOWN_SCENE and remark:
        scenes = dict.fromkeys(scene for game in games for scene in game.questionnaire.scenes)
        return f"There is no scene called '{remark}'. {suggestion(remark, scenes)}"
    titles = listed([game.questionnaire.title for game in games], "or")
    questionnaire = games[0].questionnaire
    example = f" For example:\n{questionnaire.example}" if questionnaire.example else ""
    return _PROBLEMS.get(kind, f"I found no answers to {titles} in that.{example}")


def how_long(bot: Bot) -> str:
    lengths = [
        f"{game.questionnaire.title} has {counted(len(game.scenes_in_play()), 'scene')}"
        for game in bot.on_offer
    ]
    return f"{listed(lengths)}, and each takes a line or two."


def switched_off(bot: Bot) -> str:
    scenes = listed([the(scene) for scene in bot.sensitive_scenes])
    return f"This workspace has switched off {scenes}, so I neither read nor keep such answers."


def the(scene: Scene) -> str:
    return f"the {scene.title.lower()}"


def heading(result: Result) -> str:
    scene = result.scene
    if scene.stands_for and not result.withheld:
        return f"{scene.title}: {scene.stands_for}"
    return scene.title


def paragraph(result: Result) -> str:
    if result.withheld:
        return _WITHHELD[result.withheld]
    if result.other_language and not result.says_something:
        return ONLY_ENGLISH
    return result.paragraph


def in_words(result: Result, facet: str) -> str:
    """The category, as its button has it."""
    category = result.scene.facets[facet].categories.get(result.category(facet))
    return category.button if category else "Not said"


def facet_as_read(result: Result, facet: str) -> str:
    title = result.scene.facets[facet].title.lower()
    return f"{result.scene.title}, {title}: {result.category(facet)}"


def origin(result: Result, facet: str) -> str:
    """Where the category came from, or nothing if it is the bot's own reading of the words."""
    reading = result.readings[facet]
    if facet in result.typed:
        return "" if result.typed[facet] == reading.category else "corrected"
    if facet in result.taps or (facet not in result.labels and reading.basis == Basis.PICKED):
        return PICKED
    if facet in result.labels:
        return "confirmed" if result.labels[facet] == reading.category else "corrected"
    return "labelled before" if reading.basis == Basis.RECALLED and reading.sure else ""


def trust(result: Result, facet: str) -> str:
    """How far to trust the category, in a word or two."""
    reading = result.readings[facet]
    # Never 100%: the model is not that good.
    percent = f"{min(reading.confidence, 0.99):.0%}"
    return origin(result, facet) or (f"{percent}, unsure" if reading.doubtful else percent)


def reason(result: Result, facet: str) -> str:
    reading = result.readings[facet]
    if facet in result.taps:
        return "because that was chosen when I asked"
    if result.category(facet) != reading.category:
        return f"because someone corrected it (I had read {reading.category})"
    if reading.basis == Basis.PICKED:
        return "because that was picked in the form"
    if reading.basis == Basis.RECALLED:
        return "because the same answer has been labelled before"
    words = ", ".join(f"“{words}”" for words in reading.words)
    if reading.basis == Basis.TAUGHT:
        return f"from {words}, as corrections in this workspace have taught me"
    if not reading.claimed:
        return "as no words spoke to it clearly"
    return f"from {words}" if words else "from the answer as a whole"


def what_was_learned(game: Game, result: Result) -> str:
    """From the labels that stand on an answer. Empty if they only confirm what was known."""
    if not (result.text and result.labels):
        return ""
    words, learned = game.analyzer.learned_words(result.scene.id, result.text), []
    for facet, label in result.labels.items():
        if label != result.category(facet):
            continue
        meaning = f"“{in_words(result, facet)}”"
        if label == UNSTATED:
            meaning += f" for {result.scene.facets[facet].title.lower()}"
        if facet in words and words[facet].label == label:
            learned.append(f"“{words[facet].written}” now points to {meaning} in this workspace")
        elif facet in result.changed_by_votes():
            learned.append(f"one more example of {meaning}")
    return f"Learned: {listed(learned)}." if learned else ""


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def listed(items: list[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
