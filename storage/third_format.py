"""The step from format 2 to format 3. It uses none of the bot's code, which is free to change."""

import json
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlite_utils import Database

_AUDIENCES = """
    ALTER TABLE submissions ADD writer TEXT;
    UPDATE submissions SET writer = iif(own_words, owner, (
        SELECT max(user) FROM authors WHERE submission_id = id AND user IS NOT owner
        GROUP BY submission_id HAVING count(*) = 1));

    ALTER TABLE pieces ADD audience TEXT NOT NULL DEFAULT 'private';
    UPDATE pieces SET audience = iif(
            EXISTS (SELECT 1 FROM authors WHERE submission_id = s.id AND user != s.owner),
            'forwarded', 'channel')
        FROM submissions s WHERE s.id = submission_id AND NOT s.private
            AND (added_by = '' OR instr(added_by, s.channel || ':') = 1);

    CREATE TABLE consents (
        id INTEGER PRIMARY KEY,
        submission_id INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
        message_id INTEGER UNIQUE REFERENCES messages ON DELETE CASCADE,
        player_id INTEGER UNIQUE REFERENCES players ON DELETE CASCADE,
        agreed TEXT NOT NULL
    );
    CREATE INDEX consents_by_submission ON consents (submission_id);

    CREATE TABLE removals (
        message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
        user TEXT NOT NULL,
        PRIMARY KEY (message_id, user)
    ) WITHOUT ROWID;
    CREATE INDEX messages_by_lane ON messages (lane);
"""

_CARE = """
    ALTER TABLE pieces ADD held TEXT NOT NULL DEFAULT '';
    ALTER TABLE pieces ADD other_language INTEGER NOT NULL DEFAULT 0;
    INSERT INTO pieces (submission_id, position, text, withheld)
        SELECT id, -1, '', care FROM submissions WHERE care != '';
    ALTER TABLE submissions DROP care;
    ALTER TABLE submissions ADD withheld_at REAL;
    UPDATE submissions SET withheld_at = created_at
        WHERE id IN (SELECT submission_id FROM pieces WHERE withheld != '');
    CREATE INDEX submissions_withheld ON submissions (withheld_at) WHERE withheld_at IS NOT NULL;
    DELETE FROM answers WHERE withheld != '';
    ALTER TABLE answers DROP withheld;
    ALTER TABLE sources DROP digest;

    CREATE TABLE stops (user TEXT PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;

    ALTER TABLE messages ADD fleeting_since REAL;
    UPDATE messages SET fleeting_since = coalesce(attempted_at, strftime('%s', 'now'))
        WHERE kind IN ('support', 'walk_paused');
    CREATE INDEX messages_fleeting ON messages (fleeting_since) WHERE fleeting_since IS NOT NULL;
    UPDATE messages SET notice = json_remove(notice, '$.after_withheld')
        WHERE kind = 'scene' AND NOT withdrawn;

    INSERT INTO facts (key, value)
        SELECT 'unscreened_up_to', id FROM submissions ORDER BY id DESC LIMIT 1;
"""

# Only readers could teach on a submission that was made while there were any.
_THE_SAY = """
    ALTER TABLE votes ADD role TEXT NOT NULL DEFAULT 'member';
    UPDATE votes SET role = CASE
            WHEN s.id IS NULL OR kind = 'approval' OR (s.reviewable AND kind != 'dispute')
                THEN 'reader'
            WHEN voter = s.writer THEN 'writer'
            ELSE 'member' END
        FROM answers a LEFT JOIN submissions s ON s.id = a.submission_id WHERE a.id = answer_id;

    UPDATE votes SET via = 'tap' FROM questions q
        WHERE (votes.answer_id, votes.facet, votes.id) = (q.answer_id, q.facet, q.after_vote)
            AND via = 'form' AND kind = 'label' AND category = q.tap;
    INSERT OR IGNORE INTO votes (answer_id, facet, category, kind, voter, role, via, at, comment)
        SELECT q.answer_id, q.facet, tap, 'own_word', owner, 'writer', 'tap', 0.000001 + coalesce(
                (SELECT max(at) FROM votes WHERE answer_id = a.id AND id <= q.after_vote), 0), ''
        FROM questions q JOIN answers a ON a.id = q.answer_id
            JOIN submissions s ON s.id = a.submission_id
        WHERE tap IS NOT NULL AND NOT EXISTS (SELECT 1 FROM votes
            WHERE answer_id = a.id AND facet = q.facet AND id > q.after_vote
                AND kind = 'label' AND role != 'member' AND NOT revoked);
    ALTER TABLE questions DROP after_vote;

    ALTER TABLE labels ADD voters TEXT NOT NULL DEFAULT '';
    ALTER TABLE labels ADD by_reader INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE readings ADD recalled_key INTEGER;
    CREATE INDEX readings_recalled ON readings (recalled_key) WHERE recalled_key IS NOT NULL;
    DELETE FROM facts WHERE key = 'fingerprint';
"""

_PICTURES = """
    ALTER TABLE pictures RENAME TO single_pictures;
    CREATE TABLE pictures (
        submission_id INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
        viewer TEXT NOT NULL,
        layers TEXT NOT NULL,
        file_id TEXT,
        alt_text TEXT NOT NULL,
        PRIMARY KEY (submission_id, viewer)
    );
    CREATE INDEX pictures_by_file ON pictures (file_id);
    CREATE TABLE pictures_due (
        submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
        changes INTEGER NOT NULL,
        turns INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX pictures_in_turn ON pictures_due (turns, submission_id DESC);
    INSERT INTO pictures SELECT submission_id, 'sender', layers, file_id, alt_text
        FROM single_pictures WHERE file_id IS NOT NULL;
    INSERT INTO pictures SELECT submission_id, 'channel', layers, file_id, alt_text
        FROM single_pictures p WHERE file_id IS NOT NULL AND NOT EXISTS (
            SELECT 1 FROM pieces WHERE submission_id = p.submission_id AND audience != 'channel');
    INSERT INTO pictures_due SELECT submission_id, 1, 1 FROM single_pictures;
    DROP TABLE single_pictures;
"""

# Whatever a channel may now see less of is drawn again, in the background.
_REDRAWING = """
    INSERT OR IGNORE INTO outbox (key, kind, lane, payload, priority, created_at, due_at)
        SELECT 'sync:' || id, 'sync', 'background', json_object('message_id', id), 1,
            strftime('%s', 'now'), 0
        FROM messages m WHERE ts IS NOT NULL AND NOT withdrawn AND (
            kind IN ('shared_copy', 'team_portrait', 'round_offer')
            OR kind = 'result' AND lane = destination AND destination NOT LIKE 'U%' AND EXISTS (
                SELECT 1 FROM pieces WHERE submission_id = m.submission_id
                    AND audience != 'channel'));
"""


def m003_third_format(db: "Database") -> None:
    for script in (_AUDIENCES, _CARE, _THE_SAY, _PICTURES, _REDRAWING):
        db.executescript(script)
    _keys_of_recalled_readings(db)
    _consents_of_copies(db)
    _consents_of_players(db)
    _consents_of_queued_jobs(db)


def _keys_of_recalled_readings(db: "Database") -> None:
    sql = """SELECT answer_id, facet, scene, text FROM readings JOIN answers ON id = answer_id
        WHERE basis = 'recalled'"""
    for id, facet, scene, text in db.execute(sql).fetchall():
        digest = blake2b(f"{scene} {' '.join(text.casefold().split())}".encode(), digest_size=8)
        key = int.from_bytes(digest.digest(), signed=True)
        db.table("readings").update((id, facet), {"recalled_key": key})


def _consents_of_copies(db: "Database") -> None:
    sql = """SELECT id, submission_id, notice FROM messages
        WHERE kind = 'shared_copy' AND NOT withdrawn AND submission_id IS NOT NULL"""
    for id, submission_id, notice in db.execute(sql).fetchall():
        agreed = _agreed_to_share(db, submission_id, json.loads(notice))
        db.table("consents").insert(
            {"submission_id": submission_id, "message_id": id, "agreed": agreed}
        )
        db.table("messages").update(id, {"notice": {"kind": "shared_copy"}})


def _consents_of_players(db: "Database") -> None:
    sql = "SELECT id, submission_id FROM players WHERE stage = 'counted_in' AND submission_id"
    for id, submission_id in db.execute(sql).fetchall():
        agreed = _agreed(db, submission_id, ticked=[], quotes=True)
        db.table("consents").insert(
            {"submission_id": submission_id, "player_id": id, "agreed": agreed}
        )


def _consents_of_queued_jobs(db: "Database") -> None:
    sql = "SELECT id, kind, payload FROM inbox WHERE kind IN ('share', 'decide')"
    for id, kind, payload in db.execute(sql).fetchall():
        job = json.loads(payload)
        if kind == "share":
            job["consent"] = _agreed_to_share(db, job["submission_id"], job)
        elif job["counted_in"]:
            players = db.table("players").rows_where("id = ?", [job["player_id"]])
            submission_id = next((player["submission_id"] for player in players), None)
            job["consent"] = _agreed(db, submission_id or 0, ticked=[], quotes=True)
        db.table("inbox").update(id, {"payload": job})


def _agreed_to_share(db: "Database", submission_id: int, choice: dict[str, Any]) -> dict[str, Any]:
    agreed = _agreed(db, submission_id, choice["scenes"], choice["quotes"])
    has_picture = db.table("pictures").count_where("submission_id = ?", [submission_id])
    return agreed | {"postcard": "plain" if has_picture else ""}


def _agreed(db: "Database", submission_id: int, ticked: list[str], quotes: bool) -> dict[str, Any]:
    """The result as it stands, since nothing says how it stood when they agreed."""
    scenes = []
    for answer in db.table("answers").rows_where("submission_id = ?", [submission_id]):
        id, scene = answer["id"], answer["scene"]
        read_as = _by_facet(db, "SELECT facet, category FROM readings WHERE answer_id = ?", id)
        corrected = _by_facet(
            db,
            """SELECT facet, category FROM votes WHERE answer_id = ? AND role != 'member'
                AND kind IN ('label', 'own_word') AND NOT revoked ORDER BY at""",
            id,
        )
        unsure = _by_facet(db, "SELECT facet, 1 FROM readings WHERE answer_id = ? AND NOT sure", id)
        first_piece = db.execute(
            "SELECT text FROM pieces WHERE submission_id = ? AND scene = ? ORDER BY position",
            [submission_id, scene],
        ).fetchone()
        scenes.append(
            {"scene": scene, "answer_id": id, "text": answer["text"], "ticked": scene in ticked}
            | {"read_as": read_as, "shown_as": read_as | corrected, "hedged": list(unsure)}
            | {"quote": first_piece[0] if quotes and first_piece else ""}
        )
    return {"submission_id": submission_id, "scenes": scenes}


def _by_facet(db: "Database", sql: str, answer_id: int) -> dict[str, str]:
    return dict(db.execute(sql, [answer_id]).fetchall())
