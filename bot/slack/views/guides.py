"""Explanations: the help, the emoji key, why a reading came out so, and the taught words."""

from collections.abc import Sequence

from bot.core import Core
from bot.results import Result
from bot.slack.markup import Json, clip, escape
from bot.slack.views import blocks
from bot.slack.views.names import COMMAND, Button
from classifier.emoji import CONFIRM_EMOJI
from classifier.questionnaire import Scene

_CUES_SHOWN = 45


def help_blocks(core: Core) -> list[Json]:
    questionnaire = core.questionnaire
    scenes = escape(", ".join(scene.title for scene in questionnaire.scenes.values()))
    example = f", such as `{escape(questionnaire.example)}`" if questionnaire.example else ""
    sending = (
        f"*To get a reading,* type answers to me{example}. You can also forward a message, "
        f"send a text file, or mention me in a channel. The scenes are: {scenes}."
    )
    lines = [
        f"`{COMMAND}` opens the test as a form",
        f"`{COMMAND} your answers` reads them, privately",
        f"`{COMMAND} emoji` lists the emoji that correct a reading",
        f"`{COMMAND} stats` shows how well I am doing",
        f"`{COMMAND} review` and `{COMMAND} cues` give a reader the next card and the taught words",
        f"`{COMMAND} forget` removes everything that you sent or wrote",
    ]
    correcting = (
        f"*If I misread,* press Correct or react with the right emoji. {what_reactions_teach(core)}"
    )
    return [*welcome(core), *map(blocks.section, [sending, correcting, "\n".join(lines)])]


def welcome(core: Core) -> list[Json]:
    questionnaire = core.questionnaire
    intro = f"{questionnaire.intro} {questionnaire.disclaimer}".strip() or questionnaire.title
    start = blocks.button("Start", Button.TAKE_TEST, style="primary")
    return [blocks.header(questionnaire.title), blocks.plain_section(intro, start)]


def what_reactions_teach(core: Core) -> str:
    if core.settings.readers:
        return (
            f"A reader's correction or :{CONFIRM_EMOJI}: teaches me. "
            "Anyone else's correction sends the answer to a reader."
        )
    return f"A correction teaches me, and so does :{CONFIRM_EMOJI}:, which confirms my reading."


def scene_key(scene: Scene) -> str:
    return "\n".join(
        f"{escape(facet.title)}: "
        + "  ".join(f":{category.emoji}: {category.id}" for category in facet.categories.values())
        for facet in scene.facets.values()
    )


def emoji_key(core: Core) -> list[Json]:
    intro = f"React to my reply with the right category's emoji. {what_reactions_teach(core)}"
    body = [blocks.section(f"{intro} Take the reaction away to undo it.")]
    for scene in core.questionnaire.scenes.values():
        body += blocks.sections(f"*{escape(scene.title)}*\n{scene_key(scene)}")
    return body


def why(results: Sequence[Result]) -> Json:
    body = [blocks.section("These are the words that weighed most in each reading.")]
    for result in results:
        facets = result.scene.facets.values()
        lines = [f"{f.title}: {result.category(f.id)}, {result.reason(f.id)}" for f in facets]
        body += [blocks.header(result.scene.title), blocks.plain_section("\n".join(lines))]
    return blocks.modal("Why this reading?", body)


def taught_cues(core: Core) -> list[Json]:
    cues = list(core.store.cues.by_id().items())
    body = [
        blocks.plain_section(
            f"“{clip(cue.phrase, 100)}” points to {cue.scene}.{cue.facet}."
            + core.questionnaire.current_id(cue.scene, cue.facet, cue.category),
            blocks.button("Remove", Button.REMOVE_CUE, id),
        )
        for id, cue in reversed(cues[-_CUES_SHOWN:])
    ]
    hint = "Teach a word in the correction form."
    if len(cues) > _CUES_SHOWN:
        hint += f" These are the newest of {len(cues):,}: `bear-test cues list` has them all."
    return [blocks.section(f"*Taught words:* {len(cues) or 'none yet'}. {hint}"), *body]
