"""The step from format 1 to format 2. It uses none of the bot's code, which is free to change."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlite_utils import Database

_CONVERSATIONS = """
    ALTER TABLE submissions ADD own_words INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE submissions ADD care TEXT NOT NULL DEFAULT '';
    UPDATE submissions SET own_words = 1 WHERE owner IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM authors WHERE submission_id = id AND user != owner);
    UPDATE submissions SET problem = 'obstacle', remark = problem WHERE problem NOT IN ('', 'help');

    ALTER TABLE answers ADD withheld TEXT NOT NULL DEFAULT '';
    ALTER TABLE answers ADD other_language INTEGER NOT NULL DEFAULT 0;

    CREATE TABLE pieces (
        submission_id INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
        position INTEGER NOT NULL,
        scene TEXT,
        text TEXT NOT NULL,
        added_by TEXT NOT NULL DEFAULT '',
        key TEXT NOT NULL DEFAULT '',
        placed INTEGER NOT NULL DEFAULT 0,
        withheld TEXT NOT NULL DEFAULT '',
        PRIMARY KEY (submission_id, position)
    );
    CREATE INDEX pieces_by_addition ON pieces (added_by) WHERE added_by != '';
    INSERT INTO pieces (submission_id, position, scene, text)
        SELECT submission_id, id, scene, text FROM answers WHERE submission_id IS NOT NULL
        UNION ALL SELECT id, 0, NULL, unplaced FROM submissions WHERE unplaced != '';
    ALTER TABLE submissions DROP unplaced;

    CREATE TABLE walks (
        submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
        user TEXT NOT NULL UNIQUE,
        scene TEXT NOT NULL,
        step INTEGER NOT NULL,
        asked INTEGER NOT NULL,
        paused INTEGER NOT NULL
    );

    CREATE TABLE questions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        answer_id INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
        facet TEXT NOT NULL,
        on_result INTEGER NOT NULL,
        tap TEXT,
        after_vote INTEGER NOT NULL DEFAULT 0,
        UNIQUE (answer_id, facet)
    );

    CREATE TABLE forgotten_people (user TEXT PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;
    CREATE TABLE home_visitors (user TEXT PRIMARY KEY) WITHOUT ROWID;
"""

_PICTURES_AND_ROUNDS = """
    CREATE TABLE pictures (
        submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
        layers TEXT NOT NULL DEFAULT '',
        file_id TEXT,
        alt_text TEXT NOT NULL DEFAULT '',
        changes INTEGER NOT NULL
    );
    CREATE INDEX pictures_to_draw ON pictures (submission_id) WHERE changes > 0;

    CREATE TABLE rounds (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        channel TEXT NOT NULL,
        host TEXT NOT NULL,
        created_at REAL NOT NULL,
        reveal_at REAL,
        revealed INTEGER NOT NULL DEFAULT 0,
        answers_at REAL,
        scored INTEGER NOT NULL DEFAULT 0,
        closed INTEGER NOT NULL DEFAULT 0,
        cancelled INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE players (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        round_id INTEGER NOT NULL REFERENCES rounds,
        user TEXT NOT NULL,
        name TEXT NOT NULL DEFAULT '',
        submission_id INTEGER REFERENCES submissions ON DELETE CASCADE,
        stage TEXT NOT NULL,
        quoted INTEGER NOT NULL DEFAULT 0,
        UNIQUE (round_id, user)
    );
    CREATE INDEX players_by_user ON players (user);
    CREATE INDEX players_by_submission ON players (submission_id);
    CREATE TABLE guesses (
        quoted_player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
        guesser TEXT NOT NULL,
        correct INTEGER NOT NULL,
        PRIMARY KEY (quoted_player, guesser)
    ) WITHOUT ROWID;
"""

_THE_DESK = """
    ALTER TABLE votes ADD revoked INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE reviews ADD not_before REAL NOT NULL DEFAULT 0;

    ALTER TABLE cues ADD submission_id INTEGER REFERENCES submissions ON DELETE CASCADE;
    UPDATE cues SET submission_id = (SELECT submission_id FROM answers WHERE id = cues.answer_id);
    DROP INDEX cues_by_answer;
    ALTER TABLE cues DROP answer_id;
    CREATE INDEX cues_by_submission ON cues (submission_id);

    ALTER TABLE notes RENAME TO single_notes;
    CREATE TABLE notes (
        submission_id INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
        author TEXT NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (submission_id, author)
    );
    INSERT INTO notes SELECT submission_id, author, text FROM single_notes;
    DROP TABLE single_notes;
"""

_MESSAGES = """
    ALTER TABLE messages ADD notice TEXT NOT NULL DEFAULT '';
    ALTER TABLE messages ADD lane TEXT NOT NULL DEFAULT '';
    ALTER TABLE messages ADD shown TEXT NOT NULL DEFAULT '';
    ALTER TABLE messages ADD doubted_at REAL;
    ALTER TABLE messages ADD parent_id INTEGER;
    ALTER TABLE messages ADD answer_id INTEGER REFERENCES answers ON DELETE SET NULL;
    ALTER TABLE messages ADD round_id INTEGER REFERENCES rounds;
    UPDATE messages SET kind = 'fixed_copy' WHERE kind = 'shared_copy';
    UPDATE messages SET
        notice = json_object('kind', kind, 'text', text),
        lane = iif(destination LIKE 'D%', coalesce(user, destination), destination),
        answer_id = (SELECT answer_id FROM reviews WHERE id = messages.review_id);
    DROP INDEX messages_by_review;
    ALTER TABLE messages DROP review_id;
    ALTER TABLE messages DROP text;
    CREATE INDEX messages_by_answer ON messages (answer_id) WHERE answer_id IS NOT NULL;
    CREATE INDEX messages_by_round ON messages (round_id) WHERE round_id IS NOT NULL;
"""

_QUEUE = """
    ALTER TABLE {queue} ADD delay REAL NOT NULL DEFAULT 0;
    ALTER TABLE {queue} ADD owner TEXT;
    ALTER TABLE {queue} ADD source TEXT;
    CREATE INDEX {queue}_being_retried ON {queue} (lane) WHERE attempts > 0 AND error IS NULL;
"""

_QUEUED_JOBS = """
    CREATE TABLE inbox_authors (
        job_id INTEGER NOT NULL REFERENCES inbox ON DELETE CASCADE,
        user TEXT NOT NULL,
        PRIMARY KEY (job_id, user)
    ) WITHOUT ROWID;
    UPDATE inbox SET owner = json_extract(payload, '$.user'),
        source = json_extract(payload, '$.source');
    UPDATE inbox SET lane = 'votes:' || lane WHERE kind IN ('reaction', 'correction');

    UPDATE outbox SET lane = coalesce((SELECT lane FROM messages WHERE id = outbox.payload), lane)
        WHERE kind = 'sync';
    UPDATE outbox SET payload = CASE kind
        WHEN 'home' THEN json_object('user', payload)
        WHEN 'seed' THEN json_object('message_id', CAST(payload AS INTEGER),
            'emoji', substr(payload, instr(payload, ' ') + 1))
        ELSE json_object('message_id', CAST(payload AS INTEGER)) END;
"""


def m002_second_format(db: "Database") -> None:
    queues = [_QUEUE.format(queue=queue) for queue in ("inbox", "outbox")]
    for script in (_CONVERSATIONS, _PICTURES_AND_ROUNDS, _THE_DESK, _MESSAGES, *queues):
        db.executescript(script)
    db.executescript(_QUEUED_JOBS)
    for id, payload in db.execute("SELECT id, payload FROM inbox").fetchall():
        for user in set(_people_in(json.loads(payload).get("message"))):
            db.execute("INSERT INTO inbox_authors VALUES (?, ?)", [id, user])


def _people_in(part: Any) -> Iterator[str]:
    """Who wrote a Slack message, and the messages that it forwards."""
    if isinstance(part, list):
        for item in part:
            yield from _people_in(item)
    elif isinstance(part, dict):
        for key, value in part.items():
            if key in ("user", "author_id") and isinstance(value, str):
                yield value
            else:
                yield from _people_in(value)
