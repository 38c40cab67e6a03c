"""A result as a message, and the smaller views that several features show."""

from bot.core import care_wording, outbox, outcomes, wording
from bot.core.consent import Viewer
from bot.core.game import Bot, Game
from bot.core.outcomes import Outcome
from bot.core.questions import OpenQuestion
from bot.core.results import Result
from bot.slack import blocks
from bot.slack.handlers import under_a_result
from bot.slack.markup import Json, clip, escape
from bot.slack.names import COMMAND, OPEN_IN_PRIVATE, PLACE, READ_NEXT_SET, TAP, WALK
from classifier.games.emoji import CONFIRM_EMOJI
from classifier.games.questionnaire import UNSTATED, Category, Facet
from classifier.portrait import Portrait
from storage.reviews import Reason
from storage.submissions import Piece, Submission

ANSWER_SHOWN = 300
HOW_TO_JOIN = (
    "To join a round or leave it, press *Count me in* or *Withdraw* on my message about that "
    "round. If you have none, press *Play* in its channel."
)
_LEFT_OUT_SHOWN = 150
_MOST_LEFT_OUT = 3
_KEPT_PRIVATE = "These are someone else's answers, so I have kept the personal ones private."


def result_message(game: Game, outcome: Outcome) -> Json:
    body, disputed = headline(outcome), _with_a_reader(game, outcome)
    asking = outcome.question if outcome.submission.private else None
    controls = question_with_its_scene(asking) if asking else []
    controls += [_buttons(game, outcome)] if outcome.readable else []
    scenes = [block for result in outcome.results for block in _scene(game, result, disputed)]
    # Under a headline they are in sight without scrolling. Nothing should begin with buttons.
    body += [*controls, *scenes] if body else [*scenes, *controls]
    body += notes(outcome)
    if outcome.submission.remark:
        body.append(blocks.context(blocks.plain(outcome.submission.remark)))
    body += left_out(game, outcome, "I left out ")
    if any(piece.other_language for piece in outcome.pieces):
        body.append(not_kept(game))
    if any(piece.switched_off for piece in outcome.pieces):
        body.append(blocks.small(escape(wording.switched_off(game))))
    if outcomes.is_their_first_in_another_language(game, outcome):
        body.append(blocks.small(wording.ANSWERS_IN_ENGLISH))
    body += [*kept_private(outcome), *_other_sets(game, outcome)]
    if outcome.readable:
        body.append(_small_print(game))
    paragraphs = [f"{r.scene.title}: {wording.paragraph(r)}" for r in outcome.results]
    spoken = escape("\n".join([*headline_text(outcome), *paragraphs]))
    return blocks.message(spoken or _KEPT_PRIVATE, body)


def headline(outcome: Outcome) -> list[Json]:
    body = []
    if portrait := outcome.portrait:
        lines = escape(" ".join(portrait.lines))
        body += [blocks.header(portrait.name, portrait.emoji), *blocks.sections(lines)]
    return [*body, *picture(outcome)]


def picture(outcome: Outcome) -> list[Json]:
    drawn = outcome.picture
    return [blocks.image(drawn.file_id, drawn.alt_text)] if drawn and drawn.file_id else []


def type_name(portrait: Portrait) -> str:
    emoji = f":{portrait.emoji}: " if portrait.emoji else ""
    return f"{emoji}*{escape(portrait.name)}*"


def headline_text(outcome: Outcome) -> list[str]:
    return [f"{outcome.portrait.name}.", *outcome.portrait.lines] if outcome.portrait else []


def _with_a_reader(bot: Bot, outcome: Outcome) -> set[tuple[int, str]]:
    """The answers and facets that have been disputed."""
    reviews = bot.store.reviews.of_submission(outcome.submission.id) if bot.readers else []
    return {
        (r.answer_id, r.facet) for r in reviews if r.reason == Reason.DISPUTED and not r.settled
    }


def _scene(game: Game, result: Result, disputed: set[tuple[int, str]]) -> list[Json]:
    labels = [
        _label(result, facet, is_disputed=(result.answer_id, facet.id) in disputed)
        for facet in result.scene.facets.values()
    ]
    body = [blocks.header(result.scene.title), *quoted(result)]
    body += blocks.captioned("   ".join(filter(None, labels)), wording.paragraph(result))
    if learned := wording.what_was_learned(game, result):
        body.append(blocks.context(blocks.plain(learned)))
    return body


def _label(result: Result, facet: Facet, is_disputed: bool) -> str:
    """A question mark is its only hedge."""
    category = facet.categories.get(result.category(facet.id))
    origin = "with a reader" if is_disputed else wording.origin(result, facet.id)
    # They know what they picked.
    note = f" ({origin})" if origin not in ("", wording.PICKED) else ""
    if category is None:
        return f"{escape(facet.title)}: not said{note}" if note else ""
    doubt = "?" if result.is_unsure(facet.id) else ""
    return f":{category.emoji}: *{escape(category.button)}*{doubt}{note}"


def quoted(result: Result) -> list[Json]:
    return [blocks.quotation(result.text, ANSWER_SHOWN)] if result.text else []


def notes(outcome: Outcome) -> list[Json]:
    lines = [f"A note from a reader: {note}" for note in outcome.notes]
    return [blocks.plain_section("\n".join(lines))] if lines else []


def left_out(bot: Bot, outcome: Outcome, lead: str = "") -> list[Json]:
    body = []
    for piece in outcome.left_out[-_MOST_LEFT_OUT:]:
        menu = scene_menu(bot, outcome.submission, piece)
        quote = f"{lead}“{clip(piece.text, _LEFT_OUT_SHOWN)}”"
        body.append(blocks.plain_section(quote, None if outcome.viewer == Viewer.INSIDER else menu))
    return body


def scene_menu(bot: Bot, submission: Submission, piece: Piece) -> Json | None:
    groups = []
    for one in bot.games_open_to(submission):
        options = [
            blocks.option(scene.title, f"{submission.id} {scene.id} {piece.key} {one.name}")
            for scene in one.scenes_in_play().values()
        ]
        groups += [(one.questionnaire.title, options)] if options else []
    if len(groups) == 1:
        return blocks.menu(groups[0][1], "Choose its scene", action=PLACE)
    return blocks.grouped_menu(groups, "Choose its scene", action=PLACE) if groups else None


def not_kept(bot: Bot) -> Json:
    return blocks.small(f"{wording.NOT_KEPT} {care_wording.help_line(bot)}")


def kept_private(outcome: Outcome) -> list[Json]:
    if outcome.viewer != Viewer.CHANNEL or not (outcome.awaits_its_writer and outcome.has_more):
        return []
    button = blocks.button("Open in private", OPEN_IN_PRIVATE, outcome.submission.id)
    return [blocks.section(_KEPT_PRIVATE, button)]


def _other_sets(bot: Bot, outcome: Outcome) -> list[Json]:
    """One emoji cannot mean two people's forests, so each set needs a reply of its own."""
    first, *others = bot.store.submissions.from_source(outcome.submission.source)
    unread = [x for x in others if not x.problem and not outbox.reply_to(bot, x.id)]
    if not unread or first.id != outcome.submission.id or outcome.viewer == Viewer.INSIDER:
        return []
    button = blocks.button("Read the next", READ_NEXT_SET, unread[0].id)
    sets = "one more set" if len(unread) == 1 else f"{len(unread)} more sets"
    return [blocks.section(f"Your message held {sets} of answers.", button)]


def _buttons(game: Game, outcome: Outcome) -> Json:
    offered = [x for x in sorted(under_a_result) if under_a_result[x](game, outcome)]
    return blocks.actions(*(blocks.button(x.label, x.id, outcome.submission.id) for x in offered))


def _small_print(game: Game) -> Json:
    teaching = f"Misread? React with the right emoji (`{command_for(game, 'emoji')}`)."
    readers = " A reader may see these answers, without any name." if game.readers else ""
    return blocks.small(f"{escape(game.questionnaire.disclaimer)} {teaching}{readers}".strip())


def question_with_its_scene(asked: OpenQuestion) -> list[Json]:
    more = f" ({asked.remaining} to go)" if asked.remaining > 1 else ""
    lead = f"A quick question about {escape(wording.the(asked.result.scene))}{more}:"
    return [blocks.small(lead), *question(asked)]


def question(asked: OpenQuestion) -> list[Json]:
    labels = {c.id: option(c) for c in asked.options} | {UNSTATED: wording.CANT_SAY}
    buttons = [blocks.button(x, f"{TAP}:{id}", f"{asked.id} {id}") for id, x in labels.items()]
    return [blocks.section(f"*{escape(asked.facet.asking)}*"), blocks.actions(*buttons)]


def option(category: Category) -> str:
    return f":{category.emoji}: {category.button}"


def described(category: Category) -> str:
    """Its emoji, its id and what it means, without saying the id twice."""
    if category.meaning.split(",")[0] == category.id:
        return f":{category.emoji}: {category.meaning}"
    meaning = f" ({category.meaning})" if category.meaning else ""
    return f":{category.emoji}: {category.id}{meaning}"


def linked_to_reply(bot: Bot, text: str, submission_id: int | None) -> str:
    """The text as a link, if the reply has been posted."""
    reply = outbox.reply_to(bot, submission_id)
    if reply is None or not reply.channel or not reply.ts:
        return text
    thread = f"?thread_ts={reply.thread_ts}" if reply.thread_ts else ""
    return f"<{bot.workspace.link_to(reply.channel, reply.ts)}{thread}|{text}>"


def start_button(game: Game, label: str = "Start") -> Json:
    return blocks.button(label, f"{WALK}:{game.name}", game.name, style="primary")


def command_for(game: Game, subcommand: str = "") -> str:
    """What to type for this game, such as "/bear walk cube"."""
    name = "" if game is game.default_game else game.name
    return " ".join(filter(None, [COMMAND, subcommand, name]))


def before_they_begin(about: str, has_readers: bool) -> Json:
    return blocks.small(f"{escape(about)} {who_sees(has_readers)}".strip())


def who_sees(has_readers: bool) -> str:
    seen = "I show your answers to nobody unless you choose to share them."
    if has_readers:
        seen = (
            "A reader may see your answers, without your name. Nobody else does unless you share."
        )
    return f"{seen} `{COMMAND} privacy` says what I keep, and `{COMMAND} forget` erases it."


def how_to_host(game: Game) -> str:
    if not game.questionnaire.has_rounds:
        return "This test has no team rounds, but anyone can take it and share their result."
    return (
        f"To play as a team, invite me to a channel and type `{command_for(game, 'round')}` there. "
        "Everyone plays in private, and then I post a portrait of those who choose to be in it."
    )


def what_reactions_teach(bot: Bot) -> str:
    if bot.readers:
        return (
            f"A reader's correction or :{CONFIRM_EMOJI}: teaches me. "
            "Anyone else's correction sends the answer to a reader."
        )
    return f"A correction teaches me, and so does a :{CONFIRM_EMOJI}: on your own result."
