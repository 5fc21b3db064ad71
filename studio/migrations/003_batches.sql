-- `wanted` is how many trials are asked for. `served` means that the service sees the batch through.
CREATE TABLE batches (
    batch_id TEXT PRIMARY KEY,
    manifest TEXT NOT NULL,
    plan TEXT NOT NULL,
    status TEXT NOT NULL,
    error_code TEXT,
    reason TEXT,
    served INTEGER NOT NULL,
    wanted INTEGER NOT NULL,
    repeats INTEGER NOT NULL,
    pilot INTEGER,
    max_cost REAL,
    spent REAL NOT NULL DEFAULT 0,
    finished INTEGER NOT NULL DEFAULT 0,
    finished_cost REAL NOT NULL DEFAULT 0,
    seconds REAL NOT NULL DEFAULT 0,
    clock REAL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);

-- `turn` is the order in which they are run, and `row` that of the input.
CREATE TABLE batch_briefs (
    batch_id TEXT NOT NULL REFERENCES batches,
    turn INTEGER NOT NULL,
    row INTEGER NOT NULL,
    brief TEXT NOT NULL,
    PRIMARY KEY (batch_id, turn)
);

-- A trial outlasts its run, which goes when its game is deleted.
CREATE TABLE trials (
    batch_id TEXT NOT NULL REFERENCES batches,
    number INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    repeat INTEGER NOT NULL,
    variant TEXT NOT NULL,
    seed INTEGER NOT NULL,
    run_id TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL,
    outcome TEXT,
    result TEXT,
    thumbnail BLOB,
    PRIMARY KEY (batch_id, number)
);
CREATE INDEX trials_by_status ON trials (batch_id, status, number);

-- What a batch has spent follows its calls' reservations, so that no call needs a sum over all of them.
CREATE TRIGGER call_held AFTER INSERT ON calls BEGIN
    UPDATE batches SET spent = spent + coalesce(new.cost, 0)
    WHERE batch_id = (SELECT batch_id FROM trials WHERE run_id = new.run_id);
END;
CREATE TRIGGER call_settled AFTER UPDATE OF cost ON calls BEGIN
    UPDATE batches SET spent = spent + coalesce(new.cost, 0) - coalesce(old.cost, 0)
    WHERE batch_id = (SELECT batch_id FROM trials WHERE run_id = new.run_id);
END;
CREATE TRIGGER call_released AFTER DELETE ON calls WHEN old.call IS NULL BEGIN
    UPDATE batches SET spent = spent - coalesce(old.cost, 0)
    WHERE batch_id = (SELECT batch_id FROM trials WHERE run_id = old.run_id AND status IN ('queued', 'running'));
END;

CREATE INDEX versions_by_build ON versions (build_input_hash);
