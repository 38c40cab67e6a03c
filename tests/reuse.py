"""Slow steps whose result is always the same are done once in each process, and then reused.

The real code still does each of them. The tests that start `bear-test` as a process reuse nothing.
"""

from copy import deepcopy
from functools import cache

from bot.slack import painting
from classifier.games.loading import load_questionnaire
from classifier.reading import analyzer
from classifier.reading.analyzer import Analyzer


def reuse_slow_steps(patch):
    built_in = load_questionnaire()
    count = Analyzer.starting_counts
    draw, new_model = painting.draw_apart, analyzer.MODELS[analyzer.DEFAULT_MODEL]
    counted = {}

    def starting_counts(self):
        key = self.fingerprint()
        if key not in counted:
            counted[key] = count(self)
        return deepcopy(counted[key])

    models = cache(lambda id: new_model(built_in.scenes[id]))
    pictures = cache(lambda layers: draw(built_in, layers))

    def model(scene):
        return models(scene.id) if scene is built_in.scenes.get(scene.id) else new_model(scene)

    def picture(questionnaire, layers):
        return pictures(layers) if questionnaire is built_in else draw(questionnaire, layers)

    patch.setattr(Analyzer, "starting_counts", starting_counts)
    patch.setitem(analyzer.MODELS, analyzer.DEFAULT_MODEL, model)
    patch.setattr(painting, "draw_apart", picture)
