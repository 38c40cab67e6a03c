"""The step from format 4 to format 5. It uses none of the bot's code, which is free to change."""

from sqlite_utils import Database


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
