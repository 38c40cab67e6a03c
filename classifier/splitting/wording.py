"""Recognises the words round answers: labels, questions and interpretations."""

import re
from difflib import get_close_matches
from enum import Enum, auto

from classifier.games.questionnaire import Questionnaire
from classifier.splitting import english, patterns
from classifier.splitting.mentions import OTHER_THING, Mention, mentions_in
from classifier.splitting.tuning import (
    FAMILIAR_SHARE,
    HABIT,
    MOST_SENTENCE_CHARACTERS,
    OPENING_WORDS,
    PHRASE_WORDS,
    TYPO_LIKENESS,
)
from classifier.words import plain_words, stem

# These say what a thing stands for wherever they are used. "Shows" and "means" need not.
_SYMBOLISM = ("represent", "symbol", "signif", "stand")


class Voice(Enum):
    OWN = auto()
    """The player, saying "I"."""
    PLAIN = auto()
    WONDERS = auto()
    """A question that either the player or the test might ask."""
    ASKS = auto()
    """The test, setting a scene or asking about it."""
    EXPLAINS = auto()
    """The test, saying what a scene means."""


def words_of(text: str) -> list[str]:
    return plain_words(text[:MOST_SENTENCE_CHARACTERS])


class Wording:
    """The questionnaire's own names and questions."""

    def __init__(self, questionnaire: Questionnaire) -> None:
        scenes = questionnaire.scenes.values()
        facets = [facet for s in scenes for facet in s.facets.values()]
        self._names = {name.casefold(): s.id for s in scenes for name in (*s.names, s.title, s.id)}
        self._labels = {word: s.id for s in scenes for word in s.subjects} | self._names
        self._things = dict.fromkeys(english.OTHER_THINGS - self._labels.keys(), OTHER_THING) | {
            noun: scene for name, scene in self._names.items() for noun in plain_words(name)[-1:]
        }
        self._thing_stems = _stems(*self._things)
        self._subjects = {stem(word): s.id for s in scenes for word in s.subjects}
        self._cues = {cue for *_, category in questionnaire.categories() for cue in category.cues}
        self._meanings = (
            english.MEANINGS
            | {word for s in scenes for word in plain_words(s.stands_for)} - english.FUNCTION_WORDS
        )
        self._title = " ".join(plain_words(questionnaire.title)).removeprefix("the ")
        asked = [text for s in scenes for text in (s.prompt, *s.questions)]
        asked += [facet.choice for facet in facets]
        told = [*asked, *(s.story for s in scenes), *(facet.question for facet in facets)]
        sentences = [part for text in told for part in patterns.SENTENCE_END.split(text)]
        self._questions = {" ".join(plain_words(text)) for text in sentences} - {""}
        self._question_stems = _stems(*asked)
        aspects = _stems(*english.ASPECTS, *(f"{f.id} {f.title}" for f in facets))
        self._aspects = {
            s.id: aspects | _stems(s.prompt, *s.questions, *s.subjects, *s.words) for s in scenes
        }
        self.inline_label = patterns.inline_label(self._things)

    def scene_of_label(self, label: str) -> str | None:
        """The scene that a label is a name for, "Scene 2 (the woods)" included."""
        for text in (patterns.BRACKET.sub("", label), label):
            words = [w for w in words_of(text) if w not in english.LABEL_FILLER and w.isalpha()]
            if scene := self._labels.get(" ".join(words)):
                return scene
            scenes = {self._names.get(word) for word in words}
            if len(scenes) == 1 and None not in scenes:
                return scenes.pop()
        return None

    def scene_of_typo(self, label: str) -> str | None:
        names = [name for name in self._names if name[:1] == label[:1].casefold()]
        nearest = get_close_matches(label.casefold(), names, n=1, cutoff=TYPO_LIKENESS)
        return self._names[nearest[0]] if nearest else None

    def mentions(self, text: str) -> list[Mention]:
        return mentions_in(text[:MOST_SENTENCE_CHARACTERS], self._things)

    def may_mention(self, stems: set[str]) -> bool:
        return not self._thing_stems.isdisjoint(stems)

    def things_named(self, text: str) -> list[str]:
        return self.things_among(words_of(text))

    def things_among(self, words: list[str]) -> list[str]:
        return list(dict.fromkeys(self._things[word] for word in words if word in self._things))

    def scenes_named(self, text: str) -> list[str]:
        return [thing for thing in self.things_named(text) if thing != OTHER_THING]

    def scenes_implied(self, stems: set[str]) -> set[str]:
        """The scenes of which the words name a part or a kind: a bed, oaks, a flask."""
        return {self._subjects[root] for root in stems & self._subjects.keys()}

    def is_aspect(self, label: str, scene: str) -> bool:
        """Whether a label is for one side of a scene, such as its colour."""
        return _stems(label) <= self._aspects.get(scene, set())

    def is_cue(self, label: str) -> bool:
        return label.casefold() in self._cues

    def names_the_test(self, text: str) -> bool:
        if " " not in self._title or self._title.split()[-1] not in text.lower():
            return False
        return self._title in " ".join(words_of(text))

    def is_prompt(self, sentence: str) -> bool:
        return self.voice_of(sentence, words_of(sentence)) in (Voice.ASKS, Voice.WONDERS)

    def voice_of(self, sentence: str, words: list[str]) -> Voice:
        sentence = sentence[:MOST_SENTENCE_CHARACTERS].strip('*_"“”() ')
        if patterns.INSTRUCTS.match(sentence) or self.is_word_for_word(words):
            return Voice.OWN if "i" in words else Voice.ASKS
        if not english.FIRST_PERSON.isdisjoint(words) and "tell me" not in sentence:
            return Voice.OWN
        addressed = not english.SECOND_PERSON.isdisjoint(words)
        if sentence.endswith("?"):
            return self._voice_of_question(sentence, words, addressed)
        if addressed and sentence.endswith(":"):
            return Voice.ASKS
        if self._explains(sentence, words, addressed):
            return Voice.EXPLAINS
        if addressed and patterns.SETS_A_SCENE.match(sentence):
            return Voice.ASKS
        return Voice.PLAIN

    def _voice_of_question(self, sentence: str, words: list[str], addressed: bool) -> Voice:
        if sentence.endswith("??") or not words:
            return Voice.PLAIN
        asks = patterns.ASKS.match(sentence)
        if addressed and (asks or self.is_familiar(words) or len(words) > PHRASE_WORDS):
            return Voice.ASKS
        named = len(words) < PHRASE_WORDS and words[-1] in self._things
        return Voice.WONDERS if asks or named or self.is_familiar(words) else Voice.PLAIN

    def is_word_for_word(self, words: list[str]) -> bool:
        """Whether they are a sentence of the questionnaire's."""
        return " ".join(words) in self._questions

    def is_familiar(self, words: list[str]) -> bool:
        if self.is_word_for_word(words):
            return True
        known = [word for word in words if stem(word) in self._question_stems]
        return len(known) > FAMILIAR_SHARE * len(words)

    def _explains(self, sentence: str, words: list[str], addressed: bool) -> bool:
        # A reader's report speaks of "the subject" where a quiz says "you".
        if "the subject" in sentence.lower() or english.generalises(sentence):
            return True
        link = patterns.EXPLAINS.search(sentence)
        if link is None:
            return self._equates(words)
        subject = words_of(sentence[: link.start()])
        # "An old key that represents freedom" is still a description of a key.
        if subject[-1:] in (["that"], ["which"]) and len(subject) > 1:
            return False
        # "It represents love" is what a player might say of their own cup.
        meaning = not self._meanings.isdisjoint(words) and subject != ["it"]
        if link[0].lower().startswith(_SYMBOLISM):
            return addressed or meaning or (subject[:1] == ["the"] and len(subject) <= HABIT)
        if link["equates"] or link[0] == "=":
            return addressed or meaning
        return addressed and (meaning or bool(patterns.OF_CHARACTER.search(sentence)))

    def _equates(self, words: list[str]) -> bool:
        """As in "The cup is romance", "You had a calm life"."""
        if "you" in words[:OPENING_WORDS] and "can" not in words and "love" not in words:
            return not self._meanings.isdisjoint(words)
        match words:
            case ["the", thing, "is", meaning, *_]:
                return thing in self._things and meaning in self._meanings
        return False

    def gives_a_meaning(self, text: str) -> bool:
        """A looser test, for a bracket or for a label that is repeated in a key to the game."""
        words = words_of(text)
        if "like" in words or "can" in words or "cant" in words:
            return False
        if not english.FIRST_PERSON.isdisjoint(words) and not patterns.EXPLAINS.search(text):
            return len(words) < PHRASE_WORDS and not self._meanings.isdisjoint(words)
        told = patterns.EXPLAINS.search(text) or not english.SECOND_PERSON.isdisjoint(words)
        return bool(told) or not self._meanings.isdisjoint(words)

    def without_interpretations(self, text: str) -> str:
        """Blanks the brackets that give a scene's meaning or repeat its question."""
        if not patterns.BRACKET.search(text):
            return text
        line_ends = [m for line in text.splitlines() for m in _last_bracket(line)]
        meanings = [bracket for bracket in line_ends if self.gives_a_meaning(bracket)]
        # When most lines end in an interpretation, so do the rest, however they are worded.
        habitual = len(line_ends) >= HABIT and 2 * len(meanings) >= len(line_ends)
        unwanted = set(line_ends) if habitual else set()
        brackets = [match["bracket"] for match in patterns.BRACKET.finditer(text)]
        meanings = [bracket for bracket in brackets if self.gives_a_meaning(bracket)]
        if len(meanings) >= HABIT:
            unwanted.update(meanings)

        def blanked(match: re.Match[str]) -> str:
            bracket = match["bracket"]
            voice = self.voice_of(bracket[1:-1], words_of(bracket))
            asks = voice == Voice.ASKS and bracket.endswith(("?)", "?]"))
            if bracket in unwanted or asks or voice == Voice.EXPLAINS:
                return match["stop"].ljust(len(match[0]))
            return match[0]

        return patterns.BRACKET.sub(blanked, text)


def _last_bracket(line: str) -> list[str]:
    return [m["bracket"] for m in patterns.BRACKET.finditer(line) if m.end() >= len(line.rstrip())]


def _stems(*texts: str) -> set[str]:
    return {stem(word) for text in texts for word in plain_words(text)}
