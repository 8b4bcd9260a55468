"""The OpenAPI document and the list of games, generated from the attrs classes."""

import re
from collections.abc import Mapping
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from gameserv.api import messages as m
from gameserv.api import operations
from gameserv.api.operation import Operation
from gameserv.api.people import operations as people
from gameserv.engine.catalog import Catalog, Rulebook
from gameserv.engine.contract.bot import offered_levels
from gameserv.engine.encoding.schema import Schema, one_of, schema_of, tagged_schema
from gameserv.net.http.problems import CONTENT_TYPE, Problem

_NATURAL = {"type": "integer", "minimum": 0, "maximum": 10**18 - 1}
_TEXT = {"type": "string"}
_PARAMETERS: dict[str, tuple[str, Schema, str]] = {
    "room": ("path", _TEXT, "A room's id, in either letter case"),
    "name": ("path", _TEXT, "A game's name"),
    "person": ("path", _TEXT, "A person's id"),
    "device": ("path", _TEXT, "A device's id"),
    "passkey": ("path", _TEXT, "A passkey's id"),
    "player": ("path", _NATURAL, "A player's number"),
    "seq": ("path", _NATURAL, "From 0 to the room's present `seq`"),
    "game": ("query", _TEXT, "Only this game's rooms"),
    "after": ("query", _NATURAL, "What you have already: a page's `next`, or a `seq`"),
    "limit": ("query", _NATURAL | {"minimum": 1}, "50 by default; cut to 200"),
    "order": (
        "query",
        {"enum": ["oldest", "newest"]},
        "Which come first; the oldest by default",
    ),
    "base": ("query", _TEXT | {"maxLength": 300}, "The server's root as you dial it"),
    "Room-Password": ("header", _TEXT, "For a spectator; percent-encoded UTF-8"),
}

OPERATIONS = operations.OPERATIONS | people.OPERATIONS


def describe_games(games: Catalog, settings: Mapping[str, Any]) -> m.Games:
    """`settings` has each game's own section, by name."""
    return m.Games(tuple(_describe(games[name], settings[name]) for name in games))


def document(games: Catalog) -> dict[str, Any]:
    paths: dict[str, dict[str, Any]] = {}
    for name, operation in OPERATIONS.items():
        paths.setdefault(operation.path, {})[operation.method] = {
            "operationId": name,
            **_operation(operation),
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "gameserv", "version": version("gameserv")},
        "paths": paths,
        "components": {
            "schemas": _schemas(games),
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer"},
                "person": {"type": "apiKey", "in": "header", "name": "Person-Key"},
            },
        },
    }


def _describe(rules: Rulebook, settings: Any) -> m.GameInfo:
    game = rules.game
    return m.GameInfo(
        rules.name,
        rules.title,
        rules.summary,
        rules.table_folder is not None,
        game.setup.min_players,
        game.setup.players,
        offered_levels(game, rules.bot, settings),
        schema_of(game.Options),
        one_of(rules.commands.kinds.values()),
        schema_of(game.View) if game.View else {"type": "object"},
        one_of(rules.signals.kinds.values()) if rules.signals.kinds else None,
    )


def _schemas(games: Catalog) -> dict[str, Schema]:
    kinds = [kind for each in OPERATIONS.values() for kind in (each.body, each.answer)]
    schemas = {kind.__name__: schema_of(kind) for kind in [*kinds, Problem] if kind}
    schemas["SocketMessage"] = {"oneOf": list(map(tagged_schema, m.FROM_CLIENT))}
    for game in (_describe(rules, rules.default_settings) for rules in games.values()):
        for part in ("options", "commands", "view"):
            schemas[f"{game.name}.{part}"] = getattr(game, part)

    def widen(schema: str, field: str, part: str, *others: Schema) -> None:
        choices = [*(_reference(f"{name}.{part}") for name in games), *others]
        if choices:
            schemas[schema]["properties"][field]["anyOf"] = choices

    widen("NewRoom", "options", "options", {"type": "null"})
    widen("QuickPlay", "options", "options", {"type": "null"})
    widen("Command", "command", "commands")
    widen("State", "view", "view", {"type": "object", "maxProperties": 0})
    for asks_for_a_game in "NewRoom", "QuickPlay":
        schemas[asks_for_a_game]["properties"]["game"]["enum"] = list(games)
    return schemas


def _operation(operation: Operation) -> dict[str, Any]:
    names = [*re.findall(r"{(\w+)}", operation.path), *operation.parameters]
    refusals = {400, 403, 408, 429, 431, 503, *operation.refusals}
    refusals |= {507} if operation.method == "post" else set()
    refusals |= {404} if "{" in operation.path else set()
    refusals |= {401} if operation.security else set()
    refusals |= {422} if operation.parameters else set()
    refusals |= {413, 422} if operation.body else set()
    responses = {
        str(operation.status): _response(
            operation.status, operation.answer, operation.media
        )
    }
    for status in sorted(refusals):
        responses[str(status)] = _response(status, Problem, CONTENT_TYPE.decode())
    described: dict[str, Any] = {
        "summary": operation.summary,
        "parameters": [_parameter(name) for name in names],
        "security": operation.security,
        "responses": responses,
    }
    if operation.body:
        described["requestBody"] = {"required": True, **_content(operation.body)}
    return described


def _parameter(name: str) -> dict[str, Any]:
    place, schema, description = _PARAMETERS[name]
    return {
        "name": name,
        "in": place,
        "required": place == "path",
        "description": description,
        "schema": schema,
    }


def _response(
    status: int, kind: type | None, media: str = "application/json"
) -> dict[str, Any]:
    content = _content(kind, media) if kind else {}
    return {"description": HTTPStatus(status).phrase, **content}


def _content(kind: type, media: str = "application/json") -> dict[str, Any]:
    return {"content": {media: {"schema": _reference(kind.__name__)}}}


def _reference(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}
