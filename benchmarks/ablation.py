"""What reading loses without each of its parts. A part that costs nothing should go."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import chain
from unittest.mock import patch

import numpy as np

from benchmarks import common
from benchmarks.common import fresh_analyzer, labelled, real_sets
from classifier.games.loading import load_questionnaire
from classifier.games.questionnaire import Category, Facet
from classifier.reading import bayes, cues, matches, refusals
from classifier.reading.counts import empty_columns
from classifier.reading.evaluation import outcomes_of, report


def returning(owner: object, name: str, value: object) -> AbstractContextManager:
    return patch.object(owner, name, lambda *arguments: value)


def with_facets(change: Callable[[Facet], Facet]) -> AbstractContextManager:
    game = load_questionnaire()
    scenes = {
        id: replace(scene, facets={name: change(facet) for name, facet in scene.facets.items()})
        for id, scene in game.scenes.items()
    }
    return returning(common, "load_questionnaire", replace(game, scenes=scenes))


def with_categories(change: Callable[[Category], Category]) -> AbstractContextManager:
    return with_facets(
        lambda facet: replace(
            facet, categories={id: change(x) for id, x in facet.categories.items()}
        )
    )


def zeros(model: bayes.Bayes, *arguments: object) -> np.ndarray:
    return np.zeros(model.columns.width)


def no_seeds(model: bayes.Bayes) -> list:
    return empty_columns(model.columns.width)


WITHOUT = {
    "Nothing": nullcontext(),
    "The prior": patch.object(bayes.Bayes, "log_prior", zeros),
    "The pattern of cues": patch.object(bayes.Bayes, "cue_log_likelihood", zeros),
    "All words": patch.object(bayes, "WEIGHT_OF_WORDS", 0),
    "Pairs of words": returning(bayes, "pairs_of", []),
    "Beginnings of words": returning(bayes, "beginnings_of", []),
    "The best clause": returning(bayes, "best_clause", 0),
    "Focus": returning(bayes.Bayes, "focus", 0.7),
    "Damping": patch.object(bayes, "damping", lambda length: 2),
    "The need for grounds": returning(bayes.Bayes, "has_grounds", True),
    "Counting the cues' words": patch.object(bayes.Bayes, "seeds", no_seeds),
    "All cues and hints": with_categories(lambda x: replace(x, cues=(), hints=())),
    "Hints": with_categories(lambda x: replace(x, hints=())),
    "Decoys": with_facets(lambda x: replace(x, decoys=())),
    "Counting things": with_facets(lambda x: replace(x, things=())),
    "What a cue describes": returning(matches._Subjects, "_describes_another", False),
    "Who does an action": returning(matches._Subjects, "_is_done_by_another", False),
    "A cue beats a hint, and the last action wins": returning(matches, "_overrule", None),
    "Negated cues": returning(matches, "_deny", None),
    "Refusals": returning(refusals, "_signs", frozenset()),
    "A word inside a cue": returning(cues.CueFinder, "_may_interrupt", False),
    "Words that only share a stem": returning(cues, "_is_another_word", False),
    "The closest spelling": patch.object(cues, "_closest", lambda found, words: found[0]),
}


def main() -> None:
    written = ("dev-chat", "dev-short", "dev-stories", "untidy", "refusals", "lookalikes")
    sets = [real_sets(), labelled("passages"), [x for name in written for x in labelled(name)]]
    print("| Without | Real | Passages | Written answers | All |")
    for name, removal in WITHOUT.items():
        with removal:
            analyzer = fresh_analyzer()
            outcomes = [[outcomes_of(analyzer, sample) for sample in x] for x in sets]
        reports = map(report, [*outcomes, list(chain.from_iterable(outcomes))])
        print(f"| {name} |", *(f"{x.f1:.3f} |" for x in reports), flush=True)


if __name__ == "__main__":
    main()
