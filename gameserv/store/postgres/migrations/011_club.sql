ALTER TABLE rooms ADD kept smallint NOT NULL DEFAULT 0;
UPDATE rooms SET kept = 1
WHERE number IN (SELECT room_number FROM matches WHERE rated = 1);
DROP INDEX rooms_idle;
CREATE INDEX rooms_idle ON rooms (game, status, kept, seen) WHERE damage IS NULL;

ALTER TABLE matches ADD contest smallint NOT NULL DEFAULT 0;
UPDATE matches SET contest = 1 WHERE rated = 1;

CREATE TABLE last_online (
    person text COLLATE "C" PRIMARY KEY REFERENCES people (id) ON DELETE CASCADE,
    seen float8 NOT NULL
);

CREATE TABLE challenges (
    room_number bigint NOT NULL,
    person text COLLATE "C" NOT NULL,
    room text COLLATE "C" NOT NULL,
    game text NOT NULL,
    rated smallint NOT NULL,
    sender text COLLATE "C",
    address text,
    created float8 NOT NULL,
    status text NOT NULL,
    reason text,
    PRIMARY KEY (room_number, person)
);
CREATE INDEX challenges_to ON challenges (person);
CREATE INDEX challenges_from ON challenges (sender);
CREATE INDEX challenges_of_room ON challenges (room);
CREATE INDEX challenges_by_status ON challenges (status, created);

CREATE TABLE blocks (
    person text COLLATE "C" NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    blocked text COLLATE "C" NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    PRIMARY KEY (person, blocked)
);
CREATE INDEX blocks_of_blocked ON blocks (blocked);
