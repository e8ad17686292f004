-- What format 2 adds to schema.sql. A reader of a format 1 run makes these as empty temporary tables.

-- For a match that is a fork or begins from a position: where it comes from, and who holds the seats when.
CREATE TABLE courses (
    match INTEGER PRIMARY KEY,
    first_stop INTEGER NOT NULL, -- the stops before it were copied from another run
    course TEXT NOT NULL -- JSON
);

-- What Agent.save() returned at each stop at which that changed, so that a fork can go on from there.
CREATE TABLE past_states (
    match INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    state TEXT NOT NULL, -- JSON
    PRIMARY KEY (match, seat, stop)
);
