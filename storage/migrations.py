"""The store's format. Add a step for each change, and never edit one that has been released."""

import sqlite3

from sqlite_utils import Database, Migrations

from storage.fifth_format import m005_fifth_format
from storage.fourth_format import m004_fourth_format
from storage.second_format import m002_second_format
from storage.sixth_format import m006_sixth_format
from storage.third_format import m003_third_format

MIGRATION_SET = "bear_test"

# Ids that leave the store, in a button or a queued job, are AUTOINCREMENT: a forgotten row's id
# must never come to mean another person's.


def m001_first_format(db: "Database") -> None:
    db.executescript("""
        CREATE TABLE sources (
            key TEXT PRIMARY KEY,
            version REAL NOT NULL,
            digest TEXT NOT NULL,
            forgotten INTEGER NOT NULL
        ) WITHOUT ROWID;

        CREATE TABLE submissions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            source TEXT NOT NULL,
            part INTEGER NOT NULL,
            owner TEXT,
            channel TEXT NOT NULL,
            thread_ts TEXT,
            private INTEGER NOT NULL,
            problem TEXT NOT NULL,
            remark TEXT NOT NULL,
            unplaced TEXT NOT NULL,
            created_at REAL NOT NULL,
            reviewable INTEGER NOT NULL,
            moves TEXT NOT NULL DEFAULT '[]',
            owner_told INTEGER NOT NULL DEFAULT 0,
            UNIQUE (source, part)
        );
        CREATE INDEX submissions_by_owner ON submissions (owner, created_at);
        CREATE INDEX submissions_by_age ON submissions (created_at);

        CREATE TABLE authors (
            submission_id INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
            user TEXT NOT NULL,
            PRIMARY KEY (submission_id, user)
        ) WITHOUT ROWID;
        CREATE INDEX authors_by_user ON authors (user);

        CREATE TABLE notes (
            submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
            author TEXT NOT NULL,
            text TEXT NOT NULL
        );

        CREATE TABLE answers (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            submission_id INTEGER REFERENCES submissions ON DELETE CASCADE,
            scene TEXT NOT NULL,
            text TEXT NOT NULL,
            junk INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX answers_by_submission ON answers (submission_id);

        CREATE TABLE readings (
            answer_id INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
            facet TEXT NOT NULL,
            category TEXT NOT NULL,
            confidence REAL NOT NULL,
            sure INTEGER NOT NULL,
            doubtful INTEGER NOT NULL,
            basis TEXT NOT NULL,
            rivals TEXT NOT NULL,
            words TEXT NOT NULL,
            PRIMARY KEY (answer_id, facet)
        ) WITHOUT ROWID;

        CREATE TABLE votes (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            answer_id INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
            facet TEXT NOT NULL,
            category TEXT NOT NULL,
            kind TEXT NOT NULL,
            voter TEXT NOT NULL,
            via TEXT NOT NULL,
            at REAL NOT NULL,
            comment TEXT NOT NULL,
            UNIQUE (answer_id, facet, voter, via)
        );
        CREATE INDEX votes_with_comments ON votes (voter) WHERE comment != '';

        CREATE TABLE labels (
            answer_id INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
            facet TEXT NOT NULL,
            category TEXT NOT NULL,
            text_key INTEGER NOT NULL,
            newest_vote INTEGER NOT NULL,
            corrects INTEGER NOT NULL,
            checked INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (answer_id, facet)
        ) WITHOUT ROWID;
        CREATE INDEX labels_by_text ON labels (text_key, facet, newest_vote);
        CREATE INDEX labels_unchecked ON labels (answer_id) WHERE NOT checked;

        CREATE TABLE counts (
            scope TEXT NOT NULL,
            feature TEXT NOT NULL,
            tally BLOB NOT NULL,
            PRIMARY KEY (scope, feature)
        ) WITHOUT ROWID;

        CREATE TABLE cues (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            scene TEXT NOT NULL,
            facet TEXT NOT NULL,
            category TEXT NOT NULL,
            phrase TEXT NOT NULL,
            answer_id INTEGER REFERENCES answers ON DELETE CASCADE,
            UNIQUE (scene, facet, phrase)
        );
        CREATE INDEX cues_by_answer ON cues (answer_id);

        CREATE TABLE reviews (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            answer_id INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
            facet TEXT NOT NULL,
            reason TEXT NOT NULL,
            rank REAL NOT NULL,
            after_vote INTEGER NOT NULL,
            created_at REAL NOT NULL,
            dealt INTEGER NOT NULL DEFAULT 0,
            settled INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX reviews_by_answer ON reviews (answer_id);
        CREATE INDEX reviews_in_order ON reviews (rank) WHERE NOT settled;
        CREATE INDEX reviews_on_cards ON reviews (answer_id) WHERE dealt AND NOT settled;

        CREATE TABLE messages (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            token TEXT NOT NULL,
            kind TEXT NOT NULL,
            destination TEXT NOT NULL,
            thread_ts TEXT,
            submission_id INTEGER REFERENCES submissions ON DELETE SET NULL,
            review_id INTEGER REFERENCES reviews ON DELETE SET NULL,
            user TEXT,
            text TEXT NOT NULL,
            channel TEXT,
            ts TEXT,
            attempted_at REAL,
            withdrawn INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX messages_by_ts ON messages (channel, ts);
        CREATE INDEX messages_by_submission ON messages (submission_id);
        CREATE INDEX messages_by_review ON messages (review_id);
        CREATE INDEX messages_in_doubt ON messages (attempted_at) WHERE ts IS NULL;

        CREATE TABLE reactions (
            message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
            user TEXT NOT NULL,
            emoji TEXT NOT NULL,
            at REAL NOT NULL,
            standing INTEGER NOT NULL,
            PRIMARY KEY (message_id, user, emoji)
        ) WITHOUT ROWID;

        CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    """)
    for queue in ("inbox", "outbox"):
        db.executescript(f"""
            CREATE TABLE {queue} (
                id INTEGER PRIMARY KEY AUTOINCREMENT,
                key TEXT UNIQUE,
                kind TEXT NOT NULL,
                lane TEXT NOT NULL,
                payload TEXT NOT NULL,
                priority INTEGER NOT NULL,
                created_at REAL NOT NULL,
                due_at REAL NOT NULL,
                revision INTEGER NOT NULL DEFAULT 0,
                attempts INTEGER NOT NULL DEFAULT 0,
                error TEXT
            );
            CREATE INDEX {queue}_in_order ON {queue} (priority, id) WHERE error IS NULL;
        """)


STEPS = (
    m001_first_format,
    m002_second_format,
    m003_third_format,
    m004_fourth_format,
    m005_fifth_format,
    m006_sixth_format,
)


def migrate(connection: sqlite3.Connection) -> None:
    migrations = Migrations(MIGRATION_SET)
    for step in STEPS:
        migrations()(step)
    migrations.apply(Database(connection, execute_plugins=False))
