"""One of every kind of view, with made-up contents, for `check` to show to Slack."""

from dataclasses import replace

from bot.jobs import notices
from bot.reports import rounds as round_reports
from bot.reports.cards import Card, Doubt, Words
from bot.reports.installation import Installation
from bot.reports.outcomes import Copy, Outcome
from bot.reports.questions import Asked, OpenQuestion, Stop
from bot.reports.results import Result, categories_by_scene, headline
from bot.reports.statistics import Figures, WeekFigures
from bot.slack.markup import Json
from bot.slack.views import (
    blocks,
    card,
    care,
    correction_form,
    forms,
    guides,
    home,
    personal,
    privacy,
    result,
    rounds,
    share,
    talk,
    team,
    walk,
)
from bot.slack.views.names import Form
from bot.slack.views.statistics import figures_blocks
from classifier.games.questionnaire import Questionnaire, Scene
from classifier.games.samples import TaughtCue
from classifier.portrait.team import team_of
from classifier.reading.readings import Reading
from storage.answers import Answer
from storage.consents import Postcard
from storage.pieces import Care, Piece
from storage.reviews import Reason
from storage.rounds import Player, Round, Stage
from storage.submissions import Problem, Submission

_USER, _OTHER_USER, _CHANNEL = "U0000000001", "U0000000002", "C0000000001"
_TEXT = "An example <answer> & more"
_TIME = 1_800_000_000


def sample_views(questionnaire: Questionnaire) -> dict[str, Json]:
    """By name. None has a picture, since that takes a file in the workspace."""
    installation = Installation(questionnaire, has_readers=True, support_message="")
    results = [_result(scene, id) for id, scene in enumerate(questionnaire.scenes.values(), 1)]
    facet = next(iter(results[0].scene.facets.values()))
    outcome = Outcome(
        Submission("", 0, _USER, _USER, None, True, _TIME, True, own_words=True),
        results,
        portrait=headline(questionnaire, results),
        notes=[_TEXT],
        pieces=[Piece(None, _TEXT), Piece(results[0].scene.id, _TEXT)],
        ticked=[results[0].scene.id],
        question=OpenQuestion(1, results[0], facet, 1),
    )
    return {
        **_for_a_player(outcome, installation),
        **_forms(outcome, installation),
        **_for_a_reader(outcome, installation),
        **_of_a_round(outcome, questionnaire),
    }


def _result(scene: Scene, id: int) -> Result:
    readings = {
        f.id: Reading(f.labels[0], 0.5, False, rivals=f.labels[1:]) for f in scene.facets.values()
    }
    return Result(scene, _TEXT, readings, answer_id=id)


def _for_a_player(outcome: Outcome, installation: Installation) -> dict[str, Json]:
    first = outcome.results[0]
    stop = Stop(first.scene, 2, 8, notices.SceneTold(first.scene.id, 2), (1, 2), first)
    unplaced = replace(outcome, submission=replace(outcome.submission, problem=Problem.WHICH_SCENE))
    withheld = replace(outcome, results=[replace(first, withheld=Care.GRAVE)])
    choice = share.Choice((first.scene.id,), quotes=True)
    return {
        "result": result.message(outcome, installation),
        "no answers": talk.message(unplaced, installation, None, walking=False),
        "scene": walk.scene(stop, installation),
        "stopped walk": walk.paused((1, 2)),
        "question": walk.questions(Asked(outcome.question, [], False), installation, quoting=True),
        "support": care.support(notices.Support(grave=True), withheld, installation),
        "gentle question": care.question(notices.GentleQuestion(), 1, None, installation),
        "private copy": result.writers_copy(outcome, outcome, "", installation),
        "privacy": privacy.summary(installation),
        "notice": personal.offer_to_correct(1, ""),
        "note": personal.note(_TEXT, ""),
        "shared copy": share.copy(outcome, 1, installation) or {},
        "share form": share.form(outcome, choice, outcome, Postcard.NONE, [Copy(1, _CHANNEL)]),
        "help": blocks.message("Help", guides.help_blocks(installation)),
        "emoji key": blocks.message("Key", guides.emoji_key(installation)),
    }


def _forms(outcome: Outcome, installation: Installation) -> dict[str, Json]:
    results, questionnaire = outcome.results, installation.questionnaire
    return {
        "test form": forms.test_form(installation),
        "answer form": forms.answer_again(results[0].scene, 1),
        "scene chooser": correction_form.choose_scene(results, 1),
        "correction form": correction_form.view(results[0], {}, True, Form.CORRECT, 1),
        "not-me form": forms.not_me(results, [], "1"),
        "move form": forms.move(questionnaire, results, "1"),
        "note form": forms.note(_TEXT, "1"),
        "reasons": guides.why(results),
        "refusal": blocks.notice(_TEXT),
    }


def _for_a_reader(outcome: Outcome, installation: Installation) -> dict[str, Json]:
    first = outcome.results[0]
    facet = next(iter(first.scene.facets.values()))
    cue = TaughtCue(first.scene.id, facet.id, facet.labels[0], "example")
    open_card = Card(
        Answer(1, first.scene.id, _TEXT),
        first,
        doubts=[Doubt(facet, [Reason.UNSURE], [], first.likeliest(facet, 3))],
        asked_about=[facet],
        comments=[_TEXT],
        words=Words(1, [cue], [cue]),
        approved=False,
        takes_notes=True,
        in_dm=True,
        superseded=False,
    )
    week = WeekFigures("2027-01-11", 1, 8, 4, 0, 0)
    figures = Figures(1, 8, 4, 0, 0, None, 0, None, [week], [], 0, [])
    return {
        "card": card.message(open_card),
        "taught words": guides.taught_cues({1: cue}),
        # Charts are left out: the bot sends text wherever Slack refuses them.
        "home": home.view(installation, [outcome], figures_blocks(figures, None, charts=False)),
    }


def _of_a_round(outcome: Outcome, questionnaire: Questionnaire) -> dict[str, Json]:
    round = Round(1, _CHANNEL, _USER, _TIME, _TIME, False, _TIME, False, False, False)
    player = Player(1, 1, _USER, "Someone", 1, Stage.OFFERED, quoted=True)
    labels = dict.fromkeys((_USER, _OTHER_USER), categories_by_scene(outcome.results))
    types = [(outcome.portrait, list(labels))] if outcome.portrait else []
    portrait = round_reports.TeamPortrait(round, 2, types, team_of(questionnaire, labels), 1)
    offer = round_reports.Offer(round, player, outcome.portrait, _TEXT)
    return {
        "invitation": rounds.invitation(round_reports.Invitation(round, 2), questionnaire),
        "offer": rounds.offer(offer, questionnaire),
        "team portrait": team.portrait(portrait, questionnaire),
        "riddle": rounds.riddle(
            round_reports.Riddle("Whose?", _TEXT, player, [player], False, 0, 0)
        ),
        "scores": rounds.scores(round_reports.Scores([(_TEXT, _USER)], [(_USER, 1)], 1)),
    }
