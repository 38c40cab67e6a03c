"""The reply to a submission, and the copy that can be shared."""

from collections.abc import Sequence

from bot import outgoing
from bot.core import Core
from bot.results import Result, results_of
from bot.slack.markup import Json, clip, escape
from bot.slack.views import blocks, guides
from bot.slack.views.names import COMMAND, Button
from bot.understanding import HELP
from classifier.questionnaire import UNSTATED, Facet
from storage.reviews import Reason
from storage.submissions import Submission

ANSWER_SHOWN = 300
_LONGEST_KEY = 1500
_BETWEEN_SCENES = "\f"


def message(core: Core, submission: Submission) -> Json:
    if submission.problem == HELP:
        return {"text": "How I work", "blocks": guides.help_blocks(core)}
    results = results_of(core, submission.id)
    if not results:
        return _problem(core, submission)
    body = [block for r in results for block in scene_blocks(r, _with_a_reader(core, r))]
    if note := core.store.submissions.note(submission.id):
        body.append(blocks.plain_section(f"A note from a reader: {note}"))
    if submission.remark:
        body.append(blocks.context(blocks.plain(submission.remark)))
    body += _other_sets(core, submission)
    body += [{"type": "divider"}, _how_to_correct(core, results), _buttons(core, submission)]
    scenes = ", ".join(result.scene.title for result in results)
    summary = escape(f"{core.questionnaire.title}: a reading of {scenes}")
    return {"text": summary, "blocks": [*body, *_small_print(core)]}


def scene_blocks(
    result: Result, disputed: Sequence[str] = (), paragraph: bool = True
) -> list[Json]:
    scene = result.scene
    facets = [f for f in scene.facets.values() if f in result.shown_facets() or f.id in disputed]
    if not paragraph:
        facets = list(scene.facets.values())
    lines = [_reading(result, f) + ", with a reader" * (f.id in disputed) for f in facets]
    text = "\n\n".join(filter(None, ["\n".join(lines), escape(result.paragraph) * paragraph]))
    title = f"{scene.title}: {scene.stands_for}" if scene.stands_for else scene.title
    return [blocks.header(title), *quoted(result), blocks.section(text)]


def quoted(result: Result, most: int = ANSWER_SHOWN) -> list[Json]:
    return [blocks.context(blocks.plain(f"“{clip(result.text, most)}”"))] if result.text else []


def _reading(result: Result, facet: Facet) -> str:
    category = result.category(facet.id)
    emoji = f":{facet.categories[category].emoji}: " if category in facet.categories else ""
    return f"{emoji}{escape(facet.title)}: *{category}* · {result.standing(facet.id)}"


def _with_a_reader(core: Core, result: Result) -> list[str]:
    reviews = core.store.reviews.of_answer(result.answer_id)
    return [r.facet for r in reviews if r.reason == Reason.DISPUTED and not r.settled]


def _other_sets(core: Core, submission: Submission) -> list[Json]:
    """One emoji cannot mean two people's forests, so each set needs a reply of its own."""
    parts = core.store.submissions.from_source(submission.source)
    unread = [part for part in parts[1:] if not outgoing.reply_of(core, part.id)]
    if not unread or submission.id != parts[0].id:
        return []
    button = blocks.button("Read the next", Button.READ_NEXT_SET, unread[0].id)
    sets = "one more set" if len(unread) == 1 else f"{len(unread)} more sets"
    return [blocks.section(f"Your message held {sets} of answers.", button)]


def _how_to_correct(core: Core, results: Sequence[Result]) -> Json:
    key = guides.scene_key(results[0].scene) if len(results) == 1 else ""
    if key and len(key) <= _LONGEST_KEY:
        how = f"*Misread?* React with the right emoji, or press Correct.\n{key}"
    else:
        how = f"*Misread?* Press Correct, or react with the right emoji (see `{COMMAND} emoji`)."
    return blocks.context(blocks.markup(f"{how}\n{guides.what_reactions_teach(core)}"))


def _buttons(core: Core, submission: Submission) -> Json:
    has_readers = bool(core.settings.readers)
    offered = [
        ("Correct", Button.CORRECT, True),
        ("Why?", Button.WHY, True),
        ("That's not me", Button.NOT_ME, has_readers),
        ("Move or drop", Button.MOVE, has_readers or submission.owner),
        ("Share", Button.SHARE, submission.private),
        ("Reader's note", Button.NOTE, has_readers and not submission.private),
    ]
    return blocks.actions(
        *(blocks.button(x, id, submission.id) for x, id, shown in offered if shown)
    )


def _small_print(core: Core) -> list[Json]:
    seen = "A reader may see these answers, without any name." if core.settings.readers else ""
    text = f"{core.questionnaire.disclaimer} {seen}".strip()
    return [blocks.context(blocks.plain(text))] if text else []


def _problem(core: Core, submission: Submission) -> Json:
    problem = submission.problem or "There are no answers here any more."
    body = [blocks.plain_section(problem)]
    if submission.unplaced:
        scenes = core.questionnaire.scenes.values()
        options = [blocks.option(scene.title, f"{submission.id} {scene.id}") for scene in scenes]
        menu = blocks.menu(options, "Choose its scene", action=Button.PLACE)
        body.append(blocks.plain_section(f"“{clip(submission.unplaced, ANSWER_SHOWN)}”", menu))
    hint = (
        "To have someone's message read, forward it to me. "
        f"`{COMMAND}` opens the test as a form, and `{COMMAND} help` explains the rest."
    )
    return {
        "text": "There is no reading for that message.",
        "blocks": [*body, blocks.context(blocks.markup(hint))],
    }


def paragraphs(results: Sequence[Result]) -> str:
    """Without those that only ask for more detail."""
    read = [r for r in results if any(r.category(f) != UNSTATED for f in r.scene.facets)]
    return _BETWEEN_SCENES.join(f"*{escape(r.scene.title)}*\n{escape(r.paragraph)}" for r in read)


def shared_copy(core: Core, sharer: str, paragraphs: str) -> Json:
    title = escape(core.questionnaire.title)
    body = [blocks.section(f"<@{sharer}> shared a reading from {title}.")]
    body += [blocks.section(text) for text in paragraphs.split(_BETWEEN_SCENES) if text]
    if disclaimer := core.questionnaire.disclaimer:
        body.append(blocks.context(blocks.plain(disclaimer)))
    return {"text": f"A reading from {title}", "blocks": body}
