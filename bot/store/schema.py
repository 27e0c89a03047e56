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
]
