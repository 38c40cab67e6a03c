"""The emoji key, Why?, and the form that corrects a scene and lets a reader teach a word."""

from bot.core import outcomes, wording
from bot.core.game import Bot, Game
from bot.core.outcomes import Outcome
from bot.core.permissions import (
    answer_for_a_reader,
    existing,
    require_correctable,
    require_reader,
    seen_by,
    written_by,
)
from bot.core.results import Result
from bot.features.corrections import reactions  # noqa: F401  (It registers the events.)
from bot.features.corrections.actions import (
    WITHDRAW,
    Correct,
    MemberChanged,
    OfferToCorrect,
    PutBack,
    Word,
    WordTaught,
    changed_by_members,
    picks_of,
)
from bot.slack import blocks, views
from bot.slack.handlers import (
    FieldError,
    Press,
    Response,
    ResultButton,
    SubmittedForm,
    Typed,
    draws,
    facet_named,
    number,
    on_button,
    on_form,
    on_subcommand,
    readable_outcome,
    under_a_result,
)
from bot.slack.markup import Json, escape
from bot.slack.names import CORRECT_CARD, WHY
from classifier.errors import BearTestError
from classifier.games.emoji import UNSTATED_EMOJI
from classifier.games.questionnaire import UNSTATED, Category
from classifier.reading.teaching import MAX_CUE_CHARACTERS, cue_phrase
from storage.messages import Message

_CORRECT, _CORRECT_SCENE, _PUT_BACK = "bear_correct", "bear_correct_scene", "bear_put_back"
_FORM, _FORM_OF_A_CARD = "bear_correct_form", "bear_correct_card_form"
_CUE, _CUE_MEANING = "cue", "cue_meaning"


@on_subcommand("emoji")
def _emoji_key(bot: Bot, typed: Typed) -> Response:
    game = typed.game
    intro = (
        f"React to my reply with the right category's emoji. {views.what_reactions_teach(game)} "
        "Take the reaction away to undo it."
    )
    body = [blocks.section(intro)]
    for scene in game.scenes_in_play().values():
        lines = [f"*{escape(scene.title)}*"]
        for facet in scene.facets.values():
            key = "  ".join(escape(views.option(c)) for c in facet.categories.values())
            lines.append(f"{escape(facet.title)}: {key}")
        body += blocks.sections("\n".join(lines))
    return Response(reply=blocks.message("The emoji key", body))


@under_a_result(ResultButton(20, "Why?", WHY), ResultButton(30, "Correct", _CORRECT))
def _always(bot: Bot, outcome: Outcome) -> bool:
    return True


def _results_seen(bot: Bot, press: Press) -> list[Result]:
    return readable_outcome(bot, press.user, seen_by(bot, press.user, press.id).id).readable


@on_button(WHY)
def _why(bot: Bot, press: Press) -> Response:
    body = [blocks.section("How sure I was of each reading, and the words that weighed most.")]
    for result in _results_seen(bot, press):
        lines = [
            f"{f.title}: {wording.in_words(result, f.id)} ({wording.trust(result, f.id)}), "
            + wording.reason(result, f.id)
            for f in result.scene.facets.values()
        ]
        body += [blocks.header(result.scene.title), blocks.plain_section("\n".join(lines))]
    return Response(view=blocks.modal("Why this reading?", body))


@on_button(_CORRECT)
def _choose_a_scene(bot: Bot, press: Press) -> Response:
    results = _results_seen(bot, press)
    if len(results) == 1:
        return _open_form(bot, press, results[0], _FORM)
    body = []
    for result in results:
        read = escape(" · ".join(wording.in_words(result, f.id) for f in result.shown_facets()))
        button = blocks.button(result.scene.title, _CORRECT_SCENE, f"{press.id} {result.answer_id}")
        body.append(blocks.section(f"*{escape(result.scene.title)}*: {read or 'not read'}", button))
    return Response(view=blocks.modal("Which scene is wrong?", body))


@on_button(_CORRECT_SCENE)
def _correct_a_scene(bot: Bot, press: Press) -> Response:
    by_id = {result.answer_id: result for result in _results_seen(bot, press)}
    return _open_form(bot, press, existing(by_id.get(number(press.parts[1]))), _FORM)


@on_button(CORRECT_CARD)
def _correct_a_card(bot: Bot, press: Press) -> Response:
    result = outcomes.on_the_desk(bot, answer_for_a_reader(bot, press.user, press.id).id)
    return _open_form(bot, press, existing(result), _FORM_OF_A_CARD)


def _open_form(bot: Bot, press: Press, result: Result, form: str) -> Response:
    """Nothing is chosen in advance but the person's own pick: saving must not confirm a guess."""
    require_correctable(bot, result.answer_id)
    picks = picks_of(bot, result.answer_id, press.user)
    body = [blocks.header(result.scene.title), *views.quoted(result)]
    unsaid = blocks.option(f":{UNSTATED_EMOJI}: {UNSTATED} (the answer does not say)", UNSTATED)
    for facet in result.scene.facets.values():
        options = [blocks.option(_to_pick(c), c.id) for c in facet.categories.values()]
        options += [unsaid, blocks.option("Withdraw my pick", WITHDRAW)]
        chosen = facet.current_id(picks.get(facet.id, ""))
        menu = blocks.menu(options, f"Now: {wording.in_words(result, facet.id)}", chosen)
        body.append(blocks.field(f"{result.answer_id}.{facet.id}", facet.title, menu))
    if press.user in bot.readers:
        body += _fields_to_teach_a_word(result)
    return Response(view=blocks.form("Correct the reading", body, form, "Save", str(press.id)))


def _fields_to_teach_a_word(result: Result) -> list[Json]:
    groups = [
        (
            facet.title,
            [
                blocks.option(views.described(c), f"{result.answer_id} {facet.id} {c.id}")
                for c in facet.categories.values()
            ],
        )
        for facet in result.scene.facets.values()
    ]
    menu = blocks.grouped_menu(groups, "Choose a category")
    box = blocks.text_box(MAX_CUE_CHARACTERS, multiline=False)
    at_once = "It counts at once, in every new answer."
    return [
        blocks.header("Teach a word"),
        blocks.field(_CUE, "The telling word or phrase", box, at_once),
        blocks.field(_CUE_MEANING, "It points to", menu, "Not needed if you made just one pick."),
    ]


@on_form(_FORM)
def _save_for_a_result(bot: Bot, form: SubmittedForm) -> Response:
    outcome = outcomes.shown_in(bot, form.user, seen_by(bot, form.user, form.id).id)
    return _save(bot, form, outcome.readable if outcome else [])


@on_form(_FORM_OF_A_CARD)
def _save_for_a_card(bot: Bot, form: SubmittedForm) -> Response:
    result = outcomes.on_the_desk(bot, answer_for_a_reader(bot, form.user, form.id).id)
    return _save(bot, form, [result] if result else [])


def _save(bot: Bot, form: SubmittedForm, results: list[Result]) -> Response:
    """A pick that was not touched is not cast again."""
    picks: dict[int, dict[str, str]] = {}
    for field, label in form.changes().items():
        if "." in field:
            result, facet = facet_named(bot, field, results, field)
            picks.setdefault(result.answer_id, {})[facet] = label
    word = _word_to_teach(bot, form, results) if form[_CUE] else None
    return Response(Correct(form.user, picks, word) if picks or word else None)


def _word_to_teach(bot: Bot, form: SubmittedForm, results: list[Result]) -> Word:
    require_reader(bot, form.user)
    try:
        phrase = cue_phrase(form[_CUE])
    except BearTestError as error:
        raise FieldError(_CUE, str(error)) from None
    picked = [f"{f.replace('.', ' ')} {form[f]}" for f in form.fields if "." in f and form[f]]
    meant = [form[_CUE_MEANING]] if form[_CUE_MEANING] else picked
    if len(meant) == 1:
        id, facet, category = meant[0].split(" ")
        result, _ = facet_named(bot, f"{id}.{facet}", results, _CUE_MEANING)
        if category in result.scene.facets[facet].categories:
            return Word(result.answer_id, facet, category, phrase)
    raise FieldError(_CUE_MEANING, "Say which category the word points to.")


@draws(WordTaught)
def _word_taught(game: Game, notice: WordTaught, message: Message) -> Json:
    cue = notice.cue
    meaning = f"{cue.category} ({cue.scene}, {cue.facet})"
    if cue in game.store.cues.by_id(game.id).values():
        title, text = "A word is taught", f"Taught: “{cue.phrase}” points to {meaning} from now on."
    else:
        title, text = "A word is set aside", f"“{cue.phrase}” no longer points to {meaning}."
    return blocks.message(title, [blocks.plain_section(text)])


@draws(OfferToCorrect)
def _offer(bot: Bot, notice: OfferToCorrect, message: Message) -> Json | None:
    if (id := message.submission_id) is None:
        return None
    return blocks.line(
        f"Did I misread {views.linked_to_reply(bot, 'that result', id)}? "
        "Pick the scene, and put it right.",
        blocks.button("Correct", _CORRECT, id, style="primary"),
    )


@draws(MemberChanged)
def _member_changed(bot: Bot, notice: MemberChanged, message: Message) -> Json | None:
    if (outcome := outcomes.in_message(bot, message)) is None:
        return None
    where = views.linked_to_reply(bot, "your result", outcome.submission.id)
    told = [
        f"{wording.facet_as_read(result, facet)}, not {before}"
        for result, facet, before in changed_by_members(bot, outcome)
    ]
    if not told:
        return blocks.line(f"Someone had changed a reading in {where}. It is back as it was.")
    return blocks.line(
        f"Someone has corrected {where} ({escape('; '.join(told))}). You have the last word.",
        blocks.button("Put it back", _PUT_BACK, outcome.submission.id),
    )


@on_button(_PUT_BACK)
def _put_back(bot: Bot, press: Press) -> Response:
    return Response(PutBack(press.user, written_by(bot, press.user, press.id).id))


def _to_pick(category: Category) -> str:
    """As the result words it, and with its id for those who know it by that."""
    is_plain = category.id in category.button.lower()
    return views.option(category) + ("" if is_plain else f" ({category.id})")
