"""The desk's commands and forms: That's not me, notes, taught words and statistics."""

from bot.core import outcomes, wording
from bot.core.consent import Viewer
from bot.core.game import Bot, Game
from bot.core.learning import taught_cues
from bot.core.outcomes import Outcome
from bot.core.permissions import NOT_YOURS, Refusal, existing, require_reader, seen_by
from bot.features.desk import disputes, statistics
from bot.features.desk.actions import (
    NextCard,
    NoteWritten,
    ReaderChanged,
    ShowStatistics,
    Statistics,
    WriteNote,
)
from bot.features.desk.card_view import NEXT_CARD, NOTE
from bot.features.desk.disputes import Dispute, DisputeRejected, WithdrawDispute
from bot.features.desk.statistics import Figures, Table
from bot.slack import blocks, views
from bot.slack.handlers import (
    IN_OUR_DM,
    Press,
    Response,
    ResultButton,
    SubmittedForm,
    Typed,
    draws,
    facet_named,
    game_called,
    number,
    on_button,
    on_form,
    on_home,
    on_subcommand,
    readable_outcome,
    under_a_result,
)
from bot.slack.markup import Json, clip, escape
from storage.messages import Message
from storage.votes import BY_OBJECTION

_NOT_ME, _NOT_ME_FORM, _WITHDRAW = "bear_not_me", "bear_not_me_form", "bear_withdraw_objection"
_NOTE_FORM, _REMOVE_CUE = "bear_note_form", "bear_remove_cue"
_LONGEST_REMARK = 1000
_MOST_OBJECTIONS = 20
_CUES_SHOWN = 45
_MOST_ROWS = 101
_ROWS_A_PAGE = 12


@on_subcommand("review")
def _review(bot: Bot, typed: Typed) -> Response:
    require_reader(bot, typed.user)
    return Response(NextCard(typed.user), reply={"text": IN_OUR_DM})


@under_a_result(ResultButton(40, "That's not me", _NOT_ME))
def _has_readers(bot: Bot, outcome: Outcome) -> bool:
    return bool(bot.readers)


def _about_them(bot: Bot, user: str, submission_id: int) -> int:
    """Nobody knows who wrote an email or a workflow post, so anyone who sees it may have."""
    submission = seen_by(bot, user, submission_id)
    authors = bot.store.submissions.authors(submission.id)
    if submission.owner not in (user, None) and user not in authors:
        raise Refusal(NOT_YOURS)
    return submission.id


@on_button(_NOT_ME)
def _open_dispute_form(bot: Bot, press: Press) -> Response:
    results = readable_outcome(bot, press.user, _about_them(bot, press.user, press.id)).readable
    options, earlier = [], []
    for result in results:
        id, votes = result.answer_id, bot.store.votes.on(result.answer_id)
        for facet in result.scene.facets.values():
            name = f"{result.scene.title}, {facet.title}"
            options.append(
                blocks.option(f"{name}: {result.category(facet.id)}", f"{id}.{facet.id}")
            )
            for vote in votes:
                is_theirs = vote.voter == press.user and vote.via.startswith(BY_OBJECTION)
                if is_theirs and vote.facet == facet.id:
                    button = blocks.button("Withdraw", _WITHDRAW, f"{press.id} {id} {vote.id}")
                    sent = f"You sent: {name}. {vote.comment}".strip()
                    earlier.append(blocks.plain_section(sent, button))
    hint = "A reader will see this with the answer, but not your name."
    body = [
        blocks.field("sentence", "Which part?", blocks.menu(options, "Choose"), optional=False),
        blocks.field("comment", "What is wrong with it?", blocks.text_box(_LONGEST_REMARK), hint),
        *earlier[-_MOST_OBJECTIONS:],
    ]
    return Response(view=blocks.form("That's not me", body, _NOT_ME_FORM, "Send", press.value))


@on_form(_NOT_ME_FORM)
def _dispute(bot: Bot, form: SubmittedForm) -> Response:
    outcome = outcomes.shown_in(bot, form.user, _about_them(bot, form.user, form.id))
    results = outcome.readable if outcome else []
    result, facet = facet_named(bot, form["sentence"], results, "sentence")
    return Response(Dispute(form.user, form.source, result.answer_id, facet, form["comment"]))


@on_button(_WITHDRAW)
def _withdraw_dispute(bot: Bot, press: Press) -> Response:
    _about_them(bot, press.user, press.id)
    _, answer_id, vote_id = map(number, press.parts)
    command = WithdrawDispute(press.user, answer_id, vote_id)
    return Response(command, blocks.notice("That is withdrawn."))


@draws(DisputeRejected)
def _dispute_rejected(game: Game, notice: DisputeRejected, message: Message) -> Json | None:
    outcome, answer = outcomes.in_message(game, message), game.store.answers.get(message.answer_id)
    dispute = game.store.votes.one(id=notice.vote_id, revoked=False)
    if outcome is None or answer is None or dispute is None:
        return None
    result = next((x for x in outcome.readable if x.answer_id == answer.id), None)
    if result is None or dispute.facet not in result.scene.facets:
        return None
    votes, read = game.store.votes.on(answer.id), wording.facet_as_read(result, dispute.facet)
    where = views.linked_to_reply(game, "your result", message.submission_id)
    if not disputes.has_changed_nothing(game, result, votes, dispute):
        return None
    if not disputes.is_answered(answer, votes, dispute):
        return blocks.line(f"A reader is taking another look at {where}.")
    return blocks.line(
        f"Thank you for speaking up about {where}. A reader has looked at your words, and the "
        f"reading stays ({escape(read)}). It is only a game, and you know yourself best."
    )


@draws(ReaderChanged)
def _reader_changed(bot: Bot, notice: ReaderChanged, message: Message) -> Json | None:
    outcome, readers = outcomes.in_message(bot, message), bot.readers - {message.destination}
    told = [
        wording.facet_as_read(result, facet)
        for result in (outcome.readable if outcome else [])
        for facet in result.changed_by_votes()
        if any(
            v.facet == facet and v.voter in readers for v in bot.store.votes.on(result.answer_id)
        )
    ]
    if not told:
        return None
    sentences = "a sentence" if len(told) == 1 else f"{len(told)} sentences"
    return blocks.line(
        f"A reader has looked at your answers and changed {sentences} ({escape('; '.join(told))}). "
        f"{views.linked_to_reply(bot, 'See the new reading', message.submission_id)}."
    )


@under_a_result(ResultButton(60, "Reader's note", NOTE))
def _takes_notes(bot: Bot, outcome: Outcome) -> bool:
    return bool(bot.readers and outcome.submission.owner) and outcome.viewer == Viewer.CHANNEL


def _to_write_a_note_on(bot: Bot, user: str, submission_id: int) -> int:
    require_reader(bot, user)
    if existing(bot.store.submissions.get(submission_id)).owner is None:
        raise Refusal(
            "That came by email or from a workflow, so there is nobody to send a note to."
        )
    return submission_id


@on_button(NOTE)
def _open_note_form(bot: Bot, press: Press) -> Response:
    id = _to_write_a_note_on(bot, press.user, press.id)
    own = bot.store.notes.one(submission_id=id, author=press.user)
    box = blocks.text_box(_LONGEST_REMARK, initial=own.text if own else "")
    hint = "It goes to them privately, without your name. Empty it to remove your note."
    body = [blocks.field("note", "Note", box, hint)]
    return Response(view=blocks.form("A personal note", body, _NOTE_FORM, "Save", press.value))


@on_form(_NOTE_FORM)
def _write_note(bot: Bot, form: SubmittedForm) -> Response:
    id = _to_write_a_note_on(bot, form.user, form.id)
    return Response(WriteNote(form.user, form.source, id, form["note"]))


@draws(NoteWritten)
def _note(bot: Bot, notice: NoteWritten, message: Message) -> Json | None:
    note = bot.store.notes.one(submission_id=message.submission_id, author=notice.author)
    if note is None:
        return None
    where = views.linked_to_reply(bot, "your result", message.submission_id)
    lead = f"A reader has written you a personal note on {where}."
    return blocks.message(lead, [blocks.section(lead), blocks.plain_section(note.text)])


@on_subcommand("cues")
def _cues(bot: Bot, typed: Typed) -> Response:
    require_reader(bot, typed.user)
    return Response(reply=_taught_words(typed.game))


@on_button(_REMOVE_CUE)
def _remove_cue(bot: Bot, press: Press) -> Response:
    """At once, because an ephemeral list can be rewritten only in answer to its button."""
    require_reader(bot, press.user)
    bot.store.cues.delete(id=press.id)
    return Response(reply=_taught_words(game_called(bot, "".join(press.parts[1:]))))


def _taught_words(game: Game) -> Json:
    cues = taught_cues(game.store, game.id, game.questionnaire)
    hint = "Teach a word in the correction form."
    if len(cues) > _CUES_SHOWN:
        hint += f" These are the newest of {len(cues):,}: `bear-test cues list` has them all."
    body = [blocks.section(f"*Taught words:* {len(cues) or 'none yet'}. {hint}")]
    for id, cue in list(reversed(cues.items()))[:_CUES_SHOWN]:
        text = f"“{clip(cue.phrase, 100)}” points to {cue.scene}.{cue.facet}.{cue.category}"
        body.append(
            blocks.plain_section(text, blocks.button("Remove", _REMOVE_CUE, f"{id} {game.name}"))
        )
    return blocks.message("Taught words", body)


@on_subcommand("stats")
def _stats(bot: Bot, typed: Typed) -> Response:
    return Response(ShowStatistics(typed.user, typed.game.name), reply={"text": IN_OUR_DM})


@draws(Statistics)
def _statistics(bot: Bot, notice: Statistics, message: Message) -> Json:
    """Only a reader is shown the telling words, and people's ids."""
    game = bot.game_named(notice.game) or bot.default_game
    is_a_reader = message.destination in game.readers
    body = _figures(game, with_voters=is_a_reader)
    if is_a_reader and len(words := statistics.words_table(game)) > 1:
        body.append(_table("Telling words", words[:_MOST_ROWS]))
    return blocks.message(statistics.TITLE, [*body, *_other_games(game)])


@on_home(50)
def _desk_on_home(bot: Bot, user: str) -> list[Json]:
    """Without the telling words, which are slow to find."""
    if user not in bot.readers:
        return []
    button = blocks.button("Send me the next card", NEXT_CARD)
    figures = _figures(bot.default_game, with_voters=True)
    return [*figures, *_other_games(bot.default_game), blocks.actions(button)]


def _other_games(game: Game) -> list[Json]:
    """A line on each, without the sums that go through the whole store."""
    lines = []
    for other in game.on_offer:
        if other is not game:
            queue, _ = game.store.reviews.backlog(other.id)
            lines.append(
                f"*{escape(other.questionnaire.title)}:* {wording.counted(queue, 'answer')} "
                f"waiting. `{views.command_for(other, 'stats')}` has its figures."
            )
    return blocks.sections("\n".join(lines))


def _figures(game: Game, with_voters: bool) -> list[Json]:
    figures = statistics.figures(game)
    summary = "\n".join([f"*{figures.verdict()}*", *figures.lines()])
    body = [blocks.header(statistics.TITLE), blocks.section(summary)]
    if len(game.on_offer) > 1:
        body.insert(1, blocks.small(f"*{escape(game.questionnaire.title)}*"))
    if figures.weeks:
        body.append(_trend(figures))
    return body + [_table(title, table) for title, table in figures.tables(with_voters).items()]


def _trend(figures: Figures) -> Json:
    points = [
        {"label": w.monday, "value": round(100 * w.unaided / w.answers)} for w in figures.weeks
    ]
    axes = {
        "categories": [w.monday for w in figures.weeks],
        "x_label": "Week of",
        "y_label": "Per cent",
    }
    chart = {
        "type": "bar",
        "series": [{"name": "Read unaided", "data": points}],
        "axis_config": axes,
    }
    return {"type": "data_visualization", "title": "Answers read unaided", "chart": chart}


def _table(title: str, table: Table) -> Json:
    rows = [[{"type": "raw_text", "text": cell} for cell in row] for row in table]
    return {"type": "data_table", "caption": title, "page_size": _ROWS_A_PAGE, "rows": rows}
