"""The step from format 3 to format 4. It uses none of the bot's code, which is free to change."""

import json
from collections.abc import Iterator
from hashlib import sha256
from itertools import combinations
from typing import Any

from sqlite_utils import Database

# Small talk is no longer kept as a submission. Its reply stays in Slack, or is still sent.
_SMALL_TALK = """
    CREATE TEMP TABLE small_talk AS SELECT id, problem FROM submissions
        WHERE problem IN ('greeting', 'thanks', 'remark', 'my_type', 'team')
            AND withheld_at IS NULL;
    DELETE FROM messages
        WHERE submission_id IN (SELECT id FROM small_talk) AND ts IS NOT NULL AND NOT withdrawn;
    UPDATE messages SET kind = 'chat', notice = json_object('topic', problem) FROM small_talk
        WHERE submission_id = small_talk.id AND NOT withdrawn;
    DELETE FROM submissions WHERE id IN (SELECT id FROM small_talk);
    UPDATE submissions SET problem = 'no_answers'
        WHERE problem IN ('greeting', 'thanks', 'remark', 'my_type', 'team');
    DROP TABLE small_talk;
"""

_BUILT_IN_SCENES = ("room", "forest", "path", "water", "cup", "key", "bear", "wall")

_TEXTS = {
    "nothing_answered": "That's the end of the walk. You answered no scenes.",
    "set_aside": "A reader has set that answer aside, so it takes no corrections.",
    "form_did_not_open": "Sorry, Slack would not open that form. Please try again.",
    "no_card": "No card is waiting for you.",
    "taken_down": "I've erased those answers, and am deleting my reply.",
    "no_longer_held": "I no longer have those words. If they were the story, send them again.",
    "apology": "Something went wrong on my side, and I could not finish what you sent.",
    "too_many": "That was over the limit for a minute. Send again any that got no reply.",
    "undelivered": "Slack would not let me post a message. Your results are on my Home tab.",
}


def m004_fourth_format(db: Database) -> None:
    db.executescript(_SMALL_TALK)
    _notices_as_plain_text(db)
    _moves_as_pieces(db)
    db.execute("ALTER TABLE submissions DROP moves")


def _notices_as_plain_text(db: Database) -> None:
    """Every notice that needs nothing from the store becomes one kind, which holds its words."""
    kinds = json.dumps([*_TEXTS, "fixed_copy"])
    sql = "SELECT * FROM messages WHERE kind IN (SELECT value FROM json_each(?))"
    for message in list(db.query(sql, [kinds])):
        text = _TEXTS.get(message["kind"], "")
        if message["kind"] == "fixed_copy" and not message["withdrawn"]:
            paragraphs = json.loads(message["notice"])["text"].split("\f")
            text = "\n".join([f"<@{message['user']}> shared a reading.", *paragraphs])
        db.table("messages").update(message["id"], {"kind": "notice", "notice": {"text": text}})


def _moves_as_pieces(db: Database) -> None:
    """Format 1 kept a list of moves, each from the digest of a scene and a text to another scene.

    A piece now has the digest of where it was found, so the moves are traced back to find that.
    """
    moved = list(db.query("SELECT id, moves FROM submissions WHERE moves != '[]'"))
    sql = "SELECT scope FROM counts UNION SELECT scene FROM answers"
    scenes = [*_BUILT_IN_SCENES, *(scene for (scene,) in db.execute(sql))] if moved else []
    for submission in moved:
        id, saves = submission["id"], json.loads(submission["moves"])
        before = db.table("pieces").rows_where("submission_id = ?", [id], order_by="position")
        pieces = [part for piece in before for part in _traced_back(piece, saves, scenes)]
        dropped = {key for moves in saves for key, scene in moves.items() if scene is None}
        pieces += [{"scene": None, "text": "", "key": key, "placed": 1} for key in sorted(dropped)]
        db.table("pieces").delete_where("submission_id = ?", [id])
        for position, piece in enumerate(pieces):
            db.table("pieces").insert(piece | {"submission_id": id, "position": position})


def _traced_back(
    piece: dict[str, Any], saves: list[dict[str, str | None]], scenes: list[str]
) -> list[dict[str, Any]]:
    """The piece, in as many parts as were joined to make it."""
    if piece["added_by"] or piece["scene"] is None or not piece["text"]:
        return [piece]
    parts = [(piece["scene"], piece["text"])]
    for moves in reversed(saves):
        parts = [earlier for part in parts for earlier in _before_a_save(*part, moves, scenes)]
    if parts == [(piece["scene"], piece["text"])]:
        return [piece]
    return [
        piece | {"text": text, "key": _key(scene, text), "placed": scene != piece["scene"]}
        for scene, text in parts
    ]


def _before_a_save(
    scene: str, text: str, moves: dict[str, str | None], scenes: list[str]
) -> Iterator[tuple[str, str]]:
    """The scenes and texts that one save of Move or drop made this answer from."""
    lines = text.split("\n")
    for start, end in combinations(range(len(lines) + 1), 2):
        run = "\n".join(lines[start:end])
        if origin := next((x for x in scenes if moves.get(_key(x, run)) == scene), None):
            if start:
                yield scene, "\n".join(lines[:start])
            yield origin, run
            if lines[end:]:
                yield from _before_a_save(scene, "\n".join(lines[end:]), moves, scenes)
            return
    yield scene, text


def _key(scene: str, text: str) -> str:
    return sha256(f"{scene} {text}".encode()).hexdigest()[:16]
