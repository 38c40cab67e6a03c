"""Works out which columns of a form tool's export answer which scenes.

A column that is wrongly left out is reported, and one that is wrongly joined changes a reading.
So a question is a follow-up only if every word of it belongs to the scene.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

from bot.cli.files.table import Table, plain_name
from classifier.games.questionnaire import Questionnaire, Scene
from classifier.splitting.wording import Wording
from classifier.words import stem

_LONGEST_HEADING = 500
_PART_BREAK = re.compile(r"(?<=\D[.?!:])\s+|\s[-–—]\s|\s\[|\n")
_DECORATION = re.compile(
    r"^\W*(?:q(?:uestion)? ?)?\d+[a-z]?\b\W*"  # its number
    r"|(?<=\?)[_.]?\d+$|\((?:\d+|optional|required)\)"  # the mark of a repeat, or a note
    r"|<[^<>]*>|\*",  # markup
    re.I,
)
_NO_WORDS = re.compile(r"[\d\s.,:/%-]+|true|false", re.I)
_BEFORE_AN_OPTION = re.compile(r"\s-\s|\s\[")
_QUIZ_MARK = re.compile(r"^(?:points|feedback|score) - |(?:\[| - )(?:score|feedback)\]?$", re.I)
_TELLS_THE_STORY = re.compile(r"[^?]*[.!] |.*\b(?:imagine|what kind of)\b", re.I)
_INSTRUCTS = re.compile(r"(?:please )?(?:describe|imagine|picture|tell|say|elaborate)\b", re.I)
_ADDRESSED = re.compile(r"\byou\b", re.I)
_NEW_THING = re.compile(r"\ban? (\w+(?: \w+)?)", re.I)
_ABOUT_THE_PLAYER = re.compile(
    r"\b(?:(?:are|have|did|were|about|describe) you|we|anything (?:else|more)|was it"
    r"|you (?:ever|usually|have|live|work|want an?|like(?! it| to))|(?:each|every) day)\b",
    re.I,
)
_YOUR = re.compile(r"\byour\b(?! (?:first )?(?:reaction|response))", re.I)
_POINTS_BACK = {"it", "its", "they", "them", "there", "one"}
_FOLLOW_UP_WORDS = """
    a about an and any anything are around as at be by can could describe detail do does feel for
    from get go happen how if in inside into is it its kind like look made make me more next not now
    of on one or please react reaction reach say see so sort tell that the them then there they to
    type up us what when which why will with would you your colour color size shape big tall high
    material condition across add anyone before elaborate has other past pick respond s side want
"""


def _stems(texts: Iterable[str]) -> set[str]:
    return {stem(word) for text in texts for word in plain_name(text).split()}


class _Vocabulary:
    """The words that a question about one scene may use."""

    def __init__(self, scene: Scene) -> None:
        facets = scene.facets.values()
        categories = [category for facet in facets for category in facet.categories.values()]
        asked = [*scene.questions, *(x for f in facets for x in (f.id, f.title, f.choice))]
        self.questions = set(map(plain_name, asked)) - {""}
        self.subjects = _stems([scene.id, scene.title, *scene.names, *scene.subjects])
        self.narrow = _stems([_FOLLOW_UP_WORDS, scene.prompt, *asked, *(c.id for c in categories)])
        cues = (cue for category in categories for cue in category.cues)
        self.wide = self.narrow | self.subjects | _stems([*scene.words, *cues])
        actions = (c for facet in facets if facet.choice for c in facet.categories.values())
        self.options = self.narrow | _stems(cue for action in actions for cue in action.cues)

    def covers(self, question: str) -> bool:
        """The scene's many cue words count only in a question that points back to it."""
        words = _stems([question])
        if words & self.subjects:
            return words <= self.wide and not _ABOUT_THE_PLAYER.search(question)
        if _ABOUT_THE_PLAYER.search(question) or _YOUR.search(question):
            return False
        points_back = _POINTS_BACK.intersection(plain_name(question).split())
        return bool(words) and words <= (self.wide if points_back else self.narrow)


class Form:
    def __init__(self, questionnaire: Questionnaire, table: Table) -> None:
        self._table = table
        scenes = questionnaire.scenes.values()
        self._prompts = {s.id: plain_name(s.prompt) for s in scenes}
        self._wording = Wording(questionnaire)
        # Slow to make, and most tables need none.
        self._vocabulary = cache(lambda id: _Vocabulary(questionnaire.scenes[id]))
        choices = [
            (plain_name(f.choice), s.id) for s in scenes for f in s.facets.values() if f.choice
        ]
        asked = Counter(choice for choice, _ in choices)
        self._own_choices = {choice: scene for choice, scene in choices if asked[choice] == 1}

    def scenes_of(
        self, header: Iterable[str], filled: Mapping[str, set[str]] | None = None
    ) -> dict[str, str]:
        """Each heading's scene. `filled` has the cells under each, once the rows are read."""
        cells = {heading: filled[heading] if filled else set() for heading in header}
        headings = [h for h in cells if self._table.given_role(h) or not _is_a_mark(h, cells)]
        stated = {heading: self._stated_scene(heading) for heading in headings}
        columns: dict[str, str] = {}
        asked: set[tuple[str | None, str]] = set()
        before = None
        for heading in headings:
            scene, question = stated[heading], _DECORATION.sub("", heading).strip()
            if not scene and not self._table.given_role(heading):
                taken = {*filter(None, stated.values()), *columns.values()}
                scene = self._named_scene(heading, taken, before)
                if not scene and before and (before, question) not in asked:
                    scene = before if self._follows_up(question, cells[heading], before) else None
            if scene:
                columns[heading] = scene
            asked.add((scene, question))
            before = scene
        return columns

    def quotes_a_prompt(self, heading: str) -> str | None:
        name = plain_name(heading[:_LONGEST_HEADING])
        return next((id for id, prompt in self._prompts.items() if prompt and prompt in name), None)

    def is_question(self, heading: str) -> bool:
        return any(map(self._wording.is_prompt, _parts(heading)))

    def asks_about_several_scenes(self, headings: Iterable[str]) -> bool:
        """Answers may name scenes too, but only a header asks about them."""
        columns = self.scenes_of(headings)
        return len({columns[heading] for heading in columns if self.is_question(heading)}) > 1

    def _stated_scene(self, heading: str) -> str | None:
        """The scene that the user gave it, or that it is the name, prompt or choice of."""
        if role := self._table.given_role(heading):
            return next((id for id in self._prompts if plain_name(id) == plain_name(role)), None)
        first, *rest = _parts(heading) or [""]
        label = self._wording.scene_of_label
        if stated := label(first) or label(heading[:80]) or self.quotes_a_prompt(heading):
            return stated
        if chosen := self._own_choices.get(plain_name(first)):
            return chosen
        # A grid of boxes has one question, and a scene for each box.
        return label(rest[-1]) if rest and _INSTRUCTS.match(first) else None

    def _named_scene(self, heading: str, taken: set[str], last: str | None) -> str | None:
        """The scene that a question in other words is about."""
        text = " ".join(_parts(heading))
        if self._wording.names_the_test(text):
            return None
        if not self.is_question(heading) and not _ADDRESSED.search(text):
            return None
        # "On the path you see a cup" is about the cup.
        named = self._wording.scenes_named(" ".join([*_NEW_THING.findall(text), text]))
        personal = _ABOUT_THE_PLAYER.search(text) or _YOUR.search(text)
        may_open_a_scene = not personal or _TELLS_THE_STORY.match(text)
        for scene in named:
            if scene not in taken and (may_open_a_scene or self._vocabulary(scene).covers(text)):
                return scene
        named.sort(key=lambda scene: scene != last)
        return next((scene for scene in named if self._vocabulary(scene).covers(text)), None)

    def _follows_up(self, heading: str, cells: set[str], scene: str) -> bool:
        vocabulary = self._vocabulary(scene)
        question = _BEFORE_AN_OPTION.split(heading[:_LONGEST_HEADING])[0]
        if "?" in question or _INSTRUCTS.match(question) or self.is_question(question):
            return plain_name(question) in vocabulary.questions or vocabulary.covers(question)
        # Typeform gives each option a column, which holds nothing but its own heading.
        is_option = cells <= {heading} and _stems([heading]) <= vocabulary.options
        return is_option or plain_name(question) in vocabulary.questions


def _parts(heading: str) -> list[str]:
    parts = _PART_BREAK.split(_DECORATION.sub("", heading[:_LONGEST_HEADING]))
    return [part.strip(" ]") for part in parts if part.strip(" ]")]


def _is_a_mark(heading: str, cells: Mapping[str, set[str]]) -> bool:
    """Ratings, or a quiz's "Points - " and the question again, in the owner's language."""
    if cells[heading] and all(map(_NO_WORDS.fullmatch, cells[heading])):
        return True
    question = heading.partition(" - ")[2]
    return bool(_QUIZ_MARK.search(heading)) or (" " in question and question in cells)
