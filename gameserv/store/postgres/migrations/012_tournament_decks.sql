CREATE TABLE tournament_decks (
    tournament text COLLATE "C" NOT NULL REFERENCES tournaments (id) ON DELETE CASCADE,
    version bigint NOT NULL,
    PRIMARY KEY (tournament, version)
);
CREATE INDEX tournaments_of_deck ON tournament_decks (version);
