"""Reading rooms back from the store."""
