"""All the English that the splitter knows. What it knows of scenes comes from the questionnaire."""

import re
from collections.abc import Sequence
from itertools import pairwise

from classifier.words import plain_words


def _words(text: str) -> frozenset[str]:
    return frozenset(plain_words(text))


def _pairs(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(plain_words(pair)) for pair in text.split(","))


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


# Who is speaking, and about what.
FIRST_PERSON = _words("i I'm I've I'd my mine me myself")
TELLING_OF_ONESELF = FIRST_PERSON - {"me"}
SECOND_PERSON = _words("you your you're you've you'd you'll yours yourself u ur")
_GAME_WORDS = _words(
    """quiz psychology psychological psychoanalyse psychoanalyze analyse analyze analysis accurate
    interpretation interpretations meanings answers results personality spoiler spoilers thanks
    tagged doomed yours edit ps"""
)
_GAME_PAIRS = _pairs(
    """this test, the test, this game, this exercise, the questions, the bot, thank you, about me,
    all means, this means, here's mine, is mine, are mine, here's my, here goes, here's what, that's
    all, as far, hope you, hope this, hope that, me know, was fun, how fun, I tag, everyone else,
    your turn, sorry this, sorry for, the others, will send, will do, be gentle, judge me, curious
    what, go easy, have fun, gotta go, gotta run"""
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
    leopard cheetah cougar elephant giraffe monkey raccoon badger otter skunk hedgehog boar snake
    turtle owl eagle hawk dolphin cow sheep goat pig"""
)

# Labels.
LABEL_FILLER = _words(
    "the my your scene part step question answer for re q description response and first next"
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
    above below around past down up out outside against towards toward about beyond"""
)
JOINING = _words("and but so then when where while till until because if though although")
BEFORE_A_VERB = _words("I we can can't cannot could couldn't will won't would please")
BEING = _words("is was are were")
NEGATING = _words("never didn't don't couldn't like")
HANGING = _words("a an the of in to and with like my from")
AMOUNTS = _words("body kind sort type stretch pool patch bit expanse edge trickle ribbon")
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
    lie sit come go run look seem grow somewhere covered right sort kind much long tall wasn't
    doesn't won't can't"""
)
VERB_ENDINGS = ("s", "ed", "ing", "ly", "en")

_LEAD_IN = (
    r"\W*(?:(?:and|but|now|next|then|first|last|lastly|finally|so|ok|okay|please|suddenly"
    r"|eventually|soon)\W{1,3}){0,3}"
)
ASKS = _pattern(
    rf"{_LEAD_IN}(?:what|whats|how|which|where|who|why|is|are|was|were|do|does|did|can|would|will"
    r"|has|have|any|if)\b"
)
IS_THERE = _pattern(r"(?:is there|does it have) ")
ASKS_WHO = _pattern(r"\bwho (?:is|are|do you)\b|\bwho['’]?s (?:with|there|it)\b")
# Any thing might answer these, a scene's or not.
ASKS_OPENLY = _pattern(
    r"\b(?:an?|what|which|of) (?:animal|creature|object|obstacle|structure)\b|\bfavou?rite\b"
)
INSTRUCTS = _pattern(
    rf"{_LEAD_IN}(?:describe|(?:picture|imagine|visuali[sz]e|think (?:of|about))"
    r" (?:a|an|the|your|yourself|you|that)|tell (?:me|us)|write down|close your eyes)\b"
)
# In the present tense only: "You took the cup" is a form giving back an answer.
SETS_A_SCENE = _pattern(
    rf"{_LEAD_IN}(?:[^,.]{{0,70}}, |(?:as|after|at|further|a little|later) [^,.]{{0,50}} )?(?:"
    r"(?:you|u)(?: (?:now|then|next|soon|also|suddenly|finally|eventually))?"
    r"(?:['’]re| are| have (?:come|reached)| (?:see|find|come|reach|enter|walk|step|meet|notice"
    r"|spot|wake|arrive|continue|keep|carry|encounter|discover|stumble|run|approach|follow|leave"
    r"|go|look|open|hit|emerge|move|head))\b"
    r"|.{0,60}\b(?:(?:brings|leads|takes|before|ahead of|in front of) you|your (?:way|path))\b)"
)
EXPLAINS = _pattern(
    r"\b(?:represent(?:s|ed|ative|ation)?|symboli[sz]e[sd]?|symbol(?:ic)? of|signif(?:y|ies)"
    r"|stands? for(?! (?:a |an )?(?:moment|while|second|minute|bit|long|ages))"
    r"|indicat(?:es?|ive|ion)|means?|meaning|reflects?|suggests?|impl(?:y|ies)"
    r"|reveals?|shows?|tells?"
    r"|(?P<equates>(?:is|are) (?:how|the way|your(?! (?:basic|typical|average|standard|classic"
    r"|usual|ordinary|everyday|regular)))))\b|="
)
OF_CHARACTER = _pattern(
    r"\b(?:how (?:\w+ ){0,4}you|you(?:['’]re| are| were| tend| feel| have| value| want)"
    r"|your (?:view|attitude|outlook|approach|feelings|sense|desire|level|need))\b"
)
GENERALISES = _pattern(
    r"(?:people|those) who |this (?:implies|suggests|indicates|signifies) "
    r"|(?:meaning|interpretation|analysis):"
)
SKIPPED = _pattern(
    r"\W{0,3}(?:(?:sorry|honestly|hm+|um|i|i['’]?m|i['’]ll|just|gonna|totally|no idea|pass|skip)"
    r"\W{1,3}){0,4}"
    r"(?:(?:skip(?:ped|ping)?|pass(?: on)?)(?: (?:this|that)(?: one)?)?|n/?a|no answer|no comment"
    r"|tb[cd]|nothing (?:came|comes) to mind|dr[ae]w(?:ing)? a blank(?: here| on this one)?"
    r"|(?:(?:do|did|ca)n['’]?t remember|forgot)(?: (?:this|that)(?: one)?)?"
    r"|(?:leaving|left) (?:this|it)(?: one)? blank"
    r"|c(?:an|ould)(?:no|n?['’]?)t (?:picture|imagine|think of|visuali[sz]e)"
    r" (?:this|that|it|anything|one)(?: one)?)(?:\W{1,3}(?:sorry|skip\w*))?\W{0,3}|[-–—?]"
)

# Mail.
GREETING = _pattern(r"(?:hi|hello|hey|hiya|dear|good (?:morning|afternoon|evening))\b")
SIGN_OFF = re.compile(
    r"(?i:(?:with )?(?:all the |very )?best(?: wishes)?|(?:with )?(?:\w+ )?(?:regards|greetings)"
    r"|(?:with )?(?:much |lots of )?love|(?:many )?thanks(?: again| so much| a lot)?|thank you|thx"
    r"|cheers|(?:yours )?sincerely|yours(?: \w+ly)?|warmly|take care|(?:talk|speak) soon|ta|hugs"
    r"|see you(?: \w+){0,2}|bye(?: for now)?|have a \w+ (?:day|week|weekend|evening)"
    r"|xo[xo]*|x+)[,.!]*(?: [A-Z][\w.]*){0,2}|(?i:sent from .{0,40}|get outlook for .{0,20})|--"
)
MAIL_HEADER = _pattern(r"(?:from|to|cc|bcc|sent|date|subject|reply-to|name):(?: .*)?")
OLDER_MAIL = _pattern(
    r"[-_ ]*(?:original|forwarded) message[-_ ]*|begin forwarded message:|\*?from:.{0,200}@.{0,100}"
)


def is_attribution(line: str) -> bool:
    """As in "On Monday, Jo wrote:", but not "For the key I wrote:"."""
    return line.endswith(("wrote:", "writes:")) and not line.lower().endswith(
        ("i wrote:", "you wrote:")
    )


def is_about_the_game(words: Sequence[str]) -> bool:
    return not _GAME_WORDS.isdisjoint(words) or not _GAME_PAIRS.isdisjoint(pairwise(words))


def is_an_order(words: Sequence[str]) -> bool:
    """Whether the words start with what looks like a verb and its object: "Top up the water"."""
    match [word for word in words if word not in ("up", "out", "off")]:
        case [verb, "the" | "a" | "an", *_]:
            return verb not in FUNCTION_WORDS and verb not in FINDING and verb != "just"
    return False


def finds_something(words: Sequence[str]) -> bool:
    """As in "I meet a chipmunk", whether or not the noun is known."""
    return not _FINDS.isdisjoint(pairwise(words))
