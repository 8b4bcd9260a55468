"""Values as JSON: on the wire, in schemas and in the store."""
