"""The bot's words as readers have edited them, now or when an older result was read."""

from bot.core.game import Bot, Game
from classifier.games.questionnaire import Scene, Wordings
from classifier.games.rewording import current_place, reworded
from storage.submissions import Submission


def changes_to(game: Game, last_edit: int | None = None) -> dict[str, dict[str, Wordings]]:
    """By scene and place, the edits that stood after that one, or that stand now."""
    scenes = game.questionnaire.scenes
    changes: dict[str, dict[str, Wordings]] = {}
    for edit in game.store.edits.of_game(game.id, up_to=last_edit):
        if edit.scene in scenes and (place := current_place(scenes[edit.scene], edit.place)):
            in_scene = changes.setdefault(edit.scene, {})
            if edit.text:
                in_scene[place] = Wordings(edit.text.splitlines())
            else:
                in_scene.pop(place, None)
    return changes


def scenes_as_worded(game: Game, last_edit: int | None = None) -> dict[str, Scene]:
    scenes = game.questionnaire.scenes
    changes = changes_to(game, last_edit).items()
    return {**scenes, **{id: reworded(scenes[id], in_scene) for id, in_scene in changes}}


def word_as_of_now(bot: Bot, submission: Submission) -> None:
    """For a result that is about to be shown for the first time."""
    if (newest := bot.store.edits.newest_id()) != submission.last_edit:
        bot.store.submissions.update(submission.id, last_edit=newest)
