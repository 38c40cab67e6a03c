"""Cuts a line into sentences, and tells the player's from the game's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from classifier.splitting.layout import MOST_SEGMENTS
from classifier.splitting.mentions import SECOND_PERSON, Role
from classifier.splitting.wording import HABIT, SENTENCE_END, Voice, Wording, words_of

_CLAUSE_END = re.compile(
    r" (?:(?<=[,;:] )|(?<!\band )(?=(?:and|but|then|till|until|when|where|before|with an?) ))"
)
# Where an answer may follow its question in one sentence.
_RUN_ON = re.compile(r": | [-–—]{1,2} |[,;] (?=(?:and |but |so )?(?:mine|my|I)\b)")
# Where an explanation may follow an answer in one sentence.
_AFTERTHOUGHT = re.compile(r" (?:[-–—]{1,2}|->|→) ")


@dataclass
class Sentence:
    text: str
    voice: Voice

    def is_the_games(self) -> bool:
        return self.voice in (Voice.ASKS, Voice.EXPLAINS)


def is_question(text: str) -> bool:
    return text.rstrip('*_"”) ').endswith("?")


def sentences_of(text: str, wording: Wording) -> list[Sentence]:
    parts = filter(None, SENTENCE_END.split(text, MOST_SEGMENTS))
    return [sentence for part in parts for sentence in _by_voice(part, wording)]


def _by_voice(text: str, wording: Wording) -> list[Sentence]:
    """Parts "Describe what you see: a lake", and "rusty - this is your career"."""

    def sentence(part: str) -> Sentence:
        return Sentence(part, wording.voice_of(part))

    if (joint := _RUN_ON.search(text)) and not wording.is_word_for_word(words_of(text)):
        lead = sentence(text[: joint.end()].rstrip())
        if lead.is_the_games():
            return [lead, sentence(text[joint.end() :])]
    if joint := _AFTERTHOUGHT.search(text):
        last = sentence(text[joint.end() :])
        if last.voice == Voice.EXPLAINS:
            return [sentence(text[: joint.start()]), last]
    return [sentence(text)]


def free_sentences(text: str, wording: Wording, awaited: bool) -> list[Sentence]:
    """A line's sentences. Those of doubtful voice go to the game if they stand among its own.

    `awaited` says that the line comes straight after a question or a heading.
    """
    sentences = sentences_of(text, wording)
    voices = [sentence.voice for sentence in sentences]
    own = voices.index(Voice.OWN) if Voice.OWN in voices else len(voices)
    asked = [i for i in range(own) if voices[i] in (Voice.ASKS, Voice.WONDERS)]
    if Voice.EXPLAINS in voices[:own]:
        # An explanation runs on until the player speaks.
        for sentence in sentences[voices.index(Voice.EXPLAINS) : own]:
            sentence.voice = Voice.EXPLAINS
    elif asked and (not awaited or Voice.ASKS in voices):
        # "Something glints. It is a key. What does it open? (Be brief.)" is all one question.
        after = [sentence.text for sentence in sentences[asked[-1] + 1 :]]
        if all(is_question(text) or text.startswith("(") for text in after):
            return [Sentence(sentence.text, Voice.ASKS) for sentence in sentences]
    # A question is the game's if it starts a line, or follows one of the game's.
    among_questions = not awaited
    for sentence in sentences:
        if sentence.voice == Voice.WONDERS and among_questions:
            sentence.voice = Voice.ASKS
        among_questions = sentence.is_the_games() or sentences[0].voice == Voice.ASKS
    for sentence, following in pairwise(sentences):
        # "Then there's a cup. What kind?"
        leads_in = sentence.voice == Voice.PLAIN and following.voice == Voice.ASKS
        if leads_in and wording.is_familiar(words_of(sentence.text)):
            sentence.voice = Voice.ASKS
    return sentences


def labelled_answer(text: str, wording: Wording) -> str:
    """What follows a scene's label, less only what is beyond doubt the game's."""
    sentences = sentences_of(text, wording)
    kept: list[str] = []
    for sentence in sentences:
        if sentence.voice == Voice.EXPLAINS:
            # An explanation with no answer beside it is all that the player has given us.
            answered = kept or any(other.voice == Voice.OWN for other in sentences)
            if answered and not SECOND_PERSON.isdisjoint(words_of(sentence.text)):
                continue
        elif sentence.voice in (Voice.ASKS, Voice.WONDERS) and _is_echo(sentence.text, wording):
            continue
        kept.append(sentence.text)
    return " ".join(kept)


def _is_echo(sentence: str, wording: Wording) -> bool:
    """Not "Is it comfortable?", for "Not at all" would make no sense without it."""
    words = words_of(sentence)
    if len(words) < HABIT or not wording.is_familiar(words):
        return False
    if wording.is_word_for_word(words) and len(words) > HABIT:
        return True
    if not is_question(sentence):
        return bool(wording.scenes_named(sentence))
    return words[0] in ("what", "whats", "how") or "you" in words


def clauses_of(sentence: str, wording: Wording) -> Iterator[str]:
    """A sentence stays whole, unless it names one thing and then turns to another."""
    if len(wording.things_named(sentence)) < 2:
        yield sentence
        return
    held: list[str] = []
    current: set[str] = set()
    for clause in _CLAUSE_END.split(sentence, MOST_SEGMENTS):
        named = {m.thing for m in wording.mentions(clause) if m.role > Role.PASSING}
        if current and not named <= current:
            yield " ".join(held)
            held, current = [], set()
        held.append(clause)
        current |= named
    yield " ".join(held)
