"""What people have taught that is not in the counts, for the analyzer to consult."""

from collections.abc import Sequence
from dataclasses import replace

from classifier.games.questionnaire import Questionnaire, Scene
from classifier.games.samples import TaughtCue
from storage.store import Store


class StoredMemory:
    """Taught words, under today's category ids."""

    def __init__(self, store: Store, questionnaire: Questionnaire) -> None:
        self._store = store
        self._questionnaire = questionnaire
        self._cached: tuple[str | None, dict[str, tuple[TaughtCue, ...]]] | None = None

    def taught_cues(self, scene: Scene) -> Sequence[TaughtCue]:
        """The same tuple for as long as they are unchanged, so that their finder can be kept."""
        version, cached = self._store.cues.version(), self._cached
        if cached is None or cached[0] != version:
            live = [cue for cue in self.cues_by_id().values() if self.is_live(cue)]
            scenes = self._questionnaire.scenes
            by_scene = {id: tuple(cue for cue in live if cue.scene == id) for id in scenes}
            cached = self._cached = (version, by_scene)
        return cached[1][scene.id]

    def cues_by_id(self) -> dict[int, TaughtCue]:
        current_id = self._questionnaire.current_id
        return {
            id: replace(cue, category=current_id(cue.scene, cue.facet, cue.category))
            for id, cue in self._store.cues.by_id().items()
        }

    def is_live(self, cue: TaughtCue) -> bool:
        return self._questionnaire.is_live(cue.scene, cue.facet, cue.category)
