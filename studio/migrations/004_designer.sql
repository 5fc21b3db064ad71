-- A project's document is its folder. These hold all else about it.
CREATE TABLE projects (
    name TEXT PRIMARY KEY,
    label TEXT NOT NULL DEFAULT '',
    updated_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);

CREATE TABLE entries (
    project TEXT NOT NULL,
    number INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (project, number)
);

CREATE TABLE project_builds (
    run_id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    game_id TEXT NOT NULL,
    document_hash TEXT NOT NULL,
    report TEXT NOT NULL DEFAULT ''
);
CREATE INDEX builds_by_project ON project_builds (project);
CREATE INDEX builds_by_game ON project_builds (game_id);
