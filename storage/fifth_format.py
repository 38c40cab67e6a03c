"""The step from format 4 to format 5. It uses none of the bot's code, which is free to change."""

from sqlite_utils import Database

# The bot no longer suggests words. A word that a reader had accepted is taught as a correction's
# is, and a message that suggests one is deleted from Slack, since it quotes an answer.
_SUGGESTED_WORDS = """
    UPDATE inbox SET kind = 'correction', payload = json_object(
        'kind', 'correction',
        'user', json_extract(payload, '$.user'),
        'picks', json_object(),
        'cue', json_object(
            'answer', json_extract(payload, '$.answer_id'),
            'facet', json_extract(payload, '$.facet'),
            'category', json_extract(payload, '$.category'),
            'phrase', json_extract(payload, '$.phrase')))
        WHERE kind = 'teach_word';
    INSERT OR IGNORE INTO outbox (key, kind, lane, payload, priority, created_at, due_at)
        SELECT 'sync:' || id, 'sync', 'background', json_object('message_id', id), 1,
            strftime('%s', 'now'), 0
        FROM messages WHERE kind = 'word_suggested';
    UPDATE messages SET kind = 'notice', notice = '', withdrawn = 1 WHERE kind = 'word_suggested';
"""


def m005_fifth_format(db: Database) -> None:
    db.executescript("""
        ALTER TABLE walks ADD tapping INTEGER NOT NULL DEFAULT 0;

        CREATE TABLE scores (
            round_id INTEGER NOT NULL REFERENCES rounds,
            user TEXT NOT NULL,
            points INTEGER NOT NULL,
            guesses INTEGER NOT NULL,
            PRIMARY KEY (round_id, user)
        ) WITHOUT ROWID;
        INSERT INTO scores
            SELECT round_id, guesser, sum(correct), count(*) FROM guesses
            JOIN players ON players.id = quoted_player JOIN rounds ON rounds.id = round_id
            WHERE scored GROUP BY round_id, guesser;

        CREATE TABLE team_pictures (
            round_id INTEGER PRIMARY KEY REFERENCES rounds,
            shows TEXT NOT NULL,
            file_id TEXT NOT NULL,
            alt_text TEXT NOT NULL
        );
    """)
    db.executescript(_SUGGESTED_WORDS)
