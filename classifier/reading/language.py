"""Tells text in another language, whose words would be misread as English ("fast", "still").

It goes by word lists, because py3langid calls a quarter of short English answers foreign.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from classifier import english
from classifier.games.questionnaire import Questionnaire
from classifier.reading.counts import ANSWERS, Counts, Tally
from classifier.words import Text, common_nouns, plain_words, stem

_SCOPE = "#language"
# A few labelled answers in another language, among thousands, do not teach the model it.
_FOREIGN_SHARE_TO_READ_IT = 0.02
# Other languages have these words too, so they are no evidence of English.
_SHARED = {"a", "i", "an", "am", "in", "so", "no", "me", "on", "to", "do", "was", "is", "her", "we"}
_ENGLISH_GRAMMAR = english.FUNCTION_WORDS - _SHARED


class Language:
    def __init__(self, questionnaire: Questionnaire) -> None:
        self._questionnaire = questionnaire

    def learn(self, tally: Tally, texts: Sequence[Text], sign: int) -> None:
        foreign = sum(map(self._looks_foreign, texts))
        columns = [Counter({ANSWERS: len(texts) - foreign}), Counter({ANSWERS: foreign})]
        tally.add(_SCOPE, columns, sign)

    def is_foreign(self, counts: Counts, text: Text) -> bool:
        """False if the questionnaire, or a fair share of its labelled answers, is not English."""
        if not self.is_in_another_language(text):
            return False
        in_english, foreign = counts.rows(_SCOPE, [ANSWERS], width=2)[0].tolist()
        if foreign > _FOREIGN_SHARE_TO_READ_IT * (in_english + foreign):
            return False
        cued = self._one_word_cues.intersection(text.words)
        # With no answers to go by, any cue may be in this text's language.
        return not any(in_english == 0 or _is_foreign_word(word) for word in cued)

    def is_in_another_language(self, text: Text) -> bool:
        """Than the game's, whatever has been learned."""
        return self._looks_foreign(text) and self.game_is_in_english

    def _looks_foreign(self, text: Text) -> bool:
        """An English answer may quote a few foreign words, but it has more English than that."""
        if text.written.isascii() and english.word_list("foreign").isdisjoint(text.tokens):
            return False
        words = text.words
        foreign = [word for word in dict.fromkeys(words) if _is_foreign_word(word)]
        if len(foreign) <= sum(word in _ENGLISH_GRAMMAR for word in words):
            return False
        if len(foreign) > 1:
            return True
        # One foreign word may be part of a name, so another must be unfamiliar too.
        known = [
            w for w in words if {w, stem(w)} & self._one_word_cues or stem(w) in common_nouns()
        ]
        is_particle = foreign[0].isascii() and len(foreign[0]) <= len("de")
        return not is_particle and len(known) < max(len(words) - 1, 1)

    @cached_property
    def _cues(self) -> list[str]:
        categories = (category for *_, category in self._questionnaire.categories())
        return [cue for category in categories for cue in (*category.cues, *category.hints)]

    @cached_property
    def _one_word_cues(self) -> set[str]:
        return {cue.lower() for cue in self._cues if " " not in cue}

    @cached_property
    def game_is_in_english(self) -> bool:
        prompts = [scene.prompt for scene in self._questionnaire.scenes.values()]
        return not (_has_more_foreign_words(prompts) or _has_more_foreign_words(self._cues))


def _has_more_foreign_words(texts: list[str]) -> bool:
    words = plain_words(" ".join(texts))
    return sum(map(_is_foreign_word, words)) > sum(word in _ENGLISH_GRAMMAR for word in words)


def _is_foreign_word(word: str) -> bool:
    if word.isascii():
        return word in english.word_list("foreign")
    # A lone letter of another script is more often part of a face: ¯\_(ツ)_/¯.
    is_lone = len(word) == 1 and not unicodedata.name(word, "").startswith("CJK")
    return not (is_lone or word.isnumeric() or word in english.word_list("loans"))
