-- One row a room: what is asked about rooms without loading them.
CREATE TABLE rooms (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    game TEXT NOT NULL,
    listing BLOB, -- JSON for the list of rooms; NULL for a room that is not listed
    due REAL -- the room time of its next deadline
);
CREATE INDEX rooms_listed ON rooms (number) WHERE listing IS NOT NULL;
CREATE INDEX rooms_due ON rooms (due) WHERE due IS NOT NULL;

CREATE TABLE entries (
    room TEXT NOT NULL,
    seq INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (room, seq)
) WITHOUT ROWID;

-- A cache: any row can be deleted, and is worked out again from the entries.
CREATE TABLE snapshots (
    room TEXT NOT NULL,
    seq INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (room, seq)
);

-- Room time at the last commit, where the next server takes it up.
CREATE TABLE clock (now REAL NOT NULL);
INSERT INTO clock VALUES (0);

-- What a game keeps outside its rooms.
CREATE TABLE shelf (
    game TEXT NOT NULL,
    key TEXT NOT NULL,
    value BLOB NOT NULL,
    until_restart INTEGER NOT NULL,
    PRIMARY KEY (game, key)
);
CREATE INDEX shelf_until_restart ON shelf (game) WHERE until_restart;

CREATE TABLE counters (
    game TEXT NOT NULL,
    key TEXT NOT NULL,
    last INTEGER NOT NULL,
    PRIMARY KEY (game, key)
) WITHOUT ROWID;
