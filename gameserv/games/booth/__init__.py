"""A carnival booth: build the animal that suits a habitat."""
