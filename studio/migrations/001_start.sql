CREATE TABLE runs (
    run_id TEXT PRIMARY KEY,
    status TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    max_cost REAL NOT NULL,
    max_tokens INTEGER NOT NULL,
    result TEXT
);

-- Only a run's latest checkpoint is kept.
CREATE TABLE checkpoints (
    run_id TEXT PRIMARY KEY REFERENCES runs,
    seq INTEGER NOT NULL,
    state TEXT NOT NULL
);

-- A row with no call is a reservation: the most that a request in flight can spend.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES runs,
    key TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    cost REAL,
    call TEXT
);
CREATE INDEX calls_by_run ON calls (run_id, key);

CREATE TABLE games (
    game_id TEXT PRIMARY KEY,
    current_version INTEGER NOT NULL
);

CREATE TABLE sources (
    game_id TEXT NOT NULL,
    source_hash TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('draft', 'built', 'orphan', 'published')),
    source TEXT NOT NULL,
    PRIMARY KEY (game_id, source_hash)
);

CREATE TABLE packages (
    build_input_hash TEXT PRIMARY KEY,
    build TEXT NOT NULL
);

CREATE TABLE versions (
    game_id TEXT NOT NULL REFERENCES games,
    version INTEGER NOT NULL,
    run_id TEXT NOT NULL UNIQUE REFERENCES runs,
    source_hash TEXT NOT NULL,
    build_input_hash TEXT NOT NULL REFERENCES packages,
    proof TEXT NOT NULL,
    PRIMARY KEY (game_id, version),
    FOREIGN KEY (game_id, source_hash) REFERENCES sources
);
