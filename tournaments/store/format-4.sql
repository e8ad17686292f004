-- What format 4 adds to format 3. A reader of an earlier run makes this as an empty temporary table.

-- What a program printed, a service said or an agent logged, at each finished stop at which there was any.
CREATE TABLE outputs (
    match INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (match, stop, seat)
);
