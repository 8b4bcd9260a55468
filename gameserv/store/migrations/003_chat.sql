-- A room's latest lines of chat.
CREATE TABLE chat (
    room TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    id INTEGER NOT NULL,
    player INTEGER NOT NULL,
    body BLOB NOT NULL, -- JSON
    PRIMARY KEY (room, id)
) WITHOUT ROWID;

INSERT INTO chat
SELECT room, json_extract(line.value, '$.id'), json_extract(line.value, '$.player'),
    CAST(line.value AS BLOB)
FROM shelf, json_each(CAST(shelf.value AS TEXT)) AS line
WHERE game = '' AND shelf.key = 'chat/' || room AND room IN (SELECT id FROM rooms);

-- Keys and values take the shape that they have in PostgreSQL.
ALTER TABLE shelf RENAME TO old_shelf;
CREATE TABLE shelf (
    game TEXT NOT NULL,
    key BLOB NOT NULL,
    room TEXT REFERENCES rooms (id) ON DELETE CASCADE,
    value BLOB NOT NULL,
    epoch INTEGER, -- 0 for a claim that lasts until a restart
    PRIMARY KEY (game, key)
);
INSERT INTO shelf
SELECT game, CAST(key AS BLOB), room, value, CASE WHEN until_restart THEN 0 END
FROM old_shelf WHERE room IS NULL
    OR room IN (SELECT id FROM rooms) AND (game <> '' OR key <> 'chat/' || room);
DROP TABLE old_shelf;
CREATE INDEX shelf_claims ON shelf (epoch) WHERE epoch IS NOT NULL;
CREATE INDEX shelf_of_room ON shelf (room) WHERE room IS NOT NULL;
CREATE VIEW standing_shelf AS SELECT * FROM shelf;

UPDATE counters SET key = CAST(key AS BLOB);
