"""Every regular expression that the splitter uses."""

import re
from collections.abc import Iterable


def _any_case(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


# Lines.

_NUMBERING = r"(?P<number>\d{1,2})(?:[.):\]/]{1,2}(?!\d)| ?[-–—] |\ufe0f?\u20e3|(?<=#\d) )"
# What may stand before a line's text: a bullet, a number, and "Q:" or "A:".
MARKERS = re.compile(
    r"(?P<bullet>[•◦▪‣·●] ?|[-*–—+] |\(?(?-i:[a-h])\) )?"
    rf"(?:(?:#{{1,6}} )?[*_]{{0,2}}(?:[(#\[]|no\. ?|(?:scene|part|step|question) |q)?"
    rf"{_NUMBERING}[*_]{{0,2}} ?)?"
    r"(?:[*_]{0,2}(?:(?P<question>q|question)|(?P<answer>a|ans|answer|my answer|me))"
    r"(?: ?\d{1,2})?[*_]{0,2}"
    r"(?:[:)]|\. | - )[*_]{0,2} ?|(?:→|->|=>|↳|➡\ufe0f?) ?)?",
    re.IGNORECASE,
)
INLINE_NUMBER = re.compile(rf"(?<!\S)[(#\[]?{_NUMBERING}")
BARE_NUMBER = re.compile(r"^(\d{1,2}) (?=\w)", re.MULTILINE)
INLINE_BREAK = re.compile(r" (?:[|/]{1,2} |(?=• ))")
INLINE_ANSWER = re.compile(r" (?=A[:.] )")
# "Room:", "*The key* (career) -" or "## FOREST", after any emoji.
LABEL = re.compile(
    r"(?P<ornament>(?::[a-z0-9_+-]{1,40}:|[^\w\"“'(]|_){0,40}+)"
    r"(?P<label>[^\W_][^:=*_\]\n.!?,(]{0,48}?)(?P<aside>\([^()]{0,200}\))?"
    r"(?: :[a-z0-9_+-]{1,40}:(?=[*_]{0,2} ?[:–—-]))?"
    r"(?P<mark>[*_\]]{0,2} ?(?::(?!//|[a-z_]+:)|=>?(?![= ]*$)|->|→|➡\ufe0f?|—|–|-(?= ))"
    r"|[*_\]]{1,2}(?= )|(?:\.{1,3}|…)(?= )|[ *_#=~\]-]{0,40}$)"
)

# Sentences and words.

# Each starts with the space itself, which is far quicker to look for than what comes before it.
SENTENCE_END = re.compile(r" (?:(?<=[.!?…] )|(?<=[.!?][\"”’)*_] )|(?<=[.!?]\*\* ))")
CLAUSE_END = re.compile(
    r" (?:(?<=[,;:] )|(?<!\band )(?=(?:and|but|then|till|until|when|where|before) ))"
)
# Where an answer may follow its question in one sentence.
RUN_ON = re.compile(r": | [-–—]{1,2} |[,;] (?=(?:and |but |so )?(?:mine|my|I)\b)")
# Where an explanation may follow an answer in one sentence.
AFTERTHOUGHT = re.compile(r" (?:[-–—]{1,2}|->|→) ")
BRACKET = re.compile(r"(?P<bracket>\([^()]{0,400}\)|\[[^\[\]]{0,400}\])(?P<stop>[.,;:]?)")
TOKEN = re.compile(r"[^\W_]+|[,;:.!?()…—–]")

# How the test speaks.

_LEAD_IN = (
    r"\W*(?:(?:and|but|now|next|then|first|last|lastly|finally|so|ok|okay|please|suddenly"
    r"|eventually|soon)\W{1,3}){0,3}"
)
ASKS = _any_case(
    rf"{_LEAD_IN}(?:what|whats|how|which|where|who|why|is|are|was|were|do|does|did|can|would|will"
    r"|has|have|any|if)\b"
)
INSTRUCTS = _any_case(
    rf"{_LEAD_IN}(?:describe|(?:picture|imagine|visuali[sz]e|think (?:of|about))"
    r" (?:a|an|the|your|yourself|you|that)|tell (?:me|us)|write down|close your eyes)\b"
)
# In the present tense only: "You took the cup" is a form giving back an answer.
SETS_A_SCENE = _any_case(
    rf"{_LEAD_IN}(?:[^,.]{{0,70}}, |(?:as|after|at|further|a little|later) [^,.]{{0,50}} )?(?:"
    r"(?:you|u)(?: (?:now|then|next|soon|also|suddenly|finally|eventually))?"
    r"(?:['’]re| are| have (?:come|reached)| (?:see|find|come|reach|enter|walk|step|meet|notice"
    r"|spot|wake|arrive|continue|keep|carry|encounter|discover|stumble|run|approach|follow|leave"
    r"|go|look|open|hit|emerge|move|head))\b"
    r"|.{0,60}\b(?:(?:brings|leads|takes|before|ahead of|in front of) you|your (?:way|path))\b)"
)
EXPLAINS = _any_case(
    r"\b(?:represent(?:s|ed|ative|ation)?|symboli[sz]e[sd]?|symbol(?:ic)? of|signif(?:y|ies)"
    r"|stands? for(?! (?:a |an )?(?:moment|while|second|minute|bit|long|ages))"
    r"|indicat(?:es?|ive|ion)|means?|meaning|reflects?|suggests?|impl(?:y|ies)"
    r"|reveals?|shows?|tells?"
    r"|(?P<equates>(?:is|are) (?:how|the way|your(?! (?:basic|typical|average|standard|classic"
    r"|usual|ordinary|everyday|regular)))))\b|="
)
# What an explanation says of the player.
OF_CHARACTER = _any_case(
    r"\b(?:how (?:\w+ ){0,4}you|you(?:['’]re| are| were| tend| feel| have| value| want)"
    r"|your (?:view|attitude|outlook|approach|feelings|sense|desire|level|need))\b"
)

# What players write round their answers.

# A whole answer that says there is none.
SKIPPED = _any_case(
    r"\W{0,3}(?:(?:sorry|honestly|hm+|um|i|i['’]?m|i['’]ll|just|gonna|totally|no idea|pass|skip)"
    r"\W{1,3}){0,4}"
    r"(?:(?:skip(?:ped|ping)?|pass(?: on)?)(?: (?:this|that)(?: one)?)?|n/?a|no answer|no comment"
    r"|blank|tb[cd]|nothing (?:came|comes) to mind|dr[ae]w(?:ing)? a blank(?: here| on this one)?"
    r"|(?:(?:do|did|ca)n['’]?t remember|forgot)(?: (?:this|that)(?: one)?)?"
    r"|(?:leaving|left) (?:this|it)(?: one)? blank"
    r"|c(?:an|ould)(?:no|n?['’]?)t (?:picture|imagine|think of|visuali[sz]e)"
    r" (?:this|that|it|anything|one)(?: one)?)(?:\W{1,3}(?:sorry|skip\w*))?\W{0,3}|[-–—?]"
)
SIGN_OFF = re.compile(
    r"(?i:(?:with )?(?:all the |very )?best(?: wishes)?|(?:with )?(?:\w+ )?(?:regards|greetings)"
    r"|(?:with )?(?:much |lots of )?love|(?:many )?thanks(?: again| so much| a lot)?|thank you|thx"
    r"|cheers|(?:yours )?sincerely|yours(?: \w+ly)?|warmly|take care|(?:talk|speak) soon|ta|hugs"
    r"|see you(?: \w+){0,2}|bye(?: for now)?|have a \w+ (?:day|week|weekend|evening)"
    r"|xo[xo]*|x+)[,.!]*(?: [A-Z][\w.]*){0,2}|(?i:sent from .{0,40}|get outlook for .{0,20})|--"
)
OLDER_MAIL = _any_case(
    r"[-_ ]*(?:original|forwarded) message[-_ ]*|begin forwarded message:|\*?from:.{0,200}@.{0,100}"
)


def inline_label(names: Iterable[str]) -> re.Pattern[str]:
    """Finds these names where they are written as labels in the middle of a line."""
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return _any_case(
        rf"(?<![\w*:])\*?(?:the |body of )?({any_name})\*?(?: ?[:=](?![a-z_]+:)| ?[-–—] )"
    )
