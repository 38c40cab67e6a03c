"""Knows the game's own words, and so tells its labels, questions and explanations from answers."""

import re
from difflib import get_close_matches
from enum import Enum, auto
from itertools import pairwise

from classifier.english import word_set
from classifier.games.questionnaire import Questionnaire
from classifier.splitting.mentions import (
    FIRST_PERSON,
    LITTLE_WORDS,
    OTHER_THING,
    OTHER_THINGS,
    PHRASE_WORDS,
    SECOND_PERSON,
    Mention,
    mentions_in,
)
from classifier.words import Text, cut, plain_words, stem

_TYPO_LIKENESS = 0.85
HABIT = 3
"""Two of anything may be chance. Three questions, labels or brackets are a habit."""
# A question is the game's own if few of its words are missing from the questionnaire's questions.
_FAMILIAR_SHARE = 0.7
# In characters. Only so much of a sentence is examined, which bounds the work on an endless one.
_LONGEST_SENTENCE = 600

LABEL_FILLER = word_set(
    """the my your scene part step question answer for re q description response and first next then
    last finally"""
)
_ASPECTS = """action reaction response description details appearance look feeling feel size height
    colour color material type kind condition behaviour behavior smell sound weather season
    temperature location contents use purpose decision choice why extra also"""
# What games of this kind say that their scenes stand for.
_MEANINGS = word_set(
    """adults parents romance libido outlook childhood adolescence adulthood life death dying
    afterlife love sex sexuality passion marriage relationship relationships partner career ambition
    ambitions future problems friends friendship family children ego self personality"""
)
_GAME_WORDS = word_set(
    """quiz psychology psychological psychoanalyse psychoanalyze analyse analyze analysis accurate
    interpretation interpretations meanings answers results personality spoiler spoilers thanks
    tagged doomed yours edit ps thx redo cheers reveals bye ttyl gtg lmk"""
)
_GAME_PAIRS = frozenset(
    tuple(pair.split())
    for pair in """this test, the test, this game, this exercise, the questions, the bot, thank you,
    about me, all means, this means, heres mine, is mine, are mine, heres my, here goes, heres what,
    thats all, as far, hope you, hope this, hope that, me know, was fun, how fun, i tag, everyone
    else, your turn, sorry this, sorry for, hope thats, hope i, the rest, you asked, i expected, no
    problem, the others, will send, will do, be gentle, judge me, curious what, go easy, have fun,
    gotta go, gotta run""".split(",")  # noqa: SIM905
)

# It starts with the space itself, which is far quicker to look for than what comes before it.
SENTENCE_END = re.compile(r" (?:(?<=[.!?…] )|(?<=[.!?][\"”’)*_] )|(?<=[.!?]\*\* ))")
_BRACKET = re.compile(r"(?P<bracket>\([^()]{0,400}\)|\[[^\[\]]{0,400}\])(?P<stop>[.,;:]?)")
_LINE_END = re.compile(r"[ \t\r]*+$", re.MULTILINE)

# How the game speaks. These are matched against lower case.
_LEAD_IN = (
    r"\W*(?:(?:and|but|now|next|then|first|last|lastly|finally|so|ok|okay|please|suddenly"
    r"|eventually|soon)\W{1,3}){0,3}"
)
_ASKS = re.compile(
    rf"{_LEAD_IN}(?:what|whats|how|which|where|who|why|is|are|was|were|do|does|did|can|would|will"
    r"|has|have|any|if)\b"
)
_INSTRUCTS = re.compile(
    rf"{_LEAD_IN}(?:describe|(?:picture|imagine|visuali[sz]e|think (?:of|about))"
    r" (?:a|an|the|your|yourself|you|that)|tell (?:me|us)|write down|close your eyes)\b"
)
# In the present tense only: "You took the cup" is a form giving back an answer.
_SETS_A_SCENE = re.compile(
    rf"{_LEAD_IN}(?:[^,.]{{0,70}}, |(?:as|after|at|further|a little|later) [^,.]{{0,50}} )?(?:"
    r"(?:you|u)(?: (?:now|then|next|soon|also|suddenly|finally|eventually))?"
    r"(?:['’]re| are| have (?:come|reached)| (?:see|find|come|reach|enter|walk|step|meet|notice"
    r"|spot|wake|arrive|continue|keep|carry|encounter|discover|stumble|run|approach|follow|leave"
    r"|go|look|open|hit|emerge|move|head))\b"
    r"|.{0,60}\b(?:(?:brings|leads|takes|before|ahead of|in front of) you|your (?:way|path))\b)"
)
# The first kind says what a thing stands for wherever it is used. "Shows" and "means" need not.
_LINKS = re.compile(
    r"\b(?:(?P<symbolises>represent(?:s|ed|ative|ation)?|symboli[sz]e[sd]?|symbol(?:ic)? of"
    r"|signif(?:y|ies)|stands? for(?! (?:a |an )?(?:moment|while|second|minute|bit|long|ages)))"
    r"|indicat(?:es?|ive|ion)|means?|meaning|reflects?|suggests?|impl(?:y|ies)|reveals?|shows?"
    r"|tells?|(?P<equates>(?:is|are) (?:how|the way|your(?! (?:basic|typical|average|standard"
    r"|classic|usual|ordinary|everyday|regular)))))\b|(?P<equals>=)"
)
_OF_CHARACTER = re.compile(
    r"\b(?:how (?:\w+ ){0,4}you|you(?:['’]re| are| were| tend| feel| have| value| want)"
    r"|your (?:view|attitude|outlook|approach|feelings|sense|desire|level|need))\b"
)
_GENERALISES = ("people who ", "those who ", "this implies ", "this suggests ", "this indicates ")


class Voice(Enum):
    OWN = auto()
    """The player, saying "I"."""
    PLAIN = auto()
    WONDERS = auto()
    """A question that either the player or the game might ask."""
    ASKS = auto()
    """The game, setting a scene or asking about it."""
    EXPLAINS = auto()
    """The game, saying what a scene means."""


def examined(sentence: str) -> Text:
    return cut(sentence[:_LONGEST_SENTENCE])


def words_of(sentence: str) -> list[str]:
    return examined(sentence).words


def is_about_the_game(words: list[str]) -> bool:
    return not _GAME_WORDS.isdisjoint(words) or not _GAME_PAIRS.isdisjoint(pairwise(words))


def instructs(sentence: str) -> bool:
    return bool(_INSTRUCTS.match(sentence.lower()))


class Wording:
    def __init__(self, questionnaire: Questionnaire) -> None:
        scenes = questionnaire.scenes.values()
        facets = [facet for s in scenes for facet in s.facets.values()]
        names = {name.casefold(): s.id for s in scenes for name in (*s.names, s.title, s.id)}
        self._labels = {word: s.id for s in scenes for word in s.subjects} | names
        self._things = dict.fromkeys(OTHER_THINGS - self._labels.keys(), OTHER_THING) | {
            noun: scene for name, scene in names.items() for noun in plain_words(name)[-1:]
        }
        self._subjects = {stem(word): s.id for s in scenes for word in s.subjects}
        self._cues = {cue for *_, category in questionnaire.categories() for cue in category.cues}
        stood_for = {word for s in scenes for word in plain_words(s.stands_for)}
        self._meanings = _MEANINGS | (stood_for - LITTLE_WORDS)
        self._title = " ".join(plain_words(questionnaire.title)).removeprefix("the ")
        asked = [text for s in scenes for text in (s.prompt, *s.questions)]
        asked += [facet.choice for facet in facets]
        told = [*asked, *(s.story for s in scenes), *(facet.question for facet in facets)]
        sentences = [part for text in told for part in SENTENCE_END.split(text)]
        self._questions = {tuple(plain_words(text)) for text in sentences} - {()}
        self._question_stems = _stems(*asked)
        aspects = _stems(_ASPECTS, *(f"{f.id} {f.title}" for f in facets))
        self._aspects = {
            s.id: aspects | _stems(s.prompt, *s.questions, *s.subjects, *s.words) for s in scenes
        }

    def scene_of_label(self, label: str) -> str | None:
        """The scene that a label is a name for, "Scene 2 (the woods)" included."""
        for text in (_BRACKET.sub("", label), label):
            words = [word for word in words_of(text) if word not in LABEL_FILLER and word.isalpha()]
            scenes = set(map(self._labels.get, words))
            if scene := self._labels.get(" ".join(words)) or (len(scenes) == 1 and scenes.pop()):
                return scene
        return None

    def scene_of_typo(self, label: str) -> str | None:
        names = [name for name in self._labels if name[:1] == label[:1]]
        nearest = get_close_matches(label, names, n=1, cutoff=_TYPO_LIKENESS)
        return self._labels[nearest[0]] if nearest else None

    def mentions(self, text: str) -> list[Mention]:
        return mentions_in(examined(text), self._things)

    def things_named(self, text: str) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self._things.get, words_of(text)))))

    def scenes_named(self, text: str) -> list[str]:
        return [thing for thing in self.things_named(text) if thing != OTHER_THING]

    def scenes_implied(self, stems: list[str]) -> set[str]:
        """The scenes of which the words name a part or a kind: a bed, oaks, a flask."""
        return set(filter(None, map(self._subjects.get, stems)))

    def is_aspect(self, label: str, scene: str) -> bool:
        """Whether a label is for one side of a scene, such as its colour."""
        return _stems(label) <= self._aspects.get(scene, set())

    def is_cue(self, label: str) -> bool:
        return label.casefold() in self._cues

    def names_the_test(self, text: str) -> bool:
        return " " in self._title and self._title in " ".join(words_of(text))

    def is_word_for_word(self, words: list[str]) -> bool:
        """Whether they are a sentence of the questionnaire's."""
        return tuple(words) in self._questions

    def is_familiar(self, words: list[str]) -> bool:
        known = [word for word in words if stem(word) in self._question_stems]
        return self.is_word_for_word(words) or len(known) > _FAMILIAR_SHARE * len(words)

    def is_prompt(self, sentence: str) -> bool:
        return self.voice_of(sentence) in (Voice.ASKS, Voice.WONDERS)

    def voice_of(self, sentence: str) -> Voice:
        words = words_of(sentence)
        sentence = sentence[:_LONGEST_SENTENCE].strip('*_"“”() ').lower()
        if _INSTRUCTS.match(sentence) or self.is_word_for_word(words):
            return Voice.OWN if "i" in words else Voice.ASKS
        if not FIRST_PERSON.isdisjoint(words):
            return Voice.OWN
        addressed = not SECOND_PERSON.isdisjoint(words)
        if sentence.endswith("?"):
            asks = words and (_ASKS.match(sentence) or self.is_familiar(words))
            if not asks or sentence.endswith("??"):
                return Voice.PLAIN
            return Voice.ASKS if addressed else Voice.WONDERS
        if addressed and sentence.endswith(":"):
            return Voice.ASKS
        if self._explains(sentence, words, addressed):
            return Voice.EXPLAINS
        return Voice.ASKS if addressed and _SETS_A_SCENE.match(sentence) else Voice.PLAIN

    def _explains(self, sentence: str, words: list[str], addressed: bool) -> bool:
        # A reader's report speaks of "the subject" where a quiz says "you".
        if "the subject" in sentence or sentence.startswith(_GENERALISES):
            return True
        meaning = not self._meanings.isdisjoint(words)
        if not (addressed or meaning or words[:1] == ["the"]):
            return False
        link = _LINKS.search(sentence)
        if link is None:
            match words:
                case ["the", thing, "is", stood_for, *_]:  # "The cup is romance"
                    return thing in self._things and stood_for in self._meanings
            return meaning and "you" in words[:HABIT] and "can" not in words
        if link["symbolises"]:
            # "It represents love" is what a player might say of their own cup.
            return addressed or words[0] != "it"
        if link["equates"] or link["equals"]:
            return addressed or meaning
        return addressed and (meaning or bool(_OF_CHARACTER.search(sentence)))

    def gives_a_meaning(self, text: str) -> bool:
        """A looser test, for a bracket or for a label that is repeated in a key to the game."""
        words = words_of(text)
        if "like" in words or "can" in words or "cant" in words:
            return False
        told = _LINKS.search(text.lower()) or not SECOND_PERSON.isdisjoint(words)
        is_own = not FIRST_PERSON.isdisjoint(words) and len(words) >= PHRASE_WORDS
        return bool(told) or not (is_own or self._meanings.isdisjoint(words))

    def without_explanations(self, text: str) -> str:
        """Blanks the brackets that give a scene's meaning."""
        found = list(_BRACKET.finditer(text))
        brackets = [match["bracket"] for match in found]
        meanings = list(filter(self.gives_a_meaning, brackets))
        unwanted = {one for one in brackets if self.voice_of(one[1:-1]) == Voice.EXPLAINS}
        if len(meanings) >= HABIT:
            unwanted.update(meanings)
        # When most lines end in a meaning, so do the rest, however they are worded.
        line_ends = {match["bracket"] for match in found if _LINE_END.match(text, match.end())}
        if len(line_ends) >= HABIT and 2 * len(line_ends.intersection(meanings)) >= len(line_ends):
            unwanted.update(line_ends)

        def blanked(match: re.Match[str]) -> str:
            return match["stop"].ljust(len(match[0])) if match["bracket"] in unwanted else match[0]

        return _BRACKET.sub(blanked, text)


def _stems(*texts: str) -> set[str]:
    return set(Text(" ".join(texts)).stems)
