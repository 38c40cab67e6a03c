"""Slow steps whose result is always the same are done once, and then reused.

The real code still does each of them. The tests that start `bear-test` as a process reuse nothing.
"""

import pickle
from functools import cache

from filelock import FileLock

import classifier.splitting
from bot.slack import painting
from classifier.games.files import GAMES, built_in_games
from classifier.games.loading import load_questionnaire
from classifier.reading import analyzer
from classifier.reading.analyzer import Analyzer
from classifier.reading.scene_reader import DEFAULT_MODEL, SceneReader

BUILT_IN = {id: load_questionnaire(GAMES / id) for id in built_in_games()}


def made_once(path, make):
    """The first of pytest's processes to need the file makes it, and the others wait."""
    with FileLock(f"{path}.making"):
        if not path.exists():
            make(path)
    return path


def reuse_slow_steps(patch, folder):
    _reuse_counts(patch, folder)
    scenes = [scene for game in BUILT_IN.values() for scene in game.scenes.values()]
    readers = {id(x): SceneReader(x, DEFAULT_MODEL) for x in scenes}

    def reused_reader(scene, model):
        return (model == DEFAULT_MODEL and readers.get(id(scene))) or SceneReader(scene, model)

    patch.setattr(analyzer, "SceneReader", reused_reader)
    patch.setattr(classifier.splitting, "Wording", _for_the_built_in(classifier.splitting.Wording))
    patch.setattr(painting, "draw_apart", _for_the_built_in(painting.draw_apart))


def _is_built_in(questionnaire):
    return BUILT_IN.get(questionnaire.id) is questionnaire


def _for_the_built_in(function):
    remembered = cache(lambda id, *more: function(BUILT_IN[id], *more))
    return lambda x, *more: remembered(x.id, *more) if _is_built_in(x) else function(x, *more)


def _reuse_counts(patch, folder):
    count, fingerprint = Analyzer.starting_counts, Analyzer.fingerprint
    fingerprints = {}

    def reused_fingerprint(self):
        if not _is_built_in(self.questionnaire):
            return fingerprint(self)
        key = (
            self.questionnaire.id,
            self.model_name,
            bool(self.meaning),
            analyzer.COUNTING_VERSION,
        )
        return fingerprints.get(key) or fingerprints.setdefault(key, fingerprint(self))

    def reused_counts(self):
        def make(path):
            path.write_bytes(pickle.dumps(count(self)))

        return pickle.loads(made_once(folder / self.fingerprint(), make).read_bytes())

    patch.setattr(Analyzer, "fingerprint", reused_fingerprint)
    patch.setattr(Analyzer, "starting_counts", reused_counts)
