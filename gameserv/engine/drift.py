"""Noticing that edited rules replay a stored match differently.

The default `decide` stores commands, not their effects, so `evolve` decides again
at each replay. An entry with such a command stores a checksum of the state after it.
"""

from collections.abc import Collection
from typing import Any
from zlib import crc32

from gameserv.engine import codec


def state_checksum(state: Any, names: Collection[str] | None = None) -> int:
    """`names` limits it to the fields that an earlier state class had, in its order."""
    fields = codec.fields_of(state)
    if names is not None:
        fields = {name: fields.get(name) for name in names}
    return crc32(codec.encode(fields))
