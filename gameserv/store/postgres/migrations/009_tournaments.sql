CREATE TABLE tournaments (
    id text COLLATE "C" PRIMARY KEY,
    created float8 NOT NULL,
    listed smallint NOT NULL,
    status text COLLATE "C" NOT NULL,
    version integer NOT NULL,
    due float8
);
CREATE INDEX tournaments_due ON tournaments (due) WHERE due IS NOT NULL;
CREATE INDEX tournaments_listed ON tournaments (created)
    WHERE listed = 1 AND status <> 'over';

CREATE TABLE tournament_events (
    tournament text COLLATE "C" NOT NULL REFERENCES tournaments (id) ON DELETE CASCADE,
    seq integer NOT NULL,
    at float8 NOT NULL,
    person text COLLATE "C",
    body bytea NOT NULL,
    PRIMARY KEY (tournament, seq)
);
CREATE INDEX tournament_events_of_person ON tournament_events (person)
    WHERE person IS NOT NULL;
