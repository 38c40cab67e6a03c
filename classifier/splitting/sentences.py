"""Cuts a line into sentences, and tells the player's from the test's."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from classifier.splitting import english, patterns
from classifier.splitting.mentions import Role
from classifier.splitting.tuning import MOST_SEGMENTS, OPENING_WORDS, PHRASE_WORDS
from classifier.splitting.wording import Voice, Wording, words_of

_THE_TEST = (Voice.ASKS, Voice.EXPLAINS)


@dataclass
class Sentence:
    text: str
    words: list[str]
    voice: Voice

    def is_the_tests(self) -> bool:
        return self.voice in _THE_TEST

    def is_question(self) -> bool:
        return is_question(self.text)

    def is_greeting(self) -> bool:
        return len(self.words) < PHRASE_WORDS and english.greets(self.words)


def is_question(text: str) -> bool:
    return text.rstrip('*_"”) ').endswith("?")


def sentences_of(text: str, wording: Wording) -> list[Sentence]:
    parts = filter(None, patterns.SENTENCE_END.split(text, MOST_SEGMENTS))
    return [sentence for part in parts for sentence in _by_voice(part, wording)]


def _sentence(text: str, wording: Wording) -> Sentence:
    words = words_of(text)
    return Sentence(text, words, wording.voice_of(text, words))


def _by_voice(text: str, wording: Wording) -> list[Sentence]:
    """Parts "Describe what you see: a lake", and "rusty - this is your career"."""
    whole = _sentence(text, wording)
    joint = patterns.RUN_ON.search(text)
    if joint and not wording.is_word_for_word(whole.words):
        lead = _sentence(text[: joint.end()].rstrip(), wording)
        if lead.is_the_tests() and (":" not in joint[0] or _heads_an_answer(lead, wording)):
            return [lead, _sentence(text[joint.end() :], wording)]
    if joint := patterns.AFTERTHOUGHT.search(text):
        first = _sentence(text[: joint.start()], wording)
        last = _sentence(text[joint.end() :], wording)
        if last.voice == Voice.EXPLAINS and not wording.scene_of_label(first.text):
            return [first, last]
    return [whole]


def _heads_an_answer(lead: Sentence, wording: Wording) -> bool:
    """As "You described the cup as:" does, but not "You can see for miles:"."""
    without_colon = _sentence(lead.text[:-1], wording)
    return without_colon.is_the_tests() or bool(wording.scenes_named(lead.text))


def free_sentences(text: str, wording: Wording, awaited: bool) -> list[Sentence]:
    """A line's sentences. Those of doubtful voice go to the test if they stand among its own.

    `awaited` says that the line comes straight after a question or a heading.
    """
    sentences = sentences_of(text, wording)
    voices = [sentence.voice for sentence in sentences]
    own = voices.index(Voice.OWN) if Voice.OWN in voices else len(voices)
    for sentence in sentences[own:]:
        # In the middle of a story, "you" is mostly the reader, or anyone.
        if sentence.voice == Voice.ASKS and not wording.is_familiar(sentence.words):
            sentence.voice = Voice.PLAIN
    asked = [i for i in range(own) if voices[i] in (Voice.ASKS, Voice.WONDERS)]
    if Voice.EXPLAINS in voices[:own]:
        # An explanation runs on until the player speaks.
        _give(sentences[voices.index(Voice.EXPLAINS) : own], Voice.EXPLAINS)
    elif asked and _is_all_question(sentences, asked, awaited):
        _give(sentences, Voice.ASKS)
    _settle_questions(sentences, awaited)
    for sentence, after in pairwise(sentences):
        # "Then there's a cup. What kind?"
        leads_in = sentence.voice == Voice.PLAIN and after.voice == Voice.ASKS
        if (
            leads_in
            and wording.things_among(sentence.words)
            and wording.is_familiar(sentence.words)
        ):
            sentence.voice = Voice.ASKS
    return sentences


def _is_all_question(sentences: list[Sentence], asked: list[int], awaited: bool) -> bool:
    """As in "Something glints. It is a key. What does it open? (Be brief.)"."""
    after = sentences[asked[-1] + 1 :]
    if not all(s.is_question() or s.text.startswith("(") for s in after):
        return False
    return not awaited or any(s.voice == Voice.ASKS for s in sentences)


def _settle_questions(sentences: list[Sentence], awaited: bool) -> None:
    """A question is the test's if it starts a line, or follows one of the test's."""
    among_questions = not awaited
    is_interview = False
    for i, sentence in enumerate(sentences):
        asks = sentence.is_question() and sentence.voice != Voice.OWN
        follows_one = asks and among_questions and i > 0
        if follows_one or (sentence.voice == Voice.WONDERS and (among_questions or is_interview)):
            sentence.voice = Voice.ASKS
        among_questions = sentence.is_the_tests()
        is_interview = sentences[0].voice == Voice.ASKS


def labelled_sentences(text: str, wording: Wording) -> list[Sentence]:
    """After a scene's label, only what is beyond doubt is the test's."""
    sentences = sentences_of(text, wording)
    # An explanation with no answer beside it is all that the player has given us.
    answered = any(sentence.voice == Voice.OWN for sentence in sentences)
    for sentence in sentences:
        if sentence.voice == Voice.EXPLAINS:
            addressed = not english.SECOND_PERSON.isdisjoint(sentence.words)
            is_the_tests = answered and addressed and bool(patterns.EXPLAINS.search(sentence.text))
        else:
            is_the_tests = _is_echo(sentence, wording)
        if is_the_tests:
            sentence.voice = Voice.EXPLAINS if sentence.voice == Voice.EXPLAINS else Voice.ASKS
        else:
            sentence.voice, answered = Voice.PLAIN, True
    return sentences


def _is_echo(sentence: Sentence, wording: Wording) -> bool:
    """Not "Is it comfortable?", for "Not at all" would make no sense without it."""
    if wording.is_word_for_word(sentence.words) and len(sentence.words) > OPENING_WORDS:
        return True
    if sentence.voice not in (Voice.ASKS, Voice.WONDERS) or not wording.is_familiar(sentence.words):
        return False
    if not sentence.is_question():
        return bool(wording.scenes_named(sentence.text))
    is_open = sentence.words[0] in ("what", "whats", "how") and len(sentence.words) >= OPENING_WORDS
    return is_open or "you" in sentence.words


def _give(sentences: list[Sentence], voice: Voice) -> None:
    for sentence in sentences:
        sentence.voice = voice


def clauses_of(sentence: Sentence, wording: Wording) -> Iterator[str]:
    """A sentence stays whole, unless it names one thing and then turns to another."""
    if len(wording.things_among(sentence.words)) < 2:
        yield sentence.text
        return
    held: list[str] = []
    current: set[str] = set()
    for clause in patterns.CLAUSE_END.split(sentence.text, MOST_SEGMENTS):
        mentions = wording.mentions(clause)
        new = [m for m in mentions if m.thing not in current and m.role > Role.PASSING]
        if new and current:
            yield " ".join(held)
            held, current = [], set()
        held.append(clause)
        current.update(m.thing for m in mentions if m.role > Role.PASSING)
    yield " ".join(held)
