"""The help, the emoji key, the reasons for a reading, and the taught words."""

from collections.abc import Mapping, Sequence

from bot.reports import wording
from bot.reports.installation import Installation
from bot.reports.results import Result
from bot.slack.markup import Json, clip, escape
from bot.slack.views import blocks, walk
from bot.slack.views.names import COMMAND, Button
from classifier.games.emoji import CONFIRM_EMOJI
from classifier.games.questionnaire import Scene
from classifier.games.samples import TaughtCue

_CUES_SHOWN = 45


def help_blocks(installation: Installation) -> list[Json]:
    questionnaire = installation.questionnaire
    scenes = escape(", ".join(scene.title for scene in questionnaire.scenes.values()))
    example = f", such as `{escape(questionnaire.example)}`" if questionnaire.example else ""
    sending = (
        f"*To get a reading,* press Start, or type answers to me{example}. You can also forward a "
        f"message, send a text file, or mention me in a channel. The scenes are: {scenes}."
    )
    correcting = (
        "*If I misread,* reply with more detail, press Correct, or react with the right emoji. "
        + _what_reactions_teach(installation)
    )
    texts = [sending, correcting, "\n".join(_commands(installation))]
    return [*welcome(installation), *map(blocks.section, texts)]


def _commands(installation: Installation) -> list[str]:
    lines = [
        f"`{COMMAND} walk` asks you one scene at a time",
        f"`{COMMAND}` opens the test as a form",
        f"`{COMMAND} your answers` reads them, privately",
    ]
    if installation.questionnaire.has_rounds:
        lines.append(f"`{COMMAND} round` invites a channel. A time after it sets the reveal")
    lines.append(f"`{COMMAND} emoji` lists the emoji that correct a reading")
    lines.append(f"`{COMMAND} stats` shows how well I am doing")
    if installation.has_readers:
        lines.append(
            f"`{COMMAND} review` and `{COMMAND} cues` give a reader cards and taught words"
        )
    lines.append(
        f"`{COMMAND} privacy` says what I keep and who can read it, and sends you your data"
    )
    return [*lines, f"`{COMMAND} forget` removes everything that you sent or wrote"]


def welcome(installation: Installation) -> list[Json]:
    questionnaire = installation.questionnaire
    intro = f"{questionnaire.intro} {questionnaire.disclaimer}".strip() or questionnaire.title
    return [blocks.header(questionnaire.title), blocks.plain_section(intro, walk.start_button())]


def how_to_host(installation: Installation) -> str:
    if not installation.questionnaire.has_rounds:
        return "This test has no team rounds, but anyone can take it and share their result."
    return (
        f"To play as a team, invite me to a channel and type `{COMMAND} round` there. Everyone "
        "plays in private, and then I post a portrait of those who choose to be in it."
    )


def _what_reactions_teach(installation: Installation) -> str:
    if installation.has_readers:
        return (
            f"A reader's correction or :{CONFIRM_EMOJI}: teaches me. "
            "Anyone else's correction sends the answer to a reader."
        )
    return f"A correction teaches me, and so does a :{CONFIRM_EMOJI}: on your own result."


def _scene_key(scene: Scene) -> str:
    return "\n".join(
        f"{escape(facet.title)}: "
        + "  ".join(f":{category.emoji}: {category.id}" for category in facet.categories.values())
        for facet in scene.facets.values()
    )


def emoji_key(installation: Installation) -> list[Json]:
    intro = (
        f"React to my reply with the right category's emoji. {_what_reactions_teach(installation)}"
    )
    body = [blocks.section(f"{intro} Take the reaction away to undo it.")]
    for scene in installation.questionnaire.scenes.values():
        body += blocks.sections(f"*{escape(scene.title)}*\n{_scene_key(scene)}")
    return body


def why(results: Sequence[Result]) -> Json:
    body = [blocks.section("How sure I was of each reading, and the words that weighed most.")]
    for result in results:
        lines = [
            f"{f.title}: {result.category(f.id)} ({wording.trust(result, f.id)}), "
            + wording.reason(result, f.id)
            for f in result.scene.facets.values()
        ]
        body += [blocks.header(result.scene.title), blocks.plain_section("\n".join(lines))]
    return blocks.modal("Why this reading?", body)


def taught_cues(cues: Mapping[int, TaughtCue]) -> Json:
    body = [
        blocks.plain_section(
            f"“{clip(cue.phrase, 100)}” points to {cue.scene}.{cue.facet}.{cue.category}",
            blocks.button("Remove", Button.REMOVE_CUE, id),
        )
        for id, cue in list(reversed(list(cues.items())))[:_CUES_SHOWN]
    ]
    hint = "Teach a word in the correction form."
    if len(cues) > _CUES_SHOWN:
        hint += f" These are the newest of {len(cues):,}: `bear-test cues list` has them all."
    lead = blocks.section(f"*Taught words:* {len(cues) or 'none yet'}. {hint}")
    return blocks.message("Taught words", [lead, *body])
