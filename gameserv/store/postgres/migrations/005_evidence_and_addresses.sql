-- SQLite's script of the same name explains these.
CREATE TABLE report_people (
    report text NOT NULL REFERENCES reports (id) ON DELETE CASCADE,
    player bigint NOT NULL,
    person text COLLATE "C" NOT NULL,
    PRIMARY KEY (report, player)
);
CREATE INDEX reports_of_person ON report_people (person);

-- By a pattern, since the operators of JSON fail on a line of chat that has a NUL.
INSERT INTO report_people
SELECT id, named[1]::bigint, named[2]
FROM reports, regexp_matches(
    convert_from(details, 'UTF8'),
    '\{"player":([0-9]+),"name":"(?:[^"\\]|\\.)*","person":"([0-9a-z]+)"\}',
    'g'
) AS named;

CREATE TABLE last_addresses (
    person text COLLATE "C" PRIMARY KEY REFERENCES people (id) ON DELETE CASCADE,
    address text NOT NULL,
    seen float8 NOT NULL
);
CREATE INDEX last_addresses_by_time ON last_addresses (seen);

ALTER TABLE bans ADD newcomers_from text;

ALTER TABLE codes ADD person text COLLATE "C" REFERENCES people (id) ON DELETE CASCADE;
CREATE INDEX codes_of_person ON codes (person);

CREATE INDEX outbox_of_room ON outbox (room);
