-- Version 1 of the journal. Times are Unix seconds by the schedd's clock, except in `pauses`.

-- One row for each job of each batch, written before the action. Alerts and dry runs are here too, once per hold.
CREATE TABLE IF NOT EXISTS actions (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    schedd TEXT NOT NULL,
    batch TEXT,
    cluster INTEGER NOT NULL,
    proc INTEGER NOT NULL,
    hold INTEGER NOT NULL,  -- the job's NumHolds
    owner TEXT NOT NULL,
    state TEXT NOT NULL,
    cause TEXT NOT NULL,
    detail TEXT NOT NULL,
    rule TEXT NOT NULL,
    action TEXT NOT NULL,
    changes TEXT,           -- JSON: {attribute: [before, after]}
    late INTEGER NOT NULL,  -- only finishing will show that the job has recovered
    result TEXT,            -- NULL until it is known
    outcome TEXT
);
CREATE INDEX IF NOT EXISTS actions_by_job ON actions (cluster, proc);
CREATE INDEX IF NOT EXISTS actions_by_time ON actions (at);
-- For `history --by-rule`, whose query must repeat this condition.
CREATE INDEX IF NOT EXISTS actions_by_rule ON actions (rule, outcome)
    WHERE result = 'ok' AND batch IS NOT NULL AND action != 'inherit';

CREATE TABLE IF NOT EXISTS pauses (
    began INTEGER NOT NULL, ends INTEGER, schedd TEXT, rule TEXT, owner TEXT, reason TEXT NOT NULL, author TEXT NOT NULL
);

-- Holds that `healer retry` has asked to release.
CREATE TABLE IF NOT EXISTS retries (
    schedd TEXT NOT NULL, cluster INTEGER NOT NULL, proc INTEGER NOT NULL, hold INTEGER NOT NULL,
    PRIMARY KEY (schedd, cluster, proc)
) WITHOUT ROWID;

-- JSON documents: storms, what DAG nodes have learnt, failed factories and the last cycle's summary.
CREATE TABLE IF NOT EXISTS documents (
    schedd TEXT NOT NULL, name TEXT NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (schedd, name)
);
