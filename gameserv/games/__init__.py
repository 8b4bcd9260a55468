"""The built-in games. Each registers through its entry point, as anybody's would."""
