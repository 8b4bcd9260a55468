ALTER TABLE people ADD bot smallint NOT NULL DEFAULT 0;

ALTER TABLE standings ADD level text COLLATE "C";

CREATE TABLE level_ratings (
    game text COLLATE "C" NOT NULL,
    level text COLLATE "C" NOT NULL,
    mu float8 NOT NULL,
    sigma float8 NOT NULL,
    games integer NOT NULL,
    PRIMARY KEY (game, level)
);

CREATE TABLE offers (
    person text COLLATE "C" NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    game text COLLATE "C" NOT NULL,
    options text NOT NULL,
    expires float8 NOT NULL,
    PRIMARY KEY (person, game)
);
CREATE INDEX offers_of_game ON offers (game, expires);
