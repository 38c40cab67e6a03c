"""Helps a reader to teach: what can be a cue, and which words tell already."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from classifier import english
from classifier.errors import BearTestError
from classifier.games.samples import Sample
from classifier.reading.analyzer import Analyzer
from classifier.text_files import tidy
from classifier.words import clauses, plain_words, stem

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
        weights = model.word_weights(analyzer.sources(), words)
        for facet in scene.facets.values():
            block = weights[:, model.columns.spans[facet.id]]
            for i, category in enumerate(facet.categories):
                # A word that decides many answers tells more than one that decides a few.
                lead = (block[:, i] - np.delete(block, i, axis=1).max(axis=1)) * np.log1p(uses)
                best = np.argsort(-lead, kind="stable")[:most]
                telling[scene.id, facet.id, category] = [words[j] for j in best if lead[j] > 0]
    return telling
