"""The step from format 5 to format 6. It uses none of the bot's code, which is free to change."""

from sqlite_utils import Database

# All that the store holds becomes game 1. It has no name yet, since only the bot's settings can
# say which game that is.
_GAMES = """
    CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        fingerprint TEXT NOT NULL DEFAULT '',
        model TEXT NOT NULL DEFAULT '',
        on_offer INTEGER NOT NULL DEFAULT 1
    );
    INSERT INTO games (id, name, fingerprint, model) VALUES (1, '',
        coalesce((SELECT value FROM facts WHERE key = 'fingerprint'), ''),
        coalesce((SELECT value FROM facts WHERE key = 'model'), ''));
    DELETE FROM facts WHERE key IN ('fingerprint', 'model', 'counts_version');

    ALTER TABLE submissions ADD game_id INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE answers ADD game_id INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE rounds ADD game_id INTEGER NOT NULL DEFAULT 1;
"""

_COUNTS = """
    ALTER TABLE counts RENAME TO old_counts;
    CREATE TABLE counts (
        game_id INTEGER NOT NULL,
        scope TEXT NOT NULL,
        feature TEXT NOT NULL,
        tally BLOB NOT NULL,
        PRIMARY KEY (game_id, scope, feature)
    ) WITHOUT ROWID;
    INSERT INTO counts SELECT 1, scope, feature, tally FROM old_counts;
    DROP TABLE old_counts;
"""

# The numbering goes on from where it was, since the id of a removed word may be in a button.
_CUES = """
    ALTER TABLE cues RENAME TO old_cues;
    CREATE TABLE cues (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game_id INTEGER NOT NULL,
        scene TEXT NOT NULL,
        facet TEXT NOT NULL,
        category TEXT NOT NULL,
        phrase TEXT NOT NULL,
        submission_id INTEGER REFERENCES submissions ON DELETE CASCADE,
        UNIQUE (game_id, scene, facet, phrase)
    );
    UPDATE sqlite_sequence SET name = 'cues' WHERE name = 'old_cues';
    INSERT INTO cues SELECT id, 1, scene, facet, category, phrase, submission_id FROM old_cues;
    DROP TABLE old_cues;
    CREATE INDEX cues_by_submission ON cues (submission_id);
"""

# A person has a walk in each game, and one of them in hand.
_WALKS = """
    ALTER TABLE walks RENAME TO old_walks;
    CREATE TABLE walks (
        submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
        game_id INTEGER NOT NULL,
        user TEXT NOT NULL,
        scene TEXT NOT NULL,
        step INTEGER NOT NULL,
        asked INTEGER NOT NULL,
        paused INTEGER NOT NULL,
        tapping INTEGER NOT NULL,
        in_hand INTEGER NOT NULL,
        UNIQUE (user, game_id)
    );
    INSERT INTO walks
        SELECT submission_id, 1, user, scene, step, asked, paused, tapping, 1 FROM old_walks;
    DROP TABLE old_walks;
"""

_EDITS = """
    CREATE TABLE edits (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game_id INTEGER NOT NULL,
        scene TEXT NOT NULL,
        place TEXT NOT NULL,
        text TEXT NOT NULL
    );
    ALTER TABLE submissions ADD last_edit INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE pieces ADD switched_off INTEGER NOT NULL DEFAULT 0;
"""


def m006_sixth_format(db: Database) -> None:
    for script in (_GAMES, _COUNTS, _CUES, _WALKS, _EDITS):
        db.executescript(script)
