"""Helps a reader to teach: which word to suggest as a cue, and which words tell already."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from classifier import english
from classifier.errors import BearTestError
from classifier.games.questionnaire import UNSTATED, Scene
from classifier.games.samples import Sample
from classifier.reading.analyzer import Analyzer
from classifier.reading.cues import CueFinder, cues_of
from classifier.text_files import tidy
from classifier.words import LONGEST_WORD, Text, Word, clauses, common_nouns, plain_words, stem

MAX_CUE_CHARACTERS = 60
# So that no word is shown that only one person has used.
_FEWEST_ANSWERS = 3


def cue_phrase(text: str) -> str:
    """A telling word or phrase, as it is stored."""
    if len(text) > MAX_CUE_CHARACTERS or len(clauses(text)) != 1:
        raise BearTestError(
            f"A cue is one word or short phrase, of up to {MAX_CUE_CHARACTERS} characters, "
            "with no commas or full stops in it."
        )
    return " ".join(tidy(text).casefold().split())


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
    weights = model.word_weights(analyzer.cached_counts(), words)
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
    is_word = word.written.isalpha() and 2 < len(word.written) < LONGEST_WORD
    return is_word and not is_grammar and not word.negated


def _is_common_elsewhere(analyzer: Analyzer, scene: str, word: str) -> bool:
    counts = analyzer.cached_counts()
    others = [other for other in analyzer.questionnaire.scenes if other != scene]
    using = sum(np.any(analyzer.model(other).word_weights(counts, [word])) for other in others)
    return bool(using > len(others) / 2)


def telling_words(
    analyzer: Analyzer, samples: Iterable[Sample], most: int = 6
) -> dict[tuple[str, str, str], list[str]]:
    """By scene, facet and category. The samples supply the spelling, since counts hold stems."""
    vocabulary: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sample in samples:
        vocabulary[sample.scene].update(sorted(set(plain_words(sample.text)) - english.NEGATORS))
    telling = {}
    for scene in analyzer.questionnaire.scenes.values():
        common = [w for w, n in vocabulary[scene.id].most_common() if n >= _FEWEST_ANSWERS]
        words = list({stem(word): word for word in reversed(common)}.values())
        uses = [vocabulary[scene.id][word] for word in words]
        model = analyzer.model(scene.id)
        weights = model.word_weights(analyzer.counts, words)
        for facet in scene.facets.values():
            block = weights[:, model.columns.spans[facet.id]]
            for i, category in enumerate(facet.categories):
                # A word that decides many answers tells more than one that decides a few.
                lead = (block[:, i] - np.delete(block, i, axis=1).max(axis=1)) * np.log1p(uses)
                best = np.argsort(-lead, kind="stable")[:most]
                telling[scene.id, facet.id, category] = [words[j] for j in best if lead[j] > 0]
    return telling
