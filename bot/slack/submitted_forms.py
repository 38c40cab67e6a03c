"""What each form does once it is sent."""

from collections.abc import Callable, Sequence

from bot import outgoing, submitting, voting
from bot.results import results_of
from bot.slack.actor import Actor, FieldError, Refusal
from bot.slack.inbox import Task, enqueue
from bot.slack.markup import Json
from bot.slack.views import result
from bot.slack.views.names import DROP, Field, Form, facet_field
from classifier.errors import BearTestError
from classifier.text_files import tidy
from storage.answers import Answer
from storage.messages import Kind

_CHANGED = "That answer has changed. Close this and open it again."


class SubmittedForm:
    def __init__(self, view: Json) -> None:
        self.id = view["id"]
        self.subject = view.get("private_metadata", "")
        self._values: Json = view["state"]["values"]
        self.fields = list(self._values)
        self.first_field = next(iter(self.fields), "")

    def __getitem__(self, field: str) -> str:
        """What was typed or chosen, or nothing."""
        state: Json = next(iter(self._values.get(field, {}).values()), {})
        chosen = (state.get("selected_option") or {}).get("value")
        return tidy(chosen or state.get("value") or state.get("selected_conversation") or "")


def _test(actor: Actor, form: SubmittedForm) -> None:
    answers, picks = {}, {}
    for scene in actor.core.questionnaire.scenes.values():
        picks[scene.id] = {
            facet.id: choice
            for facet in scene.facets.values()
            if (choice := form[facet_field(scene.id, facet.id)]) in facet.categories
        }
        if form[scene.id] or picks[scene.id]:
            answers[scene.id] = form[scene.id]
    if not answers:
        raise FieldError(form.first_field, "Describe at least one scene.")
    user = actor.user
    reply = {"source": f"form:{form.id}", "user": user, "channel": user, "private": True}
    enqueue(actor.core, Task.FORM, user, answers=answers, picks=picks, **reply)


def _correct(actor: Actor, form: SubmittedForm) -> None:
    _queue_correction(
        actor, form, actor.core.store.answers.of_submission(actor.seen(form.subject).id)
    )


def _correct_card(actor: Actor, form: SubmittedForm) -> None:
    _queue_correction(actor, form, [actor.answer_as_reader(form.subject)])


def _queue_correction(actor: Actor, form: SubmittedForm, answers: Sequence[Answer]) -> None:
    """It goes through the inbox, because only Slack can say whether this person may teach."""
    scenes, ids = actor.core.questionnaire.scenes, {str(answer.id) for answer in answers}
    for field in form.fields:
        if "." in field and form[field] and field.partition(".")[0] not in ids:
            raise FieldError(field, _CHANGED)
    picks = {
        answer.id: chosen
        for answer in answers
        if answer.scene in scenes
        for facets in [scenes[answer.scene].facets]
        if (chosen := {f: x for f in facets if (x := form[facet_field(answer.id, f)])})
    }
    cue = _cue(actor, form, answers, picks) if form[Field.CUE] else None
    if picks or cue:
        enqueue(actor.core, Task.CORRECTION, actor.user, user=actor.user, picks=picks, cue=cue)


def _cue(
    actor: Actor, form: SubmittedForm, answers: Sequence[Answer], picks: dict[int, dict[str, str]]
) -> Json:
    actor.must_be_reader()
    try:
        phrase = voting.cue_phrase(form[Field.CUE])
    except BearTestError as error:
        raise FieldError(Field.CUE, str(error)) from None
    meanings = {
        f"{answer.id} {facet.id} {category.id}": (answer.id, facet.id, category.id)
        for answer in answers
        for scene, facet, category in actor.core.questionnaire.categories()
        if scene.id == answer.scene
    }
    picked = [f"{id} {facet} {x}" for id, chosen in picks.items() for facet, x in chosen.items()]
    meant = [form[Field.CUE_MEANING]] if form[Field.CUE_MEANING] else picked
    if len(meant) != 1 or meant[0] not in meanings:
        raise FieldError(Field.CUE_MEANING, "Say which category the word points to.")
    id, facet_id, category_id = meanings[meant[0]]
    return {"answer": id, "facet": facet_id, "category": category_id, "phrase": phrase}


def _not_me(actor: Actor, form: SubmittedForm) -> None:
    core, submission = actor.core, actor.about_them(form.subject)
    for answer in core.store.answers.of_submission(submission.id):
        id, _, facet = form[Field.SENTENCE].partition(".")
        if id == str(answer.id) and core.questionnaire.facet(answer.scene, facet):
            if answer.junk:
                raise Refusal("A reader has looked at that answer already, and set it aside.")
            voting.dispute(core, answer, actor.user, facet, form[Field.COMMENT])
            return
    raise FieldError(Field.SENTENCE, _CHANGED)


def _move(actor: Actor, form: SubmittedForm) -> None:
    core, submission = actor.core, actor.owned(form.subject)
    moves = {
        answer.id: None if scene == DROP else scene
        for answer in core.store.answers.of_submission(submission.id)
        if (scene := form[str(answer.id)]) in (DROP, *core.questionnaire.scenes)
    }
    if moves:
        submitting.move(core, submission, moves)


def _share(actor: Actor, form: SubmittedForm) -> None:
    """The copy is of the paragraphs as they stand, since those are what was agreed to."""
    core, submission = actor.core, actor.owned(form.subject)
    if not form[Field.CHANNEL]:
        raise FieldError(Field.CHANNEL, "Choose a channel.")
    if not (paragraphs := result.paragraphs(results_of(core, submission.id))):
        raise Refusal("There is no reading here to share yet.")
    copy = core.store.messages.add(
        Kind.SHARED_COPY,
        form[Field.CHANNEL],
        submission_id=submission.id,
        user=actor.user,
        text=paragraphs,
    )
    outgoing.sync(core, copy)


def _note(actor: Actor, form: SubmittedForm) -> None:
    core, submission = actor.core, actor.as_reader(form.subject)
    note, had_note = form[Field.NOTE], core.store.submissions.note(submission.id)
    core.store.submissions.set_note(submission.id, actor.user, note)
    outgoing.refresh_reply(core, submission.id)
    if note and not had_note and submission.owner not in (None, actor.user):
        text = "A reader has added a personal note to your result. It is on my Home tab too."
        outgoing.tell(core, str(submission.owner), text, about=submission.id)


FORMS: dict[str, Callable[[Actor, SubmittedForm], None]] = {
    Form.TEST: _test,
    Form.CORRECT: _correct,
    Form.CORRECT_CARD: _correct_card,
    Form.NOT_ME: _not_me,
    Form.MOVE: _move,
    Form.SHARE: _share,
    Form.NOTE: _note,
}
