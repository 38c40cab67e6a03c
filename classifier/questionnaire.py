"""What a test is made of: scenes, their facets, and each facet's categories."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

UNSTATED = "unstated"


@dataclass(frozen=True)
class Category:
    id: str
    emoji: str = ""
    sentence: str = ""
    meaning: str = ""
    cues: tuple[str, ...] = ()
    was: tuple[str, ...] = ()
    layers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Facet:
    id: str
    title: str
    categories: Mapping[str, Category]
    choice: str = ""
    decoys: tuple[str, ...] = ()
    unstated_layers: tuple[str, ...] = ()

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Everything that the facet can be read as. `unstated` always comes last."""
        return (*self.categories, UNSTATED)

    def current_id(self, label: str) -> str:
        """What a stored label is called today, after any rename or merge."""
        return next((c.id for c in self.categories.values() if label in c.was), label)


@dataclass(frozen=True)
class Scene:
    id: str
    title: str
    facets: Mapping[str, Facet]
    prompt: str = ""
    opening: str = ""
    more_detail: str = "Say a little more, and I can read it."
    stands_for: str = ""
    names: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    layers: tuple[str, ...] = ()

    def paragraph(self, labels: Mapping[str, str]) -> str:
        """The opening, then one sentence for each facet that the answer spoke to."""
        sentences = [
            facet.categories[labels[facet.id]].sentence
            for facet in self.facets.values()
            if labels.get(facet.id) in facet.categories
        ]
        return " ".join([self.opening, *(sentences or [self.more_detail])]).strip()


@dataclass(frozen=True)
class Questionnaire:
    title: str
    scenes: Mapping[str, Scene]
    intro: str = ""
    disclaimer: str = ""
    example: str = ""
    retired: tuple[str, ...] = ()
    starter_files: tuple[Path, ...] = ()
    other_talk_files: tuple[Path, ...] = ()
    picture_folder: Path | None = None
    layers: tuple[str, ...] = ()
    care: bool = True

    def categories(self) -> Iterator[tuple[Scene, Facet, Category]]:
        for scene in self.scenes.values():
            for facet in scene.facets.values():
                for category in facet.categories.values():
                    yield scene, facet, category

    def facet(self, scene: str, facet: str) -> Facet | None:
        return self.scenes[scene].facets.get(facet) if scene in self.scenes else None

    def current_id(self, scene: str, facet: str, label: str) -> str:
        found = self.facet(scene, facet)
        return found.current_id(label) if found else label

    def is_live(self, scene: str, facet: str, label: str) -> bool:
        found = self.facet(scene, facet)
        return found is not None and found.current_id(label) in found.labels

    def is_retired(self, scene: str, facet: str, label: str) -> bool:
        paths = (scene, f"{scene}.{facet}", f"{scene}.{facet}.{label}")
        return any(path in self.retired for path in paths)

    def scene_named(self, name: str) -> Scene | None:
        """The scene with this id, title or synonym, in any letter case."""
        return self._scenes_by_name.get(" ".join(name.casefold().split()).removeprefix("the "))

    @cached_property
    def _scenes_by_name(self) -> dict[str, Scene]:
        scenes = self.scenes.values()
        synonyms = {name.casefold(): s for s in scenes for name in (*s.names, s.title)}
        return synonyms | dict(self.scenes)
