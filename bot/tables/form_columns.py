"""Works out which columns of a form tool's export answer which scenes."""

import re
from collections.abc import Sequence

from bot.tables.rows import plain_name
from classifier.questionnaire import Questionnaire, Scene
from classifier.splitting.wording import Wording

_LONGEST_HEADING = 500
_SENTENCE_BREAK = re.compile(r"(?<=\D[.?!:]) | [-–—] ")
_ADDRESSED = re.compile(r"\byou\b", re.IGNORECASE)
_ABOUT_THE_SAME_THING = re.compile(
    r"\b(?:do you do|reach it|with it|is it|does it)\b", re.IGNORECASE
)


class FormColumns:
    def __init__(self, questionnaire: Questionnaire) -> None:
        self._scenes = questionnaire.scenes
        self._wording = Wording(questionnaire)

    def scenes_of(self, header: Sequence[str]) -> dict[str, str]:
        """By heading. A follow-up question that names no scene belongs to the scene before it."""
        columns: dict[str, str] = {}
        # These count only if another scene follows: a form's last questions are about other things.
        questions: list[str] = []
        last = None
        for heading in header:
            sentences = _SENTENCE_BREAK.split(heading[:_LONGEST_HEADING])
            asks = any(map(self._wording.is_prompt, sentences))
            if scene := self._scene_of(sentences, asks, set(columns.values())):
                columns |= dict.fromkeys(questions, last or scene) | {heading: scene}
                questions, last = [], scene
            elif last and _follows_up(self._scenes[last], heading):
                columns[heading] = last
            elif last and asks:
                questions.append(heading)
        return {heading: columns[heading] for heading in header if heading in columns}

    def _scene_of(self, sentences: list[str], asks: bool, taken: set[str]) -> str | None:
        wording, heading = self._wording, " ".join(sentences)
        if labelled := wording.scene_of_label(sentences[0]):
            return labelled
        for scene in self._scenes.values():
            if plain_name(scene.prompt) in plain_name(heading):
                return scene.id
        if wording.names_the_test(heading) or not (asks or _ADDRESSED.search(heading)):
            return None
        named = wording.scenes_named(heading)
        return next(iter([scene for scene in named if scene not in taken] or named), None)


def _follows_up(scene: Scene, heading: str) -> bool:
    wordings = [text for f in scene.facets.values() for text in (f.id, f.title, f.choice)]
    known = filter(None, map(plain_name, [*wordings, *scene.questions]))
    return plain_name(heading) in known or bool(_ABOUT_THE_SAME_THING.search(heading))
