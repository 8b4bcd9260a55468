"""JSON for a classic wire: bytes to plain values, and plain values to commands."""

from gameserv.engine.encoding.codec import ValidationError, encode, parse, structure

__all__ = ["ValidationError", "encode", "parse", "structure"]
