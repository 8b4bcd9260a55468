"""The SQL of people's tables. Calls block."""
