ALTER TABLE people ADD bot INTEGER NOT NULL DEFAULT 0;

-- Of a built-in bot, in a rated match.
ALTER TABLE standings ADD level TEXT;

CREATE TABLE level_ratings (
    game TEXT NOT NULL,
    level TEXT NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    games INTEGER NOT NULL,
    PRIMARY KEY (game, level)
) WITHOUT ROWID;

-- An outside bot is online for a game until its offer expires.
CREATE TABLE offers (
    person TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    game TEXT NOT NULL,
    options TEXT NOT NULL, -- as JSON
    expires REAL NOT NULL,
    PRIMARY KEY (person, game)
) WITHOUT ROWID;
CREATE INDEX offers_of_game ON offers (game, expires);
