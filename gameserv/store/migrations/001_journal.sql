-- One row a room: what is asked about rooms without loading them.
CREATE TABLE rooms (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    game TEXT NOT NULL,
    status TEXT NOT NULL, -- waiting, playing, over, or closed while it is deleted
    listing BLOB, -- JSON for the list of rooms; NULL for a room that is not listed
    due REAL, -- a room time no later than its next deadline
    seen REAL NOT NULL, -- the room time when somebody was last there
    base INTEGER NOT NULL DEFAULT -1, -- the last seq that was trimmed away
    damage TEXT -- why it is set aside
);
CREATE INDEX rooms_listed ON rooms (number) WHERE listing IS NOT NULL;
CREATE INDEX rooms_due ON rooms (due) WHERE due IS NOT NULL;
CREATE INDEX rooms_idle ON rooms (game, status, seen) WHERE damage IS NULL;

-- Rows lie in the order written, so a commit for many rooms touches few pages.
CREATE TABLE entries (
    room TEXT NOT NULL,
    seq INTEGER NOT NULL,
    body BLOB NOT NULL,
    now REAL, -- room time, in the last row of each commit
    UNIQUE (room, seq)
);

-- A cache of what the entries give, but for the row at a room's base.
CREATE TABLE snapshots (
    room TEXT NOT NULL,
    seq INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (room, seq)
);

-- Room time, unless the last row of `entries` has a later one.
CREATE TABLE clock (now REAL NOT NULL);
INSERT INTO clock VALUES (0);

-- What a game keeps outside its rooms.
CREATE TABLE shelf (
    game TEXT NOT NULL,
    key TEXT NOT NULL,
    until_restart INTEGER NOT NULL,
    room TEXT, -- the room that it is deleted with
    value BLOB NOT NULL,
    PRIMARY KEY (game, key)
);
CREATE INDEX shelf_until_restart ON shelf (game) WHERE until_restart;
CREATE INDEX shelf_of_room ON shelf (room) WHERE room IS NOT NULL;

CREATE TABLE counters (
    game TEXT NOT NULL,
    key TEXT NOT NULL,
    last INTEGER NOT NULL,
    PRIMARY KEY (game, key)
) WITHOUT ROWID;
