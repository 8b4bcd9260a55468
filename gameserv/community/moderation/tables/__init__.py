"""The SQL of moderation. Calls block."""
