"""What a test is made of: scenes, their facets, and each facet's categories."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from classifier.words import normalize

UNSTATED = "unstated"
MAX_OPTION = 30
BLANK = re.compile(r"\{([^{}]*)\}")
"""A place in a type's line that is filled in from the walk."""
BLANK_NAMES = ("clues", "traits")


def steady_number(seed: str, place: str) -> int:
    """A number that looks random, and is the same in every run for this seed and place."""
    # An accent is the same whether it was saved as one character or as two.
    text = normalize("NFC", f"{place}\n{seed}")
    digest = sha256(text.encode(errors="replace")).digest()
    return int.from_bytes(digest[:8])


class Wordings(tuple[str, ...]):
    """Several ways to say one thing."""

    def choose(self, seed: str, place: str) -> str:
        """With no seed it is the first, which is to be the plainest."""
        if not self:
            return ""
        return self[steady_number(seed, place) % len(self)] if seed else self[0]


_PLAIN_MORE_DETAIL = Wordings(["Say a little more, and I can read it."])
_NO_WORDINGS = Wordings()


@dataclass(frozen=True)
class Category:
    id: str
    emoji: str = ""
    sentence: Wordings = _NO_WORDINGS
    meaning: str = ""
    cues: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    """Weaker cues, which decide only when nothing says more."""
    fewest_things: int = 0
    """How many of the facet's `things` an answer names before it suggests this category."""
    was: tuple[str, ...] = ()
    layers: tuple[str, ...] = ()
    option: str = ""
    clue: str = ""
    """What the player saw or did, for a type's lines: "a dark forest"."""
    trait: str = ""
    """What that says of them, for a type's lines: "good night vision"."""
    retold: str = ""
    """What follows "Two of you" in a round: "slipped past the bear"."""

    @property
    def button(self) -> str:
        """The label on its button, when the player is asked."""
        label = self.option or self.meaning or self.id
        return label if len(label) <= MAX_OPTION else f"{label[: MAX_OPTION - 1].rstrip()}…"


@dataclass(frozen=True)
class Facet:
    id: str
    title: str
    categories: Mapping[str, Category]
    choice: str = ""
    decoys: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    """The nouns that the facet describes. A cue that describes another noun counts for less."""
    action: bool = False
    """Whether it is something that the writer does. The last thing done decides."""
    things: tuple[str, ...] = ()
    """What to count, for the categories with `fewest_things`."""
    unstated_layers: tuple[str, ...] = ()
    question: str = ""
    talk: Wordings = _NO_WORDINGS
    """Something for a team to talk about, once it has seen how it fell on this facet."""

    @property
    def asking(self) -> str:
        """The question that the player answers with one tap."""
        return self.question or self.choice or f"{self.title}: which fits best?"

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
    opening: Wordings = _NO_WORDINGS
    more_detail: Wordings = _PLAIN_MORE_DETAIL
    maybe: Wordings = _NO_WORDINGS
    stands_for: str = ""
    names: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()
    """In other languages. A word alone is too short for the encoder to tell what it names."""
    questions: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    layers: tuple[str, ...] = ()
    story: str = ""
    emoji: str = ""
    sensitive: bool = False
    """Too personal to show beside someone's name."""
    in_rounds: bool = False
    """Whether a round shows how the team split on it."""
    riddle: str = ""
    """The question with which a round quotes answers to it, for the team to guess whose."""

    @property
    def telling(self) -> str:
        """How the guided walk tells this scene."""
        choices = [facet.choice for facet in self.facets.values() if facet.choice]
        return self.story or " ".join([self.prompt, *choices])


@dataclass(frozen=True)
class PlayerType:
    """A headline for a whole walk. Its rules name readings as `scene.facet.category`."""

    id: str
    name: str
    lines: tuple[Wordings, ...]
    emoji: str = ""
    summary: str = ""
    """What the type is, in a line, for a round."""
    needs: tuple[str, ...] = ()
    """A walk must hold one of these, if any are listed."""
    unless: tuple[str, ...] = ()
    """A walk must hold none of these."""
    points: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Questionnaire:
    title: str
    scenes: Mapping[str, Scene]
    id: str = ""
    """What people call it in a command, as in `/bear walk cube`."""
    words_file: Path | None = field(default=None, compare=False)
    intro: str = ""
    about: str = ""
    """What a player should know before they begin."""
    disclaimer: str = ""
    example: str = ""
    retired: tuple[str, ...] = ()
    starter_files: tuple[Path, ...] = ()
    other_talk_files: tuple[Path, ...] = ()
    picture_folder: Path | None = None
    layers: tuple[str, ...] = ()
    care: bool = True
    types: Mapping[str, PlayerType] = field(default_factory=dict)
    scenes_for_type: int = 3

    def categories(self) -> Iterator[tuple[Scene, Facet, Category]]:
        for scene in self.scenes.values():
            for facet in scene.facets.values():
                for category in facet.categories.values():
                    yield scene, facet, category

    @property
    def sensitive_scenes(self) -> dict[str, Scene]:
        return {id: scene for id, scene in self.scenes.items() if scene.sensitive}

    @property
    def has_rounds(self) -> bool:
        """Only a file that says what a team may see can be played by one."""
        return any(scene.in_rounds for scene in self.scenes.values())

    @property
    def riddle_scene(self) -> Scene | None:
        return next((scene for scene in self.scenes.values() if scene.riddle), None)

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
