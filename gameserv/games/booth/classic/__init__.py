"""The wire for the original server's clients."""
