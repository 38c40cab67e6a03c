"""What each button does. It may return a view to open."""

from collections.abc import Callable

from bot import outgoing, reviewing, submitting, voting
from bot.results import result_of, results_of
from bot.slack import commands
from bot.slack.actor import Actor, Refusal
from bot.slack.markup import Json
from bot.slack.views import blocks, correction_form, forms, guides
from bot.slack.views.names import Button, Form


def _take_test(actor: Actor, _: str) -> Json:
    return forms.test_form(actor.core.questionnaire)


def _correct(actor: Actor, id: str) -> Json:
    results = results_of(actor.core, actor.seen(id).id)
    return correction_form.view(actor.core, actor.user, results, Form.CORRECT, id)


def _correct_card(actor: Actor, id: str) -> Json:
    results = list(filter(None, [result_of(actor.core, actor.answer_as_reader(id))]))
    return correction_form.view(actor.core, actor.user, results, Form.CORRECT_CARD, id)


def _why(actor: Actor, id: str) -> Json:
    return guides.why(results_of(actor.core, actor.seen(id).id))


def _not_me(actor: Actor, id: str) -> Json:
    return forms.not_me(results_of(actor.core, actor.about_them(id).id), id)


def _move(actor: Actor, id: str) -> Json:
    return forms.move(actor.core.questionnaire, results_of(actor.core, actor.owned(id).id), id)


def _share(actor: Actor, id: str) -> Json:
    return forms.share(str(actor.owned(id).id))


def _place(actor: Actor, value: str) -> None:
    id, _, scene = value.partition(" ")
    submitting.place(actor.core, actor.owned(id), scene)


def _read_next_set(actor: Actor, id: str) -> None:
    core, submission = actor.core, actor.owned(id)
    outgoing.reply(core, submission)
    outgoing.refresh_reply(core, core.store.submissions.from_source(submission.source)[0].id)


def _note(actor: Actor, id: str) -> Json:
    return forms.note(actor.core.store.submissions.note(actor.as_reader(id).id), id)


def _junk(actor: Actor, id: str) -> None:
    voting.set_junk(actor.core, actor.answer_as_reader(id), actor.user, True)


def _not_junk(actor: Actor, id: str) -> None:
    voting.set_junk(actor.core, actor.answer_as_reader(id), actor.user, False)


def _next_card(actor: Actor, _: str) -> None:
    actor.must_be_reader()
    reviewing.send_next_card(actor.core, actor.user)


def _remove_cue(actor: Actor, id: str) -> Json:
    actor.must_be_reader()
    actor.core.store.cues.remove(int(id))
    return blocks.notice("That word is no longer a cue.")


def _forget(actor: Actor, user: str) -> Json:
    if user != actor.user:
        raise Refusal("Sorry, you can only have your own answers forgotten.")
    return blocks.notice(commands.forget(actor.core, user)["text"])


BUTTONS: dict[str, Callable[[Actor, str], Json | None]] = {
    Button.TAKE_TEST: _take_test,
    Button.CORRECT: _correct,
    Button.CORRECT_CARD: _correct_card,
    Button.WHY: _why,
    Button.NOT_ME: _not_me,
    Button.MOVE: _move,
    Button.SHARE: _share,
    Button.PLACE: _place,
    Button.READ_NEXT_SET: _read_next_set,
    Button.NOTE: _note,
    Button.JUNK: _junk,
    Button.NOT_JUNK: _not_junk,
    Button.NEXT_CARD: _next_card,
    Button.REMOVE_CUE: _remove_cue,
    Button.FORGET: _forget,
}
