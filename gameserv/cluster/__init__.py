"""Several nodes on one PostgreSQL store. Imported only for such a store."""
