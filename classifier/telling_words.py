"""Each category's most telling words, by the model's own weights."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from classifier.analyzer import Analyzer
from classifier.english import NEGATORS
from classifier.samples import Sample
from classifier.words import plain_words, stem

# So that no word is shown that only one person has used.
_FEWEST_ANSWERS = 3


def telling_words(
    analyzer: Analyzer, samples: Iterable[Sample], most: int = 6
) -> dict[tuple[str, str, str], list[str]]:
    """By scene, facet and category. The samples supply the spelling, since counts hold stems."""
    vocabulary: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sample in samples:
        vocabulary[sample.scene].update(sorted(set(plain_words(sample.text)) - NEGATORS))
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
