-- 1 for a room with a rated or tournament match: expiry.contest_hours applies.
ALTER TABLE rooms ADD kept INTEGER NOT NULL DEFAULT 0;
UPDATE rooms SET kept = 1
WHERE number IN (SELECT room_number FROM matches WHERE rated = 1);
DROP INDEX rooms_idle;
CREATE INDEX rooms_idle ON rooms (game, status, kept, seen) WHERE damage IS NULL;

-- 1 for a match in a rated room or a tournament. Anybody may list those.
ALTER TABLE matches ADD contest INTEGER NOT NULL DEFAULT 0;
UPDATE matches SET contest = 1 WHERE rated = 1;

-- When each member was last online, so that every node knows it.
CREATE TABLE last_online (
    person TEXT PRIMARY KEY REFERENCES people (id) ON DELETE CASCADE,
    seen REAL NOT NULL
) WITHOUT ROWID;

-- A reserved seat that a client asked for. A row outlives its room for a while, so
-- that it still counts against its sender.
CREATE TABLE challenges (
    room_number INTEGER NOT NULL,
    person TEXT NOT NULL,
    room TEXT NOT NULL,
    game TEXT NOT NULL,
    rated INTEGER NOT NULL,
    sender TEXT, -- NULL if it was asked for without a key
    address TEXT, -- the sender's, on an open server
    created REAL NOT NULL,
    status TEXT NOT NULL, -- open, accepted, declined, withdrawn or expired
    reason TEXT, -- why it was declined
    PRIMARY KEY (room_number, person)
) WITHOUT ROWID;
CREATE INDEX challenges_to ON challenges (person);
CREATE INDEX challenges_from ON challenges (sender);
CREATE INDEX challenges_of_room ON challenges (room);
CREATE INDEX challenges_by_status ON challenges (status, created);

CREATE TABLE blocks (
    person TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    blocked TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    PRIMARY KEY (person, blocked)
) WITHOUT ROWID;
CREATE INDEX blocks_of_blocked ON blocks (blocked);
