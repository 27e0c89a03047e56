"""The database's migrations, in order. One that has been released is never edited."""

MIGRATIONS = [
    """
    CREATE TABLE generations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,  -- Buttons hold these, so none is ever reused.
        created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        guild_id INTEGER NOT NULL,             -- Here and below, 0 is the installation.
        user_id INTEGER,                       -- NULL from the command line.
        engine TEXT NOT NULL,
        model TEXT,
        prompt TEXT NOT NULL,
        options TEXT NOT NULL,                 -- JSON: all that were in force.
        asked TEXT NOT NULL,                   -- JSON: the names of those that the user gave.
        seed INTEGER NOT NULL,
        milliseconds REAL NOT NULL,
        result TEXT,                           -- JSON, or NULL if there is a refusal.
        refusal TEXT
    );
    CREATE INDEX generations_by_guild ON generations (guild_id, id);

    CREATE TABLE settings (
        guild_id INTEGER NOT NULL,
        key TEXT NOT NULL,
        value TEXT NOT NULL,                   -- JSON
        PRIMARY KEY (guild_id, key)
    );

    CREATE TABLE models (
        version TEXT PRIMARY KEY,              -- Also the name of its folder.
        created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        guild_id INTEGER NOT NULL,
        engine TEXT NOT NULL,
        documents INTEGER NOT NULL,
        measure TEXT NOT NULL,
        score_before REAL NOT NULL,
        score_after REAL NOT NULL,
        bytes INTEGER NOT NULL
    );
    CREATE INDEX models_by_guild ON models (guild_id);

    -- A stack for each server and engine: the newest row is in force, and rollback removes it.
    CREATE TABLE activations (
        id INTEGER PRIMARY KEY,
        guild_id INTEGER NOT NULL,
        engine TEXT NOT NULL,
        version TEXT                           -- A model, 'shipped', or NULL for the default.
    );
    CREATE INDEX activations_by_guild ON activations (guild_id, engine, id);

    CREATE TABLE jobs (
        id INTEGER PRIMARY KEY,
        created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        version TEXT NOT NULL UNIQUE,          -- Of the model that it makes.
        guild_id INTEGER NOT NULL,
        user_id INTEGER,
        channel_id INTEGER,
        engine TEXT NOT NULL,
        dry_run INTEGER NOT NULL,
        fraction REAL NOT NULL DEFAULT 0,
        cancelled INTEGER NOT NULL DEFAULT 0,
        outcome TEXT,                          -- A sentence, or NULL until the job has ended.
        announced INTEGER NOT NULL DEFAULT 0
    );
    CREATE UNIQUE INDEX one_open_job_a_server ON jobs (guild_id)
        WHERE outcome IS NULL AND user_id IS NOT NULL;
    """,
    """
    -- Whose text the prompt is, if it came from someone else's message or button.
    ALTER TABLE generations ADD COLUMN author_id INTEGER;
    CREATE INDEX generations_by_author ON generations (author_id) WHERE author_id NOT NULL;
    CREATE INDEX generations_by_user ON generations (user_id, guild_id, id);
    CREATE INDEX generations_by_age ON generations (guild_id, created_at);

    -- Totals of the log, so that /stats takes no longer as the log grows.
    CREATE TABLE days (
        guild_id INTEGER NOT NULL,
        day TEXT NOT NULL,
        engine TEXT NOT NULL,
        written INTEGER NOT NULL,
        refused INTEGER NOT NULL,
        milliseconds REAL NOT NULL,
        PRIMARY KEY (guild_id, day, engine)
    ) WITHOUT ROWID;
    INSERT INTO days SELECT guild_id, date(created_at), engine, count(result),
        sum(result IS NULL), sum(milliseconds) FROM generations GROUP BY 1, 2, 3;
    CREATE TRIGGER count_in AFTER INSERT ON generations BEGIN
        INSERT INTO days VALUES (new.guild_id, date(new.created_at), new.engine,
            new.result NOT NULL, new.result IS NULL, new.milliseconds)
        ON CONFLICT (guild_id, day, engine) DO UPDATE SET written = written + excluded.written,
            refused = refused + excluded.refused,
            milliseconds = milliseconds + excluded.milliseconds;
    END;
    CREATE TRIGGER count_out AFTER DELETE ON generations BEGIN
        UPDATE days SET written = written - (old.result NOT NULL),
            refused = refused - (old.result IS NULL), milliseconds = milliseconds - old.milliseconds
        WHERE (guild_id, day, engine) = (old.guild_id, date(old.created_at), old.engine);
        DELETE FROM days WHERE written + refused = 0
            AND (guild_id, day, engine) = (old.guild_id, date(old.created_at), old.engine);
    END;

    CREATE TABLE setting_changes (
        id INTEGER PRIMARY KEY,
        created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        guild_id INTEGER NOT NULL,
        user_id INTEGER,                       -- NULL once that user has been forgotten.
        key TEXT NOT NULL,
        value TEXT                             -- JSON, or NULL for a reset.
    );
    CREATE INDEX setting_changes_by_guild ON setting_changes (guild_id, id);

    -- The servers that the bot has been in.
    CREATE TABLE servers (
        guild_id INTEGER PRIMARY KEY,
        left_at TEXT                           -- NULL while it still is.
    );

    -- One row: whether a deletion still calls for a rebuild of this file, and the latest one.
    CREATE TABLE rebuilding (is_owed INTEGER NOT NULL, done_at TEXT NOT NULL);
    INSERT INTO rebuilding VALUES (0, '');
    """,
    """
    ALTER TABLE models ADD COLUMN name TEXT;   -- An admin's own name for it.

    ALTER TABLE generations ADD COLUMN state TEXT NOT NULL DEFAULT 'posted';
    UPDATE generations SET state = 'refused' WHERE result IS NULL;
    CREATE INDEX open_generations ON generations (created_at) WHERE state = 'open';
    -- An open row counts toward the totals only when it is closed.
    DROP TRIGGER count_in;
    DROP TRIGGER count_out;
    CREATE VIEW tally AS SELECT * FROM days;
    CREATE TRIGGER add_to_days INSTEAD OF INSERT ON tally BEGIN
        INSERT INTO days
        VALUES (new.guild_id, new.day, new.engine, new.written, new.refused, new.milliseconds)
        ON CONFLICT (guild_id, day, engine) DO UPDATE SET written = written + excluded.written,
            refused = refused + excluded.refused,
            milliseconds = milliseconds + excluded.milliseconds;
        DELETE FROM days WHERE written + refused = 0
            AND (guild_id, day, engine) = (new.guild_id, new.day, new.engine);
    END;
    CREATE TRIGGER count_in AFTER INSERT ON generations WHEN new.state != 'open' BEGIN
        INSERT INTO tally VALUES (new.guild_id, date(new.created_at), new.engine,
            new.result NOT NULL, new.result IS NULL, new.milliseconds);
    END;
    CREATE TRIGGER count_closed AFTER UPDATE OF result ON generations WHEN old.state = 'open' BEGIN
        INSERT INTO tally VALUES (new.guild_id, date(new.created_at), new.engine,
            new.result NOT NULL, new.result IS NULL, new.milliseconds);
    END;
    CREATE TRIGGER count_out AFTER DELETE ON generations WHEN old.state != 'open' BEGIN
        INSERT INTO tally VALUES (old.guild_id, date(old.created_at), old.engine,
            -(old.result NOT NULL), -(old.result IS NULL), -old.milliseconds);
    END;

    -- A story is a chain of turns, which closes up when one is erased.
    ALTER TABLE generations ADD COLUMN parent_id INTEGER;
    CREATE INDEX generations_by_parent ON generations (parent_id) WHERE parent_id NOT NULL;
    CREATE TRIGGER close_up AFTER DELETE ON generations BEGIN
        UPDATE generations SET parent_id = old.parent_id WHERE parent_id = old.id;
    END;

    -- Until now, a story's next prompt was a copy of the end of an earlier reply.
    CREATE TEMP TABLE told (
        id INTEGER PRIMARY KEY, guild_id INT, user_id INT, author_id INT, story TEXT, ending TEXT
    );
    INSERT INTO told SELECT *, substr(story, -16) FROM (
        SELECT id, guild_id, user_id, author_id,
            coalesce(json_extract(result, '$.lead'), '') || json_extract(result, '$.text') AS story
        FROM generations WHERE engine = 'continue' AND result NOT NULL
    );
    CREATE INDEX told_by_ending ON told (guild_id, ending, id);
    CREATE INDEX told_at_length ON told (guild_id, user_id, id) WHERE length(story) > 900;
    UPDATE generations AS turn SET parent_id = coalesce(
        (SELECT max(id) FROM told WHERE (guild_id, ending) = (turn.guild_id, substr(prompt, -16))
            AND id < turn.id AND turn.author_id IN (user_id, author_id)
            AND substr(story, -length(prompt)) = prompt),
        -- "Continue this" on a reply that was too long to show had only the part that was shown.
        (SELECT max(id) FROM told WHERE prompt GLOB '*…' AND length(prompt) > 100
            AND (guild_id, user_id) = (turn.guild_id, turn.author_id) AND length(story) > 900
            AND id < turn.id AND instr(story, substr(prompt, 1, length(prompt) - 1)))
    ) WHERE engine = 'continue' AND author_id NOT NULL;
    DROP TABLE told;
    WITH RECURSIVE chain(id, author_id) AS (
        SELECT id, coalesce(author_id, user_id) FROM generations
        WHERE engine = 'continue' AND parent_id IS NULL
        UNION ALL
        SELECT turn.id, chain.author_id FROM generations AS turn JOIN chain ON parent_id = chain.id
    )
    UPDATE generations
    SET author_id = chain.author_id, prompt = '', result = json_remove(result, '$.lead')
    FROM chain WHERE generations.id = chain.id AND parent_id NOT NULL;
    UPDATE generations SET result = json_remove(result, '$.follow_ups') WHERE engine = 'continue';
    UPDATE rebuilding SET is_owed = 1 WHERE EXISTS (SELECT 1 FROM generations WHERE parent_id);
    """,
]
