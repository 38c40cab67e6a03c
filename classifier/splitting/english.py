"""The English words that the splitter knows. Those for scenes come from the questionnaire."""

from collections.abc import Sequence
from itertools import pairwise

from classifier.words import plain_words


def _words(text: str) -> frozenset[str]:
    return frozenset(plain_words(text))


def _pairs(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(plain_words(pair)) for pair in text.split(","))


# Who is speaking, and about what.
FIRST_PERSON = _words("i I'm I've I'd my mine me myself")
TELLING_OF_ONESELF = FIRST_PERSON - {"me"}
SECOND_PERSON = _words("you your you're you've you'd you'll yours yourself u ur")
_GAME_WORDS = _words(
    """quiz psychology psychological psychoanalyse psychoanalyze analyse analyze analysis accurate
    interpretation interpretations meanings answers results personality spoiler spoilers thanks
    tagged doomed yours edit ps thx redo cheers reveals"""
)
_GAME_PAIRS = _pairs(
    """this test, the test, this game, this exercise, the questions, the bot, thank you, about me,
    all means, this means, here's mine, is mine, are mine, here's my, here goes, here's what, that's
    all, as far, hope you, hope this, hope that, me know, was fun, how fun, I tag, everyone else,
    your turn, sorry this, sorry for, hope that's, hope I, the rest, you asked, I expected, no
    problem, the others, will send, will do, be gentle, judge me, curious what, go easy, have fun,
    gotta go, gotta run"""
)
# What games of this kind say that their scenes stand for.
MEANINGS = _words(
    """adults parents romance libido outlook childhood adolescence adulthood life death dying
    afterlife love sex sexuality passion marriage relationship relationships partner career ambition
    ambitions future problems friends friendship family children ego self personality"""
)
POINTS_BACK = _words("it its it's he he's his she she's her they they're their this that which")

# What other versions of the game ask about, and the animals that people meet in them. A word that
# the questionnaire gives to one of its scenes belongs to that scene.
SCENERY = _words(
    """table garden field meadow desert mountain cave tree flower flowers strawberries box ladder
    mirror book coin egg castle building bird dog cat"""
)
"""These also turn up in answers to the scenes, as part of the view."""
OTHER_THINGS = SCENERY | _words(
    """porch storey house cottage cabin mansion hut shack farmhouse bungalow tower barn dwelling
    storm thunderstorm cube knife dagger sword vase horse stallion mare pony unicorn dragon deer
    stag doe fawn elk moose rabbit bunny hare squirrel fox wolf coyote puppy lion tiger panther
    leopard cheetah cougar jaguar lynx bobcat beaver porcupine possum weasel mouse zebra gorilla
    lizard heron raven swan elephant giraffe monkey raccoon badger otter skunk hedgehog boar snake
    turtle owl eagle hawk dolphin cow sheep goat pig"""
)

# Labels.
LABEL_FILLER = _words(
    """the my your scene part step question answer for re q description response and first next then
    last finally"""
)
ASPECTS = _words(
    """action reaction response description details appearance look looks feeling feelings feel size
    height colour color material type kind condition behaviour behavior smell sound sounds weather
    season temperature location contents use purpose decision choice why extra also"""
)

# The little words round a noun, which show whether a sentence is about it.
INDEFINITE = _words("a an some another")
DEFINITE = _words("the my this that our these those")
DENYING = _words("no any enough more much without not like than as of or nor")
ARRIVING = _words("to into across upon onto at")
COMING = _words(
    """come comes came coming get gets got arrive arrived ends ended leads led me us you stumble
    stumbled step stepped walk walked run ran out"""
)
PLACING = _words("in on through by inside among")
FINDING = _words(
    "see saw find found meet met spot spotted notice noticed reach reached discover encounter"
)
_FINDS = {(verb, a) for verb in (*FINDING, "across", "upon", "theres") for a in ("a", "an")}
PASSING = _words(
    """with for from beside near under underneath beneath behind between along alongside off over
    above below around past down up out outside against towards toward about beyond after"""
)
JOINING = _words("and but so then when where while till until because if though although")
BEFORE_A_VERB = _words("I we can can't cannot could couldn't will won't would please")
BEING = _words("is was are were")
NEGATING = _words("never didn't don't couldn't like")
HANGING = _words("a an the of in to and with like my from")
AMOUNTS = _words(
    "body kind sort type stretch pool patch bit expanse edge bank shore foot trickle ribbon"
)
FUNCTION_WORDS = (
    INDEFINITE
    | DEFINITE
    | DENYING
    | ARRIVING
    | PLACING
    | PASSING
    | JOINING
    | FIRST_PERSON
    | SECOND_PERSON
    | POINTS_BACK
    | _words(
        """we us our is are was were be been have has had there there's here who will would can
        could do someone somebody nobody everything something nothing him them one"""
    )
)
# These follow a noun without making a longer noun of it, as "pump" does of "water".
AFTER_A_NOUN = FUNCTION_WORDS | _words(
    """part bit question before after since whose made full ahead just very too now itself that's
    came stood sat ran lay went rose got felt stuck hung left set cut built hidden half maybe about
    quite not all deep high wide thick old big small dark clear blocks don't didn't isn't wasn't
    round brought took led wound grew kept began became gave saw swam shone bent split caught held
    met slept ate did I'd lol haha tho only really still again nearby almost nearly even once first
    next today yet ever never always soon away back far close alone itself half less least pretty
    rather fast slow cold warm huge tiny bright black brown green blue white grey gray appear stand
    lie sit come go run look seem grow somewhere covered right sort kind much long tall doesn't
    won't can't"""
)
VERB_ENDINGS = ("s", "ed", "ing", "ly", "en")


_ASKING_WHO = _pairs("who is, who are, who do, who's with, who's there, who's it")
_GREETINGS = _words("hi hello hey hiya dear")
_MAIL_HEADERS = ("from:", "to:", "cc:", "bcc:", "sent:", "date:", "subject:", "reply-to:", "name:")
_GENERALISING = (
    *("people who ", "those who ", "this implies ", "this suggests ", "this indicates "),
    *("meaning:", "interpretation:", "analysis:"),
)


def asks_who(words: Sequence[str]) -> bool:
    return not _ASKING_WHO.isdisjoint(pairwise(words))


def generalises(sentence: str) -> bool:
    return sentence.lower().startswith(_GENERALISING)


def greets(words: Sequence[str]) -> bool:
    match words:
        case ["good", "morning" | "afternoon" | "evening", *_]:
            return True
    return not _GREETINGS.isdisjoint(words[:1])


def is_mail_header(line: str) -> bool:
    return line.lower().startswith(_MAIL_HEADERS)


def is_attribution(line: str) -> bool:
    """As in "On Monday, Jo wrote:", but not "For the key I wrote:"."""
    is_the_players = line.lower().endswith(("i wrote:", "you wrote:"))
    return line.endswith(("wrote:", "writes:")) and not is_the_players


def is_about_the_game(words: Sequence[str]) -> bool:
    return not _GAME_WORDS.isdisjoint(words) or not _GAME_PAIRS.isdisjoint(pairwise(words))


def is_an_order(words: Sequence[str]) -> bool:
    """Whether the words start with what looks like a verb and its object: "Top up the water"."""
    match [word for word in words if word not in ("up", "out", "off")]:
        case [verb, "the" | "a" | "an", *_]:
            return verb not in FUNCTION_WORDS and verb not in FINDING and verb != "just"
    return False


def finds_something(words: Sequence[str]) -> bool:
    """As in "I meet a wombat", whether or not the noun is known."""
    return not _FINDS.isdisjoint(pairwise(words))
