"""Words one scene's readings as a paragraph."""

from collections.abc import Collection, Mapping

from classifier.questionnaire import Scene, steady_number


def paragraph(
    scene: Scene, labels: Mapping[str, str], seed: str, unsure: Collection[str] = ()
) -> str:
    """The opening, then a sentence for each stated facet, as a maybe if it is in `unsure`.

    Each wording depends on the seed and its own place alone, so that correcting or confirming
    one facet leaves every other sentence as it was.
    """
    sentences = []
    for position, facet in enumerate(scene.facets.values()):
        category = facet.categories.get(labels.get(facet.id, ""))
        if category is None:
            continue
        sentence = category.sentence.choose(seed, f"{scene.id}.{facet.id}")
        if facet.id in unsure:
            sentence = _as_maybe(sentence, scene, position, seed)
        sentences.append(sentence)
    if not sentences:
        sentences.append(scene.more_detail.choose(seed, f"{scene.id} more_detail"))
    return " ".join([scene.opening.choose(seed, f"{scene.id} opening"), *sentences]).strip()


def _as_maybe(sentence: str, scene: Scene, position: int, seed: str) -> str:
    if not scene.maybe:
        return sentence
    # Facets take the maybes in turn, so that a paragraph does not hedge twice in the same words.
    turn = steady_number(seed, f"{scene.id} maybe") + position
    maybe = scene.maybe[turn % len(scene.maybe)]
    if maybe.endswith((":", ".")) or sentence.startswith(("I ", "I'", "I’")):
        return f"{maybe} {sentence}"
    return f"{maybe} {sentence[0].lower()}{sentence[1:]}"
