"""Works out what a delivery holds: whose answers to which scenes, or why there are none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from bot.core.answering import Picks
from bot.core.care import care_for, gravest, serious_together
from bot.core.game import Game
from bot.core.listening import small_talk_in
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

    @property
    def authors(self) -> list[str]:
        return [author for passage in self.passages for author in passage.authors]

    def colleagues(self, sender: str | None) -> set[str]:
        """Those besides the sender who wrote any of it. An empty id is someone unknown."""
        forwarded = [p for p in self.passages if p.authors and not p.is_automatic]
        return {passage.authors[-1] for passage in forwarded if passage.authors[-1] != sender}

    def is_by(self, sender: str | None) -> bool:
        return sender is not None and set(self.authors) <= {sender}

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


def understand(
    game: Game, contents: Contents, addressed: bool, private: bool, under_a_result: bool = False
) -> Understanding:
    """Unless the bot is addressed, it takes only certain answers, and never complains."""
    passages = [*contents.enclosed, Passage(contents.comment, contents.authors)]
    if contents.length > MAX_CHARACTERS:
        return _problem(Problem.TOO_LONG) if addressed else Understanding()
    splits = [(passage, game.splitter.split(passage.text)) for passage in passages]
    found = _with_answers(game, contents, splits, addressed, under_a_result)
    if not found and not addressed:
        return Understanding()
    cares = [(passage, care) for passage in passages if (care := care_for(game, passage.text))]
    is_only_text = not (contents.enclosed or contents.obstacles or contents.awaiting_link)
    if (
        not found
        and not cares
        and is_only_text
        and (topic := small_talk_in(game, contents.comment))
    ):
        return Understanding(topic=topic)
    if not found:
        understood = _explain(game, contents, *splits[0], under_a_result)
    elif private and len(found) == 1 and found[0][1].ambiguous:
        understood = _problem(Problem.WHICH_SCENE, unplaced=found[0][0])
    else:
        understood = Understanding(_sets(found), remark="".join(contents.obstacles[:1]))
    if understood.problem:
        understood.sets[0].passages = [found[0][0] if found else passages[0]]
    for passage, care in cares:
        _note_care(game, understood, passage, care, is_typed=passage is passages[-1])
    return understood


def _note_care(
    game: Game, understood: Understanding, passage: Passage, care: Care, is_typed: bool
) -> None:
    """Each answer is screened by itself later. This finds what that would miss."""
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


def _explain(
    game: Game, contents: Contents, passage: Passage, split: Split, under_a_result: bool
) -> Understanding:
    if contents.obstacles:
        return _problem(Problem.OBSTACLE, contents.obstacles[0])
    if contents.awaiting_link:
        return _problem(Problem.AWAITING_LINK)
    if not contents.enclosed and (under_a_result or not contents.comment):
        return _problem(Problem.HELP)
    if not passage.text.strip():
        return _problem(Problem.EMPTY)
    if game.analyzer.is_foreign(passage.text):
        return _problem(Problem.OTHER_LANGUAGE)
    unplaced = passage if len(passage.text) <= _LONGEST_UNPLACED else None
    if split.other_labels:
        return _problem(Problem.UNKNOWN_SCENE, split.other_labels[0][:_LONGEST_LABEL], unplaced)
    return _problem(Problem.NO_ANSWERS, unplaced=unplaced)


def _problem(problem: Problem, remark: str = "", unplaced: Passage | None = None) -> Understanding:
    """One set with no answers, which holds any text that the sender could still place."""
    if unplaced is None:
        return Understanding([AnswerSet()], problem, remark)
    waiting = AnswerSet(left_out=[unplaced.text.strip()])
    return Understanding([waiting], problem, remark)


def _with_answers(
    game: Game,
    contents: Contents,
    splits: Sequence[tuple[Passage, Split]],
    addressed: bool,
    under_a_result: bool,
) -> list[tuple[Passage, Split]]:
    found = [(p, split) for p, split in splits if split.answers and (addressed or split.certain)]
    comment, typed = splits[-1]
    if typed.labelled or (len(typed.answers) > 1 and typed.certain):
        return found
    # What the sender typed is not plainly answers, so it may be a remark on something else.
    has_obstacle = bool(contents.obstacles) or contents.awaiting_link
    is_remark = len(found) > 1 or under_a_result or (has_obstacle and not typed.certain)
    if is_remark or (not typed.certain and small_talk_in(game, comment.text)):
        return [(passage, split) for passage, split in found if passage is not comment]
    return found


def _sets(found: Sequence[tuple[Passage, Split]]) -> list[AnswerSet]:
    """One person's passages that cover different scenes are one set, sent in pieces."""
    sets: list[AnswerSet] = []
    for passage, split in found:
        repeated = (s for s in sets if split.answers.items() <= s.answers.items())
        continued = (
            s
            for s in sets
            if not s.answers.keys() & split.answers.keys()
            and (not any(s.authors) or not any(passage.authors) or passage.authors[-1] in s.authors)
        )
        if (one := next(chain(repeated, continued), None)) is None:
            sets.append(one := AnswerSet())
        one.answers |= split.answers
        one.may_be_sensitive |= split.may_be_sensitive
        one.passages.append(passage)
        one.left_out = _few(list(dict.fromkeys([*one.left_out, *split.left_out])))
    return sets


def _few(passages: list[str]) -> list[str]:
    """A reply has room for only a few, so the last takes in the rest."""
    first, rest = passages[: _MOST_LEFT_OUT - 1], passages[_MOST_LEFT_OUT - 1 :]
    return [*first, "\n".join(rest)] if rest else first
