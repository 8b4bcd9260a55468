-- All that is known of a tournament follows from its events. This row finds it.
CREATE TABLE tournaments (
    id TEXT PRIMARY KEY,
    created REAL NOT NULL,
    listed INTEGER NOT NULL,
    status TEXT NOT NULL,
    version INTEGER NOT NULL, -- how many events it has
    due REAL -- when the server next has something to do for it
) WITHOUT ROWID;
CREATE INDEX tournaments_due ON tournaments (due) WHERE due IS NOT NULL;
CREATE INDEX tournaments_listed ON tournaments (created)
    WHERE listed = 1 AND status <> 'over';

CREATE TABLE tournament_events (
    tournament TEXT NOT NULL REFERENCES tournaments (id) ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    at REAL NOT NULL,
    person TEXT, -- whom the event names
    body BLOB NOT NULL,
    PRIMARY KEY (tournament, seq)
) WITHOUT ROWID;
CREATE INDEX tournament_events_of_person ON tournament_events (person)
    WHERE person IS NOT NULL;
