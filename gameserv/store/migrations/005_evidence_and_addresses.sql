-- Whom each report names, so that an erasure or export reads no other report.
CREATE TABLE report_people (
    report TEXT NOT NULL REFERENCES reports (id) ON DELETE CASCADE,
    player INTEGER NOT NULL,
    person TEXT NOT NULL,
    PRIMARY KEY (report, player)
) WITHOUT ROWID;
CREATE INDEX reports_of_person ON report_people (person);

INSERT INTO report_people
SELECT reports.id, json_extract(named.value, '$.player'),
    json_extract(named.value, '$.person')
FROM reports, json_each(CAST(details AS TEXT), '$.players') AS named
WHERE json_extract(named.value, '$.person') <> '';

-- Where each person last used their key.
CREATE TABLE last_addresses (
    person TEXT PRIMARY KEY REFERENCES people (id) ON DELETE CASCADE,
    address TEXT NOT NULL,
    seen REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX last_addresses_by_time ON last_addresses (seen);

-- A banned person's last address, during the ban's first day.
ALTER TABLE bans ADD newcomers_from TEXT;

-- Whom a link code signs in, if the operator made it.
ALTER TABLE codes ADD person TEXT REFERENCES people (id) ON DELETE CASCADE;
CREATE INDEX codes_of_person ON codes (person);

CREATE INDEX outbox_of_room ON outbox (room);
