-- Times in these tables are seconds since 1970, not room time.

CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    erased REAL -- when erasure began; the row is deleted when it is complete
) WITHOUT ROWID;
CREATE INDEX people_erased ON people (erased) WHERE erased IS NOT NULL;

CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    key_hash TEXT UNIQUE, -- NULL while the device is being revoked
    label TEXT NOT NULL,
    created REAL NOT NULL,
    seen REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX devices_of_person ON devices (person);

-- Link codes and passkey challenges. Each works once.
CREATE TABLE codes (
    hash TEXT PRIMARY KEY,
    purpose TEXT NOT NULL,
    device TEXT REFERENCES devices (id) ON DELETE CASCADE, -- that asked for it
    expires REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX codes_of_device ON codes (device);
CREATE INDEX codes_expiring ON codes (expires);

CREATE TABLE passkeys (
    id TEXT PRIMARY KEY, -- the credential's, in base64url
    person TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    public_key BLOB NOT NULL,
    sign_count INTEGER NOT NULL,
    label TEXT NOT NULL,
    created REAL NOT NULL
);
CREATE INDEX passkeys_of_person ON passkeys (person);

CREATE TABLE subscriptions (
    device TEXT PRIMARY KEY REFERENCES devices (id) ON DELETE CASCADE,
    endpoint TEXT NOT NULL UNIQUE,
    public_key BLOB NOT NULL,
    auth_secret BLOB NOT NULL
);

-- A room's commit writes the next tables. They do not reference `people`, since an
-- erasure on another node must not be able to fail that commit.

-- A row stays after its player has left, so that erasure finds the room.
CREATE TABLE seats (
    room TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    player INTEGER NOT NULL,
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    seated INTEGER NOT NULL,
    awaited INTEGER NOT NULL,
    alerted REAL, -- the last push since the player was last in the room
    PRIMARY KEY (room, player)
) WITHOUT ROWID;
CREATE INDEX seats_of_person ON seats (person, seated);

-- A record outlives its room.
CREATE TABLE matches (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL,
    room_number INTEGER NOT NULL, -- a room's id may be used again, but not its number
    seq INTEGER NOT NULL, -- of the entry that ended it
    game TEXT NOT NULL,
    reason TEXT NOT NULL,
    rated INTEGER NOT NULL,
    pending INTEGER NOT NULL, -- 1 until the ratings are updated
    ended REAL NOT NULL
);
CREATE INDEX matches_of_room ON matches (room_number, number);
CREATE INDEX matches_pending ON matches (number) WHERE pending = 1;

CREATE TABLE standings (
    match INTEGER NOT NULL REFERENCES matches (number) ON DELETE CASCADE,
    player INTEGER NOT NULL,
    person TEXT, -- NULL for a guest, a bot or an erased person
    name TEXT NOT NULL,
    rank INTEGER NOT NULL,
    score REAL,
    team TEXT,
    departure TEXT, -- 'left' or 'removed', if the player did not stay to the end
    PRIMARY KEY (match, player)
) WITHOUT ROWID;
CREATE INDEX standings_of_person ON standings (person, match) WHERE person IS NOT NULL;

CREATE TABLE ratings (
    person TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    game TEXT NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    games INTEGER NOT NULL,
    PRIMARY KEY (person, game)
) WITHOUT ROWID;
CREATE INDEX ratings_by_rank ON ratings (game, mu DESC, person);

-- The two unique keys make each match count once, and on the newest rating.
CREATE TABLE rating_changes (
    person TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    game TEXT NOT NULL,
    games INTEGER NOT NULL, -- with this match
    match INTEGER NOT NULL,
    mu_before REAL NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    PRIMARY KEY (person, game, games),
    UNIQUE (match, person)
) WITHOUT ROWID;

-- Pushes and webhooks that are not delivered yet.
CREATE TABLE outbox (
    id TEXT PRIMARY KEY,
    channel TEXT NOT NULL, -- 'push' or 'webhook'
    room TEXT NOT NULL,
    player INTEGER, -- of a push
    device TEXT, -- of a push
    body BLOB NOT NULL,
    created REAL NOT NULL,
    expires REAL NOT NULL,
    due REAL NOT NULL, -- the next attempt
    attempts INTEGER NOT NULL
);
CREATE INDEX outbox_due ON outbox (channel, due);
CREATE INDEX outbox_expiring ON outbox (expires);

CREATE INDEX rooms_listed_of_game ON rooms (game, number) WHERE listing IS NOT NULL;

CREATE TABLE bans (
    target TEXT PRIMARY KEY, -- an address, a network or a person's id
    kind TEXT NOT NULL, -- 'address' or 'person'
    reason TEXT NOT NULL,
    created REAL NOT NULL,
    until REAL -- NULL for good
) WITHOUT ROWID;

-- A report outlives its room.
CREATE TABLE reports (
    id TEXT PRIMARY KEY,
    room TEXT NOT NULL,
    player INTEGER NOT NULL,
    address TEXT, -- of the reported player
    created REAL NOT NULL,
    details BLOB NOT NULL -- JSON: both players, the reason and the chat
);
CREATE INDEX reports_by_time ON reports (created);

CREATE TABLE actions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    detail TEXT NOT NULL,
    until REAL -- of an announcement
);
CREATE INDEX actions_by_kind ON actions (action, number);
