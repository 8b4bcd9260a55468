"""Commands and events as a person reads them."""

from gameserv.engine.encoding import codec


def in_words(value: object) -> str:
    """`play card=7`: the names and values are those of the API."""
    fields = codec.tagged(value)
    name = fields.pop("type")
    return " ".join([name, *(f"{key}={as_json(v)}" for key, v in fields.items())])


def as_json(value: object) -> str:
    return codec.encode(value).decode()
