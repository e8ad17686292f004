-- The run store, as of format 1. Each later format adds a file. Columns marked JSON hold JSON text. `match` is always matches.id.

-- Keys: tournament (the resolved file), matches (how many are planned), hosted and withdrawn (entrants' names),
-- arena_version, created, beside (the tournament file's folder, from the run's).
-- A salted run has salt, unless that came from salt_env. No export or page shows it.
-- A suite's run may have trials: by entrant, what it cost to try it before it played.
-- A run whose seeds were added to has extensions: how many it had before each, and when that was.
-- A run with a service has declared: by entrant, the name and version that its service gave.
-- A run in waves has waves (each as decided) and released (the matches of those so far).
CREATE TABLE meta (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) WITHOUT ROWID;

CREATE TABLE games (
    name TEXT NOT NULL,
    variant TEXT NOT NULL DEFAULT '', -- such as talk=true, where a game is played under several sets of options
    rules_version INTEGER NOT NULL,
    options TEXT NOT NULL, -- JSON
    constants TEXT NOT NULL, -- JSON
    rulebook TEXT NOT NULL,
    rated_against TEXT NOT NULL DEFAULT 'match', -- match, role or nobody
    PRIMARY KEY (name, variant)
) WITHOUT ROWID;

CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    game TEXT NOT NULL,
    variant TEXT NOT NULL DEFAULT '',
    format TEXT NOT NULL, -- round-robin, solo or self-play
    seed INTEGER NOT NULL, -- as in the tournament file
    deal_seed INTEGER NOT NULL, -- what the world was dealt from: the seed, salted if asked
    repeat INTEGER NOT NULL,
    status TEXT NOT NULL, -- playing, paused, failed or finished
    stops INTEGER NOT NULL DEFAULT 0, -- resolved and stored so far
    progress REAL NOT NULL DEFAULT 0,
    state_hash TEXT -- once finished
);

-- Columns from `role` on are filled when the match finishes.
CREATE TABLE seats (
    match INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    entrant TEXT NOT NULL,
    kind TEXT NOT NULL, -- house, anchor, or hosted (a model or a user's class)
    privileged INTEGER NOT NULL,
    memory_mode TEXT NOT NULL DEFAULT 'notebook', -- a mode, or custom
    memory_tokens INTEGER NOT NULL DEFAULT 1500,
    role TEXT,
    team TEXT, -- null where seats play for themselves
    score REAL,
    status TEXT,
    details TEXT, -- JSON
    stops INTEGER,
    calls INTEGER,
    refused_calls INTEGER,
    defaulted_stops INTEGER,
    PRIMARY KEY (match, seat)
) WITHOUT ROWID;

-- A hosted seat's finished stop.
CREATE TABLE turns (
    match INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    label TEXT NOT NULL,
    briefing TEXT NOT NULL,
    memory TEXT NOT NULL, -- as its prompt showed it
    ending TEXT NOT NULL, -- done, gave_up, error, timeout, crash, call_limit or withdrawn
    detail TEXT NOT NULL, -- the traceback or reason, unless done
    mistakes TEXT NOT NULL, -- JSON: counts by kind
    PRIMARY KEY (match, stop, seat)
);

-- What a memory made of episodes has kept. Notes that the referee keeps are in `calls` and `turns`.
CREATE TABLE memories (
    match INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    written_at INTEGER NOT NULL, -- the match's stop
    number INTEGER NOT NULL,
    season INTEGER NOT NULL,
    stop INTEGER NOT NULL, -- the seat's own count, of the stop that it tells of
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    importance REAL NOT NULL,
    vector BLOB, -- little-endian half-precision floats
    PRIMARY KEY (match, seat, number)
);

-- Each of those that a stop's prompt showed.
CREATE TABLE recalls (
    match INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    number INTEGER NOT NULL,
    relevance REAL, -- where a search ranked it
    PRIMARY KEY (match, seat, stop, number)
) WITHOUT ROWID;

-- What Agent.save() last returned.
CREATE TABLE agent_states (
    match INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    state TEXT NOT NULL, -- JSON
    PRIMARY KEY (match, seat)
);

-- Every call of a hosted seat. Of anchors and the house, only accepted calls that can change the state.
CREATE TABLE calls (
    match INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    step INTEGER NOT NULL,
    tool TEXT NOT NULL,
    arguments TEXT NOT NULL, -- JSON
    ok INTEGER NOT NULL,
    reply TEXT, -- hosted seats only
    PRIMARY KEY (match, stop, seat, step)
) WITHOUT ROWID;

-- A guest's calls at the stop that is still open, so that it resumes in the middle, with its budgets spent.
CREATE TABLE open_calls (
    match TEXT NOT NULL, -- its name
    stop INTEGER NOT NULL, -- the seat's own count
    tool TEXT NOT NULL,
    arguments TEXT NOT NULL -- JSON
);

-- What happened while the clock ran on from a stop.
CREATE TABLE events (
    match INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    data TEXT NOT NULL, -- JSON
    PRIMARY KEY (match, stop, position)
) WITHOUT ROWID;
CREATE INDEX events_by_kind ON events (kind, match);

-- Taken once `stop` is resolved. log_hash covers every logged call up to then.
CREATE TABLE checkpoints (
    match INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    state_hash TEXT NOT NULL,
    log_hash TEXT NOT NULL,
    PRIMARY KEY (match, stop)
) WITHOUT ROWID;

-- Every answered request, in the order answered, including those of a stop that was begun again.
CREATE TABLE model_calls (
    id INTEGER PRIMARY KEY,
    match INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    entrant TEXT NOT NULL,
    request TEXT NOT NULL, -- JSON: parameters, and texts.digest of the tools and of each message
    reply TEXT NOT NULL, -- JSON
    sent TEXT NOT NULL, -- JSON: the parameters really sent
    model TEXT NOT NULL, -- as the provider reported it
    input_tokens INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost_usd REAL, -- null without a known price
    estimated INTEGER NOT NULL,
    seconds REAL NOT NULL,
    from_cache INTEGER NOT NULL DEFAULT 0, -- answered by the reply cache, at no cost
    embedding INTEGER NOT NULL DEFAULT 0, -- a memory's request for vectors
    step INTEGER NOT NULL DEFAULT 0 -- the tool calls that the seat had made in this stop
);
CREATE INDEX model_calls_by_stop ON model_calls (match, stop, seat);

-- Each distinct message and tool list, once.
CREATE TABLE texts (
    digest TEXT PRIMARY KEY,
    body TEXT NOT NULL -- JSON
);

-- Warnings, failed requests, pauses and restarts. The same text is counted, not repeated.
CREATE TABLE incidents (
    entrant TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    count INTEGER NOT NULL,
    last_seen TEXT NOT NULL,
    PRIMARY KEY (entrant, kind, text)
);
