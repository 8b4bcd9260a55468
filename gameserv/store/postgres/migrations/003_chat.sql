-- SQLite's 003_chat.sql explains this table.
CREATE TABLE chat (
    room text COLLATE "C" NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    id bigint NOT NULL,
    player bigint NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (room, id)
);

-- By patterns, since the operators of JSON fail on a line that has a NUL.
WITH logs AS (
    DELETE FROM shelf WHERE game = '' AND key = convert_to('chat/' || room, 'UTF8')
    RETURNING room, value
)
INSERT INTO chat
SELECT room, substring(line::text FROM '"id":([0-9]+)')::bigint,
    substring(line::text FROM '"player":([0-9]+)')::bigint,
    convert_to(line::text, 'UTF8')
FROM logs, json_array_elements(convert_from(value, 'UTF8')::json) AS line;
