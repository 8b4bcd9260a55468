-- The versions of saved decks that a tournament's tables are opened with.
CREATE TABLE tournament_decks (
    tournament TEXT NOT NULL REFERENCES tournaments (id) ON DELETE CASCADE,
    version INTEGER NOT NULL,
    PRIMARY KEY (tournament, version)
) WITHOUT ROWID;
CREATE INDEX tournaments_of_deck ON tournament_decks (version);
