"""The `twistd` plugin's options, and the wiring and routing of a server."""
