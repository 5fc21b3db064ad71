CREATE TABLE IF NOT EXISTS runs (
    id VARCHAR PRIMARY KEY, game_id VARCHAR, finished_at TIMESTAMP, brief VARCHAR, seed BIGINT, status VARCHAR,
    error_code VARCHAR, archetype VARCHAR, model VARCHAR, tier VARCHAR, fail_count INTEGER, escalations INTEGER,
    unmet INTEGER, prompt_version VARCHAR, cached_tokens BIGINT, cost DOUBLE, seconds DOUBLE, dump_path VARCHAR
);

ALTER TABLE runs ADD COLUMN IF NOT EXISTS kind VARCHAR;
ALTER TABLE runs ADD COLUMN IF NOT EXISTS batch_id VARCHAR;
ALTER TABLE runs ADD COLUMN IF NOT EXISTS variant VARCHAR;
ALTER TABLE runs ADD COLUMN IF NOT EXISTS repeat INTEGER;

CREATE TABLE IF NOT EXISTS spans (
    id VARCHAR PRIMARY KEY, run_id VARCHAR, seq INTEGER, node VARCHAR, tier VARCHAR, ok BOOLEAN,
    started_at TIMESTAMP, seconds DOUBLE
);

ALTER TABLE spans ADD COLUMN IF NOT EXISTS machine VARCHAR;

CREATE TABLE IF NOT EXISTS llm_calls (
    id VARCHAR PRIMARY KEY, run_id VARCHAR, role VARCHAR, model VARCHAR, tier VARCHAR, prompt_version VARCHAR,
    started_at TIMESTAMP, seconds DOUBLE, input_tokens BIGINT, output_tokens BIGINT, cached_tokens BIGINT,
    cost DOUBLE, error VARCHAR
);

CREATE TABLE IF NOT EXISTS gate_results (
    id VARCHAR PRIMARY KEY, run_id VARCHAR, attempt INTEGER, gate VARCHAR, passed BOOLEAN, skipped BOOLEAN,
    seconds DOUBLE, message VARCHAR, signature VARCHAR
);

-- Each model has its own row, so the composer is never mixed in. Only a finished make counts as a pass or a failure.
CREATE OR REPLACE VIEW success AS
SELECT
    model,
    count(*) FILTER (status IN ('succeeded', 'failed')) AS finished,
    count(*) FILTER (status = 'succeeded') AS succeeded,
    count(*) FILTER (status = 'succeeded' AND fail_count = 0) AS first_try,
    succeeded / nullif(finished, 0) AS success_rate,
    count(*) FILTER (status = 'blocked') AS blocked,
    count(*) FILTER (status = 'refused') AS refused
FROM runs WHERE coalesce(kind, 'make') = 'make' GROUP BY model;

CREATE OR REPLACE VIEW cost AS
SELECT
    model, count(DISTINCT run_id) AS runs, count(*) AS calls, sum(input_tokens)::BIGINT AS input_tokens,
    sum(output_tokens)::BIGINT AS output_tokens, sum(cost) AS usd,
    count(*) FILTER (cost IS NULL AND error IS NULL) AS unpriced_calls
FROM llm_calls GROUP BY model;

CREATE OR REPLACE VIEW cache_hits AS
SELECT model, role, prompt_version, count(*) AS calls, sum(cached_tokens) / sum(input_tokens) AS hit_rate
FROM llm_calls GROUP BY ALL;

CREATE OR REPLACE VIEW failure_signatures AS
SELECT gate, signature, count(*) AS failures, count(DISTINCT run_id) AS runs, any_value(message) AS example
FROM gate_results WHERE NOT passed AND NOT skipped GROUP BY ALL ORDER BY failures DESC;
