CREATE TABLE invitations (
    room text COLLATE "C" NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    person text COLLATE "C" NOT NULL,
    created float8 NOT NULL,
    open smallint NOT NULL,
    PRIMARY KEY (room, person)
);
CREATE INDEX invitations_of_person ON invitations (person);
