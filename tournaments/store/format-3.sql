-- What format 3 adds to format 2. A reader of an earlier run makes this as an empty temporary table.

-- The built-in agent's conversation after each finished stop that is a round of an exchange.
CREATE TABLE conversations (
    match INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    news TEXT NOT NULL, -- what opened the round, if the model read it in the earlier round's conversation
    is_fresh INTEGER NOT NULL, -- whether the conversation was begun anew in this round
    messages TEXT NOT NULL, -- JSON: texts.digest of each message, or none unless the next round can go on
    memory TEXT NOT NULL, -- the notes or memory that those messages show last
    tokens_per_byte REAL NOT NULL,
    PRIMARY KEY (match, stop, seat)
);
