"""What each form does once it is sent: it checks what it can, and gives a command."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.actions.permissions import Permissions
from bot.game import Reports
from bot.jobs import commands
from bot.jobs.commands import Command
from bot.reports.consent import fingerprint
from bot.reports.outcomes import Outcome, Outcomes
from bot.reports.refusals import Refusal, Why
from bot.reports.results import Result
from bot.slack.inbound.responses import number
from bot.slack.markup import Json
from bot.slack.views import share
from bot.slack.views.names import DROP, Field, Form
from classifier.errors import BearTestError
from classifier.reading.teaching import cue_phrase
from classifier.text_files import tidy
from storage.consents import Postcard

_CHANGED = "That answer has changed. Close this and open it again."


class FieldError(Exception):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(problem)
        self.field = field


class ShowAgain(Exception):
    """The form is out of date, and this one takes its place."""

    def __init__(self, view: Json) -> None:
        super().__init__()
        self.view = view


class SubmittedForm:
    def __init__(self, view: Json) -> None:
        self.source = f"form:{view['id']}"
        self.subject: str = view.get("private_metadata", "")
        self._values: Json = view["state"]["values"]
        self._blocks = {block.get("block_id"): block for block in view.get("blocks", [])}
        self.fields = list(self._values)
        self.first_field = next(iter(self.fields), "")

    def _state(self, field: str) -> Json:
        return next(iter(self._values.get(field, {}).values()), {})

    def __getitem__(self, field: str) -> str:
        """What was typed or chosen, or nothing."""
        state = self._state(field)
        chosen = (state.get("selected_option") or {}).get("value")
        return tidy(chosen or state.get("value") or state.get("selected_conversation") or "")

    def ticked(self, field: str) -> list[str]:
        return [option["value"] for option in self._state(field).get("selected_options") or []]

    def changes(self) -> dict[str, str]:
        """The fields that hold something other than what they were opened with."""
        return {f: self[f] for f in self.fields if self[f] not in ("", self._initial(f))}

    def has_block(self, id: str) -> bool:
        return id in self._blocks

    def _initial(self, field: str) -> str:
        element = self._blocks.get(field, {}).get("element", {})
        return str(element.get("initial_option", {}).get("value", ""))


def share_choice(form: SubmittedForm) -> share.Choice:
    groups = [field for field in form.fields if field.startswith(Field.SCENES)]
    scenes = tuple(scene for field in groups for scene in form.ticked(field))
    return share.Choice(scenes, quotes=bool(form.ticked(Field.QUOTES)))


def share_form(
    outcomes: Outcomes, whole: Outcome, choice: share.Choice, has_changed: bool = False
) -> Json:
    id = whole.submission.id
    consent, preview = outcomes.preview(id, choice.scenes, choice.quoted)
    return share.form(whole, choice, preview, consent.postcard, outcomes.copies(id), has_changed)


@dataclass
class Forms:
    may: Permissions
    reports: Reports

    def handlers(self) -> dict[Form, Callable[[str, SubmittedForm], Command | None]]:
        return {
            Form.TEST: self._test,
            Form.ANSWER_AGAIN: self._answer_again,
            Form.CORRECT: self._correct,
            Form.CORRECT_CARD: self._correct_card,
            Form.NOT_ME: self._not_me,
            Form.MOVE: self._move,
            Form.SHARE: self._share,
            Form.NOTE: self._note,
        }

    def _results(self, user: str, submission_id: int) -> list[Result]:
        outcome = self.reports.outcomes.shown_in(user, submission_id)
        return outcome.readable if outcome else []

    def _test(self, user: str, form: SubmittedForm) -> Command:
        answers: dict[str, str] = {}
        picks: dict[str, dict[str, str]] = {}
        for field, value in form.changes().items():
            scene, _, facet = field.partition(".")
            answers[scene] = form[scene]
            if facet:
                picks.setdefault(scene, {})[facet] = value
        if not answers:
            raise FieldError(form.first_field, "Describe at least one scene.")
        return commands.SubmitForm(user, form.source, answers, picks)

    def _answer_again(self, user: str, form: SubmittedForm) -> Command:
        id, _, scene = form.subject.partition(" ")
        submission = self.may.owned(user, number(id))
        if not form[Field.ANSWER]:
            raise FieldError(Field.ANSWER, "Write a few words.")
        return commands.AnswerAgain(user, form.source, submission.id, scene, form[Field.ANSWER])

    def _correct(self, user: str, form: SubmittedForm) -> Command | None:
        submission = self.may.seen(user, number(form.subject))
        return self._correction(user, form, self._results(user, submission.id))

    def _correct_card(self, user: str, form: SubmittedForm) -> Command | None:
        result = self.reports.cards.on_the_desk(
            self.may.answer_as_reader(user, number(form.subject))
        )
        return self._correction(user, form, [result] if result else [])

    def _correction(
        self, user: str, form: SubmittedForm, results: Sequence[Result]
    ) -> Command | None:
        """A pick that was not touched is not cast again."""
        picks: dict[int, dict[str, str]] = {}
        for field, label in form.changes().items():
            if "." in field:
                answer_id, facet = self._facet_named(field, results, at=field)
                picks.setdefault(answer_id, {})[facet] = label
        word = self._word(user, form, results) if form[Field.CUE] else None
        return commands.Correct(user, picks, word) if picks or word else None

    def _facet_named(self, name: str, results: Sequence[Result], at: str) -> tuple[int, str]:
        """An answer and facet that can still be corrected. Any error is shown at the field `at`."""
        id, _, facet = name.partition(".")
        if not any(id == str(r.answer_id) and facet in r.scene.facets for r in results):
            raise FieldError(at, _CHANGED)
        self.may.must_be_correctable(int(id))
        return int(id), facet

    def _word(self, user: str, form: SubmittedForm, results: Sequence[Result]) -> commands.Word:
        self.may.must_be_reader(user)
        try:
            phrase = cue_phrase(form[Field.CUE])
        except BearTestError as error:
            raise FieldError(Field.CUE, str(error)) from None
        picked = [f"{f.replace('.', ' ')} {form[f]}" for f in form.fields if "." in f and form[f]]
        meant = [form[Field.CUE_MEANING]] if form[Field.CUE_MEANING] else picked
        if len(meant) == 1:
            id, facet, category = meant[0].split(" ")
            answer_id, _ = self._facet_named(f"{id}.{facet}", results, at=Field.CUE_MEANING)
            (scene,) = [result.scene for result in results if result.answer_id == answer_id]
            if category in scene.facets[facet].categories:
                return commands.Word(answer_id, facet, category, phrase)
        raise FieldError(Field.CUE_MEANING, "Say which category the word points to.")

    def _not_me(self, user: str, form: SubmittedForm) -> Command:
        results = self._results(user, self.may.about_them(user, number(form.subject)).id)
        answer_id, facet = self._facet_named(form[Field.SENTENCE], results, at=Field.SENTENCE)
        return commands.Dispute(user, form.source, answer_id, facet, form[Field.COMMENT])

    def _move(self, user: str, form: SubmittedForm) -> Command | None:
        submission = self.may.owned(user, number(form.subject))
        ids = {str(result.answer_id) for result in self._results(user, submission.id)}
        places = {DROP, *self.reports.installation.questionnaire.scenes}
        moves: dict[int, str | None] = {}
        for field, scene in form.changes().items():
            if field not in ids or scene not in places:
                raise FieldError(field, _CHANGED)
            moves[int(field)] = None if scene == DROP else scene
        return commands.MoveAnswers(user, submission.id, moves) if moves else None

    def _share(self, user: str, form: SubmittedForm) -> Command:
        outcomes = self.reports.outcomes
        id, _, seen = form.subject.partition(" ")
        choice = share_choice(form)
        previewed = [x for x in Postcard if form.has_block(f"{Field.POSTCARD} {x}")]
        with outcomes.store.snapshot():
            whole = outcomes.shown_in(user, self.may.to_share(user, number(id)).id)
            if whole is None or whole.is_sober:
                raise Refusal(Why.NOTHING_TO_SHARE)
            if seen != fingerprint(whole.results):
                raise ShowAgain(share_form(outcomes, whole, choice, has_changed=True))
            postcard = previewed[0] if previewed else Postcard.NONE
            consent = outcomes.consent_now(
                whole.submission.id, choice.scenes, choice.quoted, postcard
            )
            shown = outcomes.as_agreed(consent)
        if not form[Field.CHANNEL]:
            raise FieldError(Field.CHANNEL, "Choose a channel.")
        if shown is None or not (share.contents(shown) or shown.layers):
            raise FieldError(Field.CHANNEL, "There is nothing to post yet. Tick a scene.")
        return commands.Share(user, form[Field.CHANNEL], consent)

    def _note(self, user: str, form: SubmittedForm) -> Command:
        submission = self.may.to_write_a_note_on(user, number(form.subject))
        return commands.WriteNote(user, form.source, submission.id, form[Field.NOTE])
