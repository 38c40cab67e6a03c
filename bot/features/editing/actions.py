"""Who may edit, and what an edit stores.

An edit is stored before Slack is answered, and not queued, so that the very next result has it.
"""

import logging
from dataclasses import dataclass

from bot.core.edits import changes_to, scenes_as_worded
from bot.core.game import SENSITIVE_OFF, Bot, Game
from bot.core.jobs import RetryLater
from bot.core.permissions import Refusal
from classifier.games.questionnaire import Scene, Wordings
from classifier.games.rewording import MORE_DETAIL, reworded, wordings_in
from classifier.portrait import paragraph
from storage.games import Edit

log = logging.getLogger("bear_test")


def require_editor(bot: Bot, user: str) -> None:
    if bot.readers:
        if user not in bot.readers:
            raise Refusal("Sorry, only the readers can change my words.")
        return
    try:
        is_admin = bot.workspace.is_admin(user)
    except RetryLater:
        raise Refusal("Slack could not tell me whether you are an admin. Try again.") from None
    if not is_admin:
        raise Refusal("Sorry, only a workspace admin can change my words.")


@dataclass(frozen=True)
class Spot:
    """One list of wordings, such as a category's sentences."""

    game: Game
    scene_id: str
    place: str

    @property
    def scene(self) -> Scene:
        """As it is worded now."""
        return scenes_as_worded(self.game)[self.scene_id]

    @property
    def wordings(self) -> Wordings:
        return wordings_in(self.scene)[self.place]

    @property
    def original(self) -> Wordings:
        return wordings_in(self.game.questionnaire.scenes[self.scene_id])[self.place]

    @property
    def is_edited(self) -> bool:
        return self.place in changes_to(self.game).get(self.scene_id, {})

    def paragraphs_with(self, wordings: Wordings) -> list[str]:
        """One that a player could get for each, with the first category of every other facet."""
        scene = self.scene
        labels = {facet.id: facet.labels[0] for facet in scene.facets.values()}
        facet, _, category = self.place.partition(".")
        if category:
            labels[facet] = category
        elif self.place == MORE_DETAIL:
            labels = {}
        with_each = [reworded(scene, {self.place: Wordings([wording])}) for wording in wordings]
        return [paragraph(one, labels, seed="") for one in with_each]

    def save(self, wordings: Wordings) -> None:
        """The original is no edit, so that it goes on following the game's file."""
        text = "" if wordings == self.original else "\n".join(wordings)
        self.game.store.edits.add(Edit(self.game.id, self.scene_id, self.place, text))
        log.info("the words of %s %s.%s were edited", self.game.name, self.scene_id, self.place)


def switch_sensitive_scenes(bot: Bot, off: bool) -> None:
    bot.store.facts.set(SENSITIVE_OFF, "yes" if off else "")
    log.info("the sensitive scenes were switched %s", "off" if off else "on")
