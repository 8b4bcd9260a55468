-- A reserved seat.
CREATE TABLE invitations (
    room TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    person TEXT NOT NULL,
    created REAL NOT NULL,
    open INTEGER NOT NULL, -- 0 once it is taken or given up
    PRIMARY KEY (room, person)
) WITHOUT ROWID;
CREATE INDEX invitations_of_person ON invitations (person);
