-- One version of a saved deck. Its cards are in `shelf`.
CREATE TABLE decks (
    version INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    person TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    game TEXT NOT NULL,
    summary BLOB NOT NULL,
    size INTEGER NOT NULL,
    created REAL NOT NULL, -- of the first version
    retired INTEGER NOT NULL -- 1 once it is edited or deleted
);
CREATE INDEX decks_of_person ON decks (person);
CREATE UNIQUE INDEX current_decks ON decks (id) WHERE retired = 0;
CREATE INDEX retired_decks ON decks (version) WHERE retired = 1;

-- The versions that a room's options name.
CREATE TABLE room_decks (
    room TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    version INTEGER NOT NULL,
    PRIMARY KEY (room, version)
) WITHOUT ROWID;
CREATE INDEX rooms_of_deck ON room_decks (version);
