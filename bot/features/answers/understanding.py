"""Works out what a delivery holds: whose answers to which game, or why there are none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from bot.core.answering import Picks
from bot.core.care import care_for, gravest, serious_together
from bot.core.game import Bot, Game
from bot.core.listening import small_talk_in
from bot.core.origins import Origin
from bot.core.which_game import game_answered
from classifier.reading.intents import Intent
from classifier.splitting import MAX_CHARACTERS, Split
from storage.submissions import Care, Problem

_LONGEST_UNPLACED = 1000
_MOST_LEFT_OUT = 3
_LONGEST_LABEL = 80


class Passage(NamedTuple):
    text: str
    authors: tuple[str, ...] = ()
    """Whoever passed it on, and last whoever wrote it. Empty if the sender did.

    An empty id is someone unknown.
    """
    is_automatic: bool = False
    """An email, or the post of a workflow or an app, and so no colleague's."""


@dataclass
class Contents:
    comment: str = ""
    """What the sender typed."""
    authors: tuple[str, ...] = ()
    """Who typed it, if that is not the sender."""
    enclosed: list[Passage] = field(default_factory=list)
    """Forwards, emails and files."""
    obstacles: list[str] = field(default_factory=list)
    """Why something could not be read, ready to show."""
    awaiting_link: bool = False

    @property
    def length(self) -> int:
        return len(self.comment) + sum(len(passage.text) for passage in self.enclosed)

    @property
    def is_only_typed(self) -> bool:
        return not (self.enclosed or self.obstacles or self.awaiting_link or self.authors)


@dataclass
class AnswerSet:
    """One person's answers, with at most one for each scene."""

    game: Game
    answers: dict[str, str] = field(default_factory=dict)
    picks: Picks = field(default_factory=dict)
    passages: list[Passage] = field(default_factory=list)
    """Those that it was found in."""
    left_out: list[str] = field(default_factory=list)
    may_be_sensitive: set[str] = field(default_factory=set)
    """The scenes whose answers may hold a sensitive one's words."""
    withheld: dict[str, Care] = field(default_factory=dict)
    """Its texts that are serious only when they are read together."""
    care_elsewhere: Care = Care.NONE
    """For something serious that is in none of its texts."""
    awaits_its_game: bool = False
    """Whether its whole text is left out, until its sender has said which game it answers."""

    @property
    def authors(self) -> list[str]:
        return [author for passage in self.passages for author in passage.authors]

    def colleagues(self, sender: str | None) -> set[str]:
        """Those besides the sender who wrote any of it. An empty id is someone unknown."""
        forwarded = [p for p in self.passages if p.authors and not p.is_automatic]
        return {passage.authors[-1] for passage in forwarded if passage.authors[-1] != sender}

    def is_by(self, sender: str | None) -> bool:
        return sender is not None and set(self.authors) <= {sender}

    def take(self, split: Split) -> None:
        self.answers |= split.answers
        self.may_be_sensitive |= split.may_be_sensitive
        self.left_out = _few(list(dict.fromkeys([*self.left_out, *split.left_out])))

    def care_for(self, text: str) -> Care:
        return self.withheld.get(text, Care.NONE)


@dataclass
class Understanding:
    sets: list[AnswerSet] = field(default_factory=list)
    problem: Problem = Problem.NONE
    remark: str = ""
    senders_care: Care = Care.NONE
    """For what the sender typed, beside anything that they passed on."""
    topic: Intent | None = None
    """Set if it is only small talk."""

    @property
    def texts(self) -> list[str]:
        return [x for one in self.sets for x in (*one.answers.values(), *one.left_out)]


class _Finding(NamedTuple):
    passage: Passage
    game: Game
    split: Split
    is_in_doubt: bool


def understand(
    bot: Bot, contents: Contents, origin: Origin, addressed: bool, under_a_result: bool = False
) -> Understanding:
    """Unless the bot is addressed, it takes only certain answers, and never complains."""
    passages = [*contents.enclosed, Passage(contents.comment, contents.authors)]
    if contents.length > MAX_CHARACTERS:
        return _problem(bot.default_game, Problem.TOO_LONG) if addressed else Understanding()
    findings = _findings(bot, passages, origin)
    found = _with_answers(contents, findings, addressed, under_a_result)
    if not found and not addressed:
        return Understanding()
    cares = [(x, care) for x in findings if (care := care_for(x.game, x.passage.text))]
    is_only_text = not (contents.enclosed or contents.obstacles or contents.awaiting_link)
    if (
        not found
        and not cares
        and is_only_text
        and (topic := small_talk_in(findings[-1].game, contents.comment))
    ):
        return Understanding(topic=topic)
    if not found:
        understood = _explain(contents, findings[0], under_a_result)
    elif origin.private and len(found) == 1 and _lacks_only_its_scene(found[0]):
        understood = _problem(found[0].game, Problem.WHICH_SCENE, unplaced=found[0].passage)
    else:
        understood = Understanding(_sets(found), remark="".join(contents.obstacles[:1]))
    if understood.problem:
        understood.sets[0].passages = [(found or findings)[0].passage]
    for finding, care in cares:
        _note_care(understood, finding, care, is_typed=finding is findings[-1])
    return understood


def _findings(bot: Bot, passages: Sequence[Passage], origin: Origin) -> list[_Finding]:
    """An edit keeps to its game where it can. An email has no sender to settle a doubt."""
    earlier = [
        bot.game_of(x) for x in bot.store.submissions.from_source(origin.source) if not x.problem
    ]
    findings = []
    for passage in passages:
        game, split, is_in_doubt = game_answered(bot, passage.text, favoured=earlier)
        findings.append(_Finding(passage, game, split, is_in_doubt and bool(origin.owner)))
    return findings


def _lacks_only_its_scene(finding: _Finding) -> bool:
    return finding.split.ambiguous and not finding.is_in_doubt


def _note_care(understood: Understanding, finding: _Finding, care: Care, is_typed: bool) -> None:
    """Each answer is screened by itself later. This finds what that would miss."""
    passage, game = finding.passage, finding.game
    understood.remark = ""
    found = next((one for one in understood.sets if passage in one.passages), understood.sets[0])
    if is_typed and not passage.authors:
        understood.senders_care = care
        if found.authors and passage not in found.passages:
            return
    parts = [*found.answers.values(), *found.left_out]
    of_parts = gravest(care_for(game, part) for part in parts)
    if gravest([care, of_parts]) == of_parts:
        return
    if together := serious_together(game, passage.text, parts):
        found.withheld |= dict.fromkeys(together, care)
    else:
        found.care_elsewhere = gravest([found.care_elsewhere, care])


def _explain(contents: Contents, finding: _Finding, under_a_result: bool) -> Understanding:
    passage, game, split, _ = finding
    if contents.obstacles:
        return _problem(game, Problem.OBSTACLE, contents.obstacles[0])
    if contents.awaiting_link:
        return _problem(game, Problem.AWAITING_LINK)
    if not contents.enclosed and (under_a_result or not contents.comment):
        return _problem(game, Problem.HELP)
    if not passage.text.strip():
        return _problem(game, Problem.EMPTY)
    if game.analyzer.is_foreign(passage.text):
        return _problem(game, Problem.OTHER_LANGUAGE)
    unplaced = passage if len(passage.text) <= _LONGEST_UNPLACED else None
    if split.other_labels:
        return _problem(
            game, Problem.UNKNOWN_SCENE, split.other_labels[0][:_LONGEST_LABEL], unplaced
        )
    return _problem(game, Problem.NO_ANSWERS, unplaced=unplaced)


def _problem(
    game: Game, problem: Problem, remark: str = "", unplaced: Passage | None = None
) -> Understanding:
    """One set with no answers, which holds any text that the sender could still place."""
    if unplaced is None:
        return Understanding([AnswerSet(game)], problem, remark)
    waiting = AnswerSet(game, left_out=[unplaced.text.strip()])
    return Understanding([waiting], problem, remark)


def _with_answers(
    contents: Contents, findings: Sequence[_Finding], addressed: bool, under_a_result: bool
) -> list[_Finding]:
    found = [x for x in findings if x.split.answers and (addressed or x.split.certain)]
    comment, game, typed, _ = findings[-1]
    if typed.labelled or (len(typed.answers) > 1 and typed.certain):
        return found
    # What the sender typed is not plainly answers, so it may be a remark on something else.
    has_obstacle = bool(contents.obstacles) or contents.awaiting_link
    is_remark = len(found) > 1 or under_a_result or (has_obstacle and not typed.certain)
    if is_remark or (not typed.certain and small_talk_in(game, comment.text)):
        return [finding for finding in found if finding.passage is not comment]
    return found


def _sets(found: Sequence[_Finding]) -> list[AnswerSet]:
    """One person's passages that cover different scenes of a game are one set, sent in pieces."""
    sets: list[AnswerSet] = []
    for passage, game, split, is_in_doubt in found:
        if is_in_doubt:
            whole = _with_the_serious_apart(game, passage.text)
            sets.append(AnswerSet(game, passages=[passage], left_out=whole, awaits_its_game=True))
            continue
        of_its_game = [s for s in sets if s.game is game and not s.awaits_its_game]
        repeated = (s for s in of_its_game if split.answers.items() <= s.answers.items())
        continued = (
            s
            for s in of_its_game
            if not s.answers.keys() & split.answers.keys()
            and (not any(s.authors) or not any(passage.authors) or passage.authors[-1] in s.authors)
        )
        if (one := next(chain(repeated, continued), None)) is None:
            sets.append(one := AnswerSet(game))
        one.take(split)
        one.passages.append(passage)
    return sets


def _with_the_serious_apart(game: Game, text: str) -> list[str]:
    """So that one serious line does not cost its writer all the others."""
    lines = text.strip().splitlines()
    serious = [line for line in lines if care_for(game, line)]
    rest = "\n".join(line for line in lines if line not in serious)
    return [*filter(None, [rest.strip()]), *serious]


def _few(passages: list[str]) -> list[str]:
    """A reply has room for only a few, so the last takes in the rest."""
    first, rest = passages[: _MOST_LEFT_OUT - 1], passages[_MOST_LEFT_OUT - 1 :]
    return [*first, "\n".join(rest)] if rest else first
