"""What every use case works with."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.settings import Settings
from classifier.analyzer import Analyzer
from classifier.questionnaire import Questionnaire, Scene
from classifier.samples import TaughtCue
from classifier.splitting import Splitter
from storage.store import Store


@dataclass
class Core:
    settings: Settings
    store: Store
    analyzer: Analyzer
    chance: random.Random = field(default_factory=random.Random)

    @property
    def questionnaire(self) -> Questionnaire:
        return self.analyzer.questionnaire

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter(self.analyzer)

    @cached_property
    def fingerprint(self) -> str:
        return self.analyzer.fingerprint()

    def is_reader(self, user: str) -> bool:
        return user in self.settings.readers

    def teaches(self, user: str) -> bool:
        return not self.settings.readers or self.is_reader(user)


@dataclass
class StoredMemory:
    """Labelled texts and taught cues, under today's category ids."""

    store: Store
    questionnaire: Questionnaire

    def labels_for(self, scene: Scene, text: str) -> dict[str, str]:
        labels = self.store.labels.newest_for_text(scene.id, text, scene.facets) if text else {}
        current = {facet: scene.facets[facet].current_id(x) for facet, x in labels.items()}
        return {facet: x for facet, x in current.items() if x in scene.facets[facet].labels}

    def taught_cues(self, scene: Scene) -> Sequence[TaughtCue]:
        return [
            replace(cue, category=scene.facets[cue.facet].current_id(cue.category))
            for cue in self.store.cues.of_scene(scene.id)
            if self.questionnaire.is_live(cue.scene, cue.facet, cue.category)
        ]
