"""The store in PostgreSQL. Nothing imports it for a server on SQLite."""
