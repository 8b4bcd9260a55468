-- What the store's nodes must speak, and what each does: see `schema.node_format`.
ALTER TABLE cluster ADD format text NOT NULL DEFAULT '';
ALTER TABLE leases ADD format text;

-- A trigger, so that it also stops a `begin_lease` that was waiting for this migration.
CREATE FUNCTION check_format() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.format IS DISTINCT FROM (SELECT format FROM cluster) THEN
        RAISE 'another release of gameserv now has this store; stop this node, and upgrade it';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER same_format BEFORE INSERT ON leases
FOR EACH ROW EXECUTE FUNCTION check_format();

-- A new lease, or NULL if this node or a live one must be the only one.
DROP FUNCTION begin_lease;
CREATE FUNCTION begin_lease(
    seconds float8, has_no_relay boolean, node_clock float8, former bigint,
    node_format text DEFAULT NULL -- so that a node that has none is told why it fails
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    lease bigint;
BEGIN
    PERFORM FROM cluster FOR UPDATE;
    UPDATE leases SET ended = true
    WHERE NOT ended AND (expires <= clock_timestamp() OR epoch = former);
    IF EXISTS (SELECT FROM leases WHERE NOT ended AND (alone OR has_no_relay)) THEN
        RETURN NULL;
    END IF;
    INSERT INTO leases (expires, alone, clock, format) VALUES (
        clock_timestamp() + make_interval(secs => seconds),
        has_no_relay, node_clock, node_format
    ) RETURNING epoch INTO lease;
    UPDATE shelf SET epoch = lease WHERE epoch = former;
    -- A node that was cut off for less than this gets its claims back.
    DELETE FROM shelf USING leases
    WHERE shelf.epoch = leases.epoch AND ended AND expires < now() - interval '1 hour';
    RETURN lease;
END $$;
