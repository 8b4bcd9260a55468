CREATE TABLE decks (
    version bigint PRIMARY KEY,
    id text COLLATE "C" NOT NULL,
    person text COLLATE "C" NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    game text NOT NULL,
    summary bytea NOT NULL,
    size bigint NOT NULL,
    created float8 NOT NULL,
    retired smallint NOT NULL
);
CREATE INDEX decks_of_person ON decks (person);
CREATE UNIQUE INDEX current_decks ON decks (id) WHERE retired = 0;
CREATE INDEX retired_decks ON decks (version) WHERE retired = 1;

CREATE TABLE room_decks (
    room text COLLATE "C" NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    version bigint NOT NULL,
    PRIMARY KEY (room, version)
);
CREATE INDEX rooms_of_deck ON room_decks (version);
