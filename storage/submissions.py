"""What people sent: submissions, their pieces of text, and markers of what has been heard."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from storage.table import Table, as_records


class Problem(StrEnum):
    """Why a submission has no answers."""

    NONE = ""
    HELP = "help"
    """It is a bare mention, or a remark under a result."""
    EMPTY = "empty"
    TOO_LONG = "too_long"
    NO_ANSWERS = "no_answers"
    OTHER_LANGUAGE = "other_language"
    UNKNOWN_SCENE = "unknown_scene"
    WHICH_SCENE = "which_scene"
    WHICH_GAME = "which_game"
    AWAITING_LINK = "awaiting_link"
    OBSTACLE = "obstacle"


@dataclass(frozen=True)
class Submission:
    game_id: int
    source: str
    part: int
    """0, unless the message held several people's answers."""
    owner: str | None
    """None for an email or a workflow post, which belongs to the readers."""
    channel: str
    thread_ts: str | None
    private: bool
    created_at: float
    reviewable: bool
    """Whether its reply said that a reader may see it."""
    own_words: bool = False
    """Whether its owner wrote the answers, and so can be asked about them."""
    problem: Problem = Problem.NONE
    remark: str = ""
    """What could not be read, or the label that names no scene."""
    writer: str | None = None
    """Who wrote the answers, if that is one person whom Slack has named."""
    withheld_at: float | None = None
    """When a piece was first withheld, for as long as there is any trace of one."""
    owner_told: bool = False
    last_edit: int = 0
    """The newest edit of the bot's words when it was read. Later ones leave it as it was."""
    id: int = 0

    @property
    def is_a_colleagues(self) -> bool:
        return self.writer not in (None, self.owner)


class Care(StrEnum):
    """Why a piece was withheld, the gravest last. The store keeps it for less than a day."""

    NONE = ""
    POSSIBLE = "possible"
    """It may be serious, and its writer cannot be asked."""
    LOSS = "loss"
    ASKED = "asked"
    """It may be serious, and its writer has yet to say."""
    GRAVE = "grave"

    @property
    def may_be_grave(self) -> bool:
        """It is, or its writer may yet say so."""
        return self in (Care.ASKED, Care.GRAVE)


class Audience(StrEnum):
    """Where a piece was put. `bot.core.consent` says what follows from that."""

    CHANNEL = "channel"
    """Its writer put it in the submission's channel, or has allowed it there."""
    FORWARDED = "forwarded"
    """Someone other than its writer put it in that channel."""
    PRIVATE = "private"
    """It was sent to the bot alone."""
    SEALED = "sealed"
    """It is kept from the readers too."""

    @property
    def is_in_a_channel(self) -> bool:
        return self in (Audience.CHANNEL, Audience.FORWARDED)


@dataclass(frozen=True)
class Piece:
    """A stretch of a submission's text. An answer is its scene's pieces, joined."""

    scene: str | None
    """None if it was left out, or dropped."""
    text: str
    """Empty if it was dropped or withheld, or if the scene was answered without words."""
    added_by: str = ""
    """The source of the later message that added it. Empty if it came with the submission."""
    key: str = ""
    """A digest of the text as it was found, by which a move outlives an edit elsewhere."""
    placed: bool = False
    """Whether the sender chose its scene, or dropped it."""
    audience: Audience = Audience.PRIVATE
    withheld: Care = Care.NONE
    held: str = ""
    """Its words, while their writer is being asked whether they are just the story."""
    other_language: bool = False
    """Whether its words were not kept because the bot cannot read them."""
    switched_off: bool = False
    """Whether they were not kept because the workspace has switched their scene off."""

    @property
    def is_left_out(self) -> bool:
        return self.scene is None and bool(self.text)


@dataclass(frozen=True)
class Source:
    """What is known of one Slack message, command or form."""

    key: str
    version: float
    forgotten: bool


@dataclass(frozen=True)
class Walk:
    """Where someone has got to in the guided walk. Its row goes when it is finished."""

    submission_id: int
    game_id: int
    user: str
    scene: str
    step: int = 0
    """Counts the messages that have told a scene. Only the newest one's buttons work."""
    asked: int = 0
    paused: bool = False
    tapping: bool = False
    """Whether they have asked to answer this scene with buttons."""
    in_hand: bool = True
    """False once they have turned to another game. It is then paused, and hears nothing."""


@dataclass(frozen=True)
class Stop:
    """The game has stopped for this person, after a grave answer."""

    user: str
    at: float


class Submissions(Table[Submission]):
    def from_source(self, key: str) -> list[Submission]:
        return self._matching("source = ? ORDER BY part", key)

    def taken_from(self, key: str) -> list[Submission]:
        """Those from this message, and from shortcuts on it, whose keys go on after a slash."""
        # "0" follows "/", so the range holds every key with that beginning, and uses the index.
        return self._matching("source = ?1 OR (source > ?1 || '/' AND source < ?1 || '0')", key)

    def added_to_by(self, source: str) -> Submission | None:
        # The second condition lets SQLite use the index, which leaves out most pieces.
        sql = "SELECT submission_id FROM pieces WHERE added_by = ? AND added_by != ''"
        return self.get(self._db.value(sql, source))

    def made_from(self, source: str) -> list[Submission]:
        """Those that a message began, or added to."""
        return [*self.from_source(source), *filter(None, [self.added_to_by(source)])]

    def newest_results(self, owner: str, most: int, game_id: int | None = None) -> list[Submission]:
        """Of one game, or of all. Without a walk that is under way."""
        condition = """owner = ? AND game_id = coalesce(?, game_id) AND problem = ''
            AND id NOT IN (SELECT submission_id FROM walks) ORDER BY created_at DESC LIMIT ?"""
        return self._matching(condition, owner, game_id, most)

    def count_between(self, owner: str, start: float, end: float) -> int:
        sql = """SELECT count(*) FROM submissions
            WHERE owner = ? AND created_at BETWEEN ? AND ? AND NOT part"""
        return int(self._db.value(sql, owner, start, end))

    def sent_or_written_by(self, user: str, most: int = -1) -> list[Submission]:
        written = "SELECT submission_id FROM authors WHERE user = ?1"
        return self._matching(f"owner = ?1 OR id IN ({written}) LIMIT ?2", user, most)

    def withheld_before(self, moment: float) -> list[Submission]:
        return self._matching("withheld_at < ?", moment)

    def up_to(self, id: int, most: int) -> list[Submission]:
        """The newest first."""
        return self._matching("id <= ? ORDER BY id DESC LIMIT ?", id, most)

    def expired(self, before: float, after_id: int, most: int) -> list[Submission]:
        """Old submissions that hold anything besides labelled answers, in order of id."""
        condition = """id > ? AND created_at < ? AND (
                NOT EXISTS (SELECT 1 FROM answers WHERE submission_id = submissions.id)
                    AND NOT EXISTS (SELECT 1 FROM cues WHERE submission_id = submissions.id)
                OR EXISTS (SELECT 1 FROM pieces WHERE submission_id = submissions.id
                    AND scene IS NULL)
                OR EXISTS (SELECT 1 FROM answers a WHERE submission_id = submissions.id
                    AND NOT EXISTS (SELECT 1 FROM labels WHERE answer_id = a.id))
            ) ORDER BY id LIMIT ?"""
        return self._matching(condition, after_id, before, most)

    def strip(self, id: int) -> None:
        """Delete what belongs to it, apart from its answers, authors and taught words."""
        for table in ("pieces", "notes", "consents", "pictures", "pictures_due", "walks"):
            self._db.write(f"DELETE FROM {table} WHERE submission_id = ?", id)
        self.update(id, problem=Problem.NO_ANSWERS, remark="", withheld_at=None)

    def pieces(self, id: int) -> list[Piece]:
        sql = "SELECT * FROM pieces WHERE submission_id = ? ORDER BY position"
        return as_records(Piece, self._db.query(sql, id))

    def set_pieces(self, id: int, pieces: Sequence[Piece]) -> None:
        self._db.write("DELETE FROM pieces WHERE submission_id = ?", id)
        rows = [vars(p) | {"submission_id": id, "position": n} for n, p in enumerate(pieces)]
        self._db.insert("pieces", *rows)

    def authors(self, id: int) -> list[str]:
        return self._db.column("SELECT user FROM authors WHERE submission_id = ?", id)

    def set_authors(self, id: int, users: Iterable[str]) -> None:
        self._db.write("DELETE FROM authors WHERE submission_id = ?", id)
        self._db.insert("authors", *({"submission_id": id, "user": user} for user in set(users)))


class Sources(Table[Source]):
    """Markers, with no text, that stop a late or repeated delivery from being taken twice."""

    def mark_heard(self, key: str, version: float) -> None:
        self.put(Source(key, version, forgotten=False))

    def mark_forgotten(self, key: str) -> None:
        known = self.one(key=key)
        self.put(Source(key, known.version if known else 0, forgotten=True))

    def forgotten_at(self, user: str) -> float | None:
        at: float | None = self._db.value("SELECT at FROM forgotten_people WHERE user = ?", user)
        return at

    def set_forgotten_at(self, user: str, at: float) -> None:
        self._db.insert("forgotten_people", {"user": user, "at": at}, replace=True)
