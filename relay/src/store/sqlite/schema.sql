CREATE TABLE shelves (
    name    TEXT PRIMARY KEY,
    epoch   TEXT NOT NULL,
    seq     INTEGER NOT NULL DEFAULT 0,
    entries INTEGER NOT NULL DEFAULT 0,
    bytes   INTEGER NOT NULL DEFAULT 0,
    expires INTEGER NOT NULL -- milliseconds since 1970
) STRICT, WITHOUT ROWID;

CREATE TABLE entries (
    shelf TEXT NOT NULL,
    key   TEXT NOT NULL,
    seq   INTEGER NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (shelf, key),
    UNIQUE (shelf, seq)
) STRICT;

-- A trigger rather than a foreign key, so that it also holds in the sqlite3 shell.
CREATE TRIGGER empty_shelf AFTER DELETE ON shelves BEGIN
    DELETE FROM entries WHERE shelf = old.name;
END;
