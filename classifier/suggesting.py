"""Suggests a word to teach, after a reader has corrected a reading."""

import numpy as np

from classifier import english, numbers
from classifier.analyzer import Analyzer
from classifier.cues import CueFinder, cues_of
from classifier.questionnaire import UNSTATED, Scene
from classifier.words import Text, Word, common_nouns, plain_words, stem


def deciding_word(
    analyzer: Analyzer, scene: str, text: str, facet: str, category: str
) -> str | None:
    """The word of the text that would have decided it as a cue, if there is a good one.

    A good one is rare outside this scene, and no other label has a better claim to it. Of those,
    the one that leans furthest towards the category is chosen.
    """
    if category == UNSTATED or analyzer.is_foreign(text):
        return None
    words = _candidates(analyzer.questionnaire.scenes[scene], text, facet)
    words = [word for word in words if not _is_common_elsewhere(analyzer, scene, word)]
    if not words:
        return None
    model = analyzer.model(scene)
    weights = model.word_weights(analyzer.kept_counts(), words)
    own, span = model.columns.index[facet, category], model.columns.spans[facet]
    rivals = [column for column in range(span.start, span.stop) if column != own]
    leads = weights[:, own] - weights[:, rivals].max(axis=1)
    # Before the correction is learned a new word leans no way, and a long one is likelier to tell.
    lead, _, word = max(zip(leads.tolist(), map(len, words), words, strict=True))
    return word if lead >= 0 else None


def _candidates(scene: Scene, text: str, facet: str) -> list[str]:
    """The words that might describe something, and that none of the facet's cues has taken."""
    finder = CueFinder(cue for cue in cues_of(scene) if cue.facet == facet)
    subjects = {stem(word) for word in plain_words(" ".join([*scene.names, scene.title]))}
    words = []
    for clause in Text(text).clauses:
        taken = {i for _, start, stop in finder.find(clause) for i in range(start, stop)}
        free = (word for i, word in enumerate(clause) if i not in taken)
        words += [word for word in free if _is_content(word) and word.stem not in subjects]
    # A common noun is the last resort: it seldom means the same in the next answer.
    describing = [word for word in words if word.stem not in common_nouns()]
    return list(dict.fromkeys(word.written for word in describing or words))


def _is_content(word: Word) -> bool:
    is_grammar = word.written in english.FUNCTION_WORDS or word.written in english.DEGREES
    is_word = word.written.isalpha() and 2 < len(word.written) < numbers.LONGEST_WORD
    return is_word and not is_grammar and not word.negated


def _is_common_elsewhere(analyzer: Analyzer, scene: str, word: str) -> bool:
    counts, others = (
        analyzer.kept_counts(),
        [s for s in analyzer.questionnaire.scenes if s != scene],
    )
    using = sum(np.any(analyzer.model(other).word_weights(counts, [word])) for other in others)
    return bool(using > len(others) / 2)
