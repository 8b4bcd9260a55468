"""The OpenAPI document and the list of games, generated from the attrs classes."""

import re
from collections.abc import Mapping
from http import HTTPStatus
from importlib.metadata import version
from typing import Annotated, Any

import attrs

from gameserv.api import messages as m
from gameserv.api.app import Api
from gameserv.api.callers import Caller
from gameserv.api.routing import Route, is_number
from gameserv.engine.catalog import Catalog, Rulebook
from gameserv.engine.contract.bot import offered_levels
from gameserv.engine.encoding.schema import Schema, one_of, schema_of, tagged_schema
from gameserv.net.http.problems import CONTENT_TYPE, Problem

_NATURAL = {"minimum": 0, "maximum": 10**18 - 1}
_ROOM = Annotated[str, "A room's id, in either letter case"]
_PASSWORD = Annotated[str, "For a spectator; percent-encoded UTF-8"]
_SECURITY: dict[Caller, list[dict[str, list[str]]]] = {
    Caller.ANYBODY: [],
    Caller.GUEST: [{"person": []}, {"token": []}, {}],
    Caller.PERSON: [{"person": []}],
    Caller.ANY_PERSON: [{"person": []}],
    Caller.VIEWER: [{"token": []}, {}],
    Caller.PLAYER: [{"token": []}],
    Caller.SOCKET: [],
    Caller.STRANGER: [],
    Caller.OPERATOR: [{"operator": []}],
    Caller.MONITOR: [{"operator": []}, {}],
}


def describe_games(games: Catalog, settings: Mapping[str, Any]) -> m.Games:
    """`settings` has each game's own section, by name."""
    return m.Games(tuple(_describe(games[name], settings[name]) for name in games))


def document(api: Api, games: Catalog) -> dict[str, Any]:
    paths: dict[str, dict[str, Any]] = {}
    for route in api.routes:
        path = re.sub(r"<(?:path:)?(\w+)>", r"{\1}", route.path)
        paths.setdefault(path, {})[route.method.lower()] = _describe_route(route)
    return {
        "openapi": "3.1.0",
        "info": {"title": "gameserv", "version": version("gameserv")},
        "paths": paths,
        "components": {
            "schemas": _schemas(api, games),
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer"},
                "operator": {"type": "http", "scheme": "bearer"},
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
        "log" in rules.hooks,
        rules.deck_format is not None,
        game.setup.min_players,
        game.setup.players,
        offered_levels(game, rules.bot, settings),
        schema_of(game.Options),
        one_of(rules.commands.kinds.values()),
        schema_of(game.View) if game.View else {"type": "object"},
        one_of(rules.signals.kinds.values()) if rules.signals.kinds else None,
    )


def _schemas(api: Api, games: Catalog) -> dict[str, Schema]:
    kinds: set[Any] = {kind for each in api.routes for kind in (each.body, each.answer)}
    schemas: dict[str, Schema] = {}
    for kind in sorted(filter(attrs.has, {*kinds, Problem}), key=str):
        assert kind.__name__ not in schemas, f"two shapes are named {kind.__name__}"
        schemas[kind.__name__] = schema_of(kind)
    for shape, name, kind, _ in api.extensions:
        _add_field(schemas, shape.__name__, name, schema_of(kind))
    schemas["SocketMessage"] = {"oneOf": list(map(tagged_schema, m.FROM_CLIENT))}
    for game in (_describe(rules, rules.default_settings) for rules in games.values()):
        for part in ("options", "commands", "view"):
            schemas[f"{game.name}.{part}"] = getattr(game, part)

    def widen(schema: str, field: str, part: str, *others: Schema) -> None:
        choices = [*(_reference(f"{name}.{part}") for name in games), *others]
        if choices:
            schemas[schema]["properties"][field]["anyOf"] = choices

    widen("Command", "command", "commands")
    widen("State", "view", "view", {"type": "object", "maxProperties": 0})
    for body in {route.body for route in api.routes if route.body}:
        if {"game", "options"} <= attrs.fields_dict(body).keys():
            widen(body.__name__, "options", "options", {"type": "null"})
            game = schemas[body.__name__]["properties"]["game"]
            game.get("anyOf", [game])[0]["enum"] = list(games)
    return schemas


def _add_field(within: Any, title: str, name: str, field: Schema) -> None:
    if isinstance(within, dict):
        if within.get("title") == title:
            within["properties"][name] = field
            within["required"].append(name)
        within = list(within.values())
    for part in within if isinstance(within, list) else ():
        _add_field(part, title, name, field)


def _describe_route(route: Route) -> dict[str, Any]:
    in_path = route.path_names
    kinds = ({"room": _ROOM} if "room" in in_path else {}) | dict(route.parameters)
    parameters = [
        _parameter(name, "path" if name in in_path else "query", kind)
        for name, kind in kinds.items()
    ]
    if route.caller is Caller.VIEWER:
        parameters.append(_parameter("Room-Password", "header", _PASSWORD))
    refusals = {400, 403, 408, 429, 431, 503, *route.refusals}
    refusals |= {507} if route.method == "POST" else set()
    refusals |= {404} if in_path or route.caller is Caller.OPERATOR else set()
    refusals |= {401} if _SECURITY[route.caller] else set()
    refusals |= {422} if route.parameters else set()
    refusals |= {413, 422} if route.body or route.upload else set()
    responses = {str(route.status): _response(route.status, route.answer, route.media)}
    for status in sorted(refusals):
        responses[str(status)] = _response(status, Problem, CONTENT_TYPE.decode())
    described: dict[str, Any] = {
        "operationId": route.name,
        "summary": route.summary,
        "parameters": parameters,
        "security": _SECURITY[route.caller],
        "responses": responses,
    }
    if route.body:
        described["requestBody"] = {
            "required": route.needs_body,
            **_content(route.body),
        }
    if route.upload:
        kinds = {"application/octet-stream": {}, "multipart/form-data": {}}
        described["requestBody"] = {"required": True, "content": kinds}
    return described


def _parameter(name: str, place: str, kind: Any) -> dict[str, Any]:
    schema = (_NATURAL if is_number(kind) else {}) | schema_of(kind)
    return {
        "name": name,
        "in": place,
        "required": place == "path",
        "description": schema.pop("description", ""),
        "schema": schema,
    }


def _response(status: int, kind: Any, media: str) -> dict[str, Any]:
    content = {} if status == HTTPStatus.SWITCHING_PROTOCOLS else _content(kind, media)
    return {"description": HTTPStatus(status).phrase, **content}


def _content(kind: Any, media: str = "application/json") -> dict[str, Any]:
    schema = _reference(kind.__name__) if attrs.has(kind) else schema_of(kind)
    return {"content": {media: {"schema": schema}}}


def _reference(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}
