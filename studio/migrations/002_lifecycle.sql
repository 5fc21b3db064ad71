-- `owner` is the service or the Studio that sees a run through. `notices` counts tries of its callback; -1 is done.
ALTER TABLE runs ADD COLUMN owner TEXT;
ALTER TABLE runs ADD COLUMN game_id TEXT;
ALTER TABLE runs ADD COLUMN idempotency_key TEXT;
ALTER TABLE runs ADD COLUMN order_hash TEXT;
ALTER TABLE runs ADD COLUMN notices INTEGER NOT NULL DEFAULT -1;
UPDATE runs SET game_id = (SELECT json_extract(state, '$.gameId') FROM checkpoints WHERE run_id = runs.run_id);
CREATE UNIQUE INDEX runs_by_key ON runs (idempotency_key);
CREATE INDEX runs_by_status ON runs (status, owner);
CREATE INDEX runs_by_game ON runs (game_id);
CREATE INDEX runs_to_notify ON runs (notices) WHERE notices >= 0;

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id TEXT NOT NULL,
    event TEXT NOT NULL
);
CREATE INDEX events_by_run ON events (run_id, id);

CREATE TABLE uploads (
    upload_id TEXT PRIMARY KEY,
    image TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);

-- What a list shows of a version, apart from its large proof.
CREATE TABLE version_notes (
    game_id TEXT NOT NULL,
    version INTEGER NOT NULL,
    run_id TEXT NOT NULL,
    base_version INTEGER,
    title TEXT NOT NULL,
    goal TEXT NOT NULL,
    note TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    PRIMARY KEY (game_id, version)
);
INSERT INTO version_notes
SELECT
    versions.game_id, version, run_id, NULL, json_extract(source, '$.game.gameDefinition.title'),
    json_extract(source, '$.game.gameDefinition.rules.goal'), substr(json_extract(state, '$.request.brief'), 1, 500),
    created_at
FROM versions JOIN sources USING (game_id, source_hash) JOIN checkpoints USING (run_id) JOIN runs USING (run_id);

CREATE TABLE reviews (
    game_id TEXT NOT NULL,
    version INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    reviewer TEXT NOT NULL,
    objections TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);
CREATE INDEX reviews_by_game ON reviews (game_id);

-- A game that is withdrawn keeps its counts, with no version.
CREATE TABLE publications (
    game_id TEXT PRIMARY KEY,
    version INTEGER,
    published_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    plays INTEGER NOT NULL DEFAULT 0,
    completions INTEGER NOT NULL DEFAULT 0
);
