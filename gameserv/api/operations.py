"""The routes of rooms, for the OpenAPI document."""

from gameserv.api import messages as m
from gameserv.api.operation import ANYBODY, PERSON, TOKEN, TOKEN_OR_NONE, Operation

_ROOM = "/api/v1/rooms/{room}"

OPERATIONS = {
    "health": Operation("get", "/healthz", "Whether the store works", m.Health),
    "metrics": Operation(
        "get", "/metrics", "Figures for Prometheus", str, media="text/plain"
    ),
    "openapi": Operation("get", "/api/v1/openapi.json", "This document", object),
    "games": Operation("get", "/api/v1/games", "The installed games", m.Games),
    "create_room": Operation(
        "post", "/api/v1/rooms", "Make a room", m.RoomMade, 201, m.NewRoom
    ),
    "list_rooms": Operation(
        "get",
        "/api/v1/rooms",
        "The listed rooms",
        m.RoomPage,
        parameters=["game", "after", "limit", "order"],
    ),
    "quick_play": Operation(
        "post",
        "/api/v1/quick-play",
        "Join a listed room where others wait, or else make one",
        m.QuickSeat,
        201,
        m.QuickPlay,
        security=ANYBODY,
        refusals=[403, 409],
    ),
    "invitation": Operation(
        "get",
        f"{_ROOM}/invitation",
        "The link to share, and its QR code",
        m.Invitation,
        parameters=["base"],
        security=[*PERSON, {}],
    ),
    "join": Operation(
        "post",
        f"{_ROOM}/players",
        "Join; the first player is the host",
        m.Seat,
        201,
        m.NewPlayer,
        security=ANYBODY,
        refusals=[403, 409],
    ),
    "remove_player": Operation(
        "delete",
        f"{_ROOM}/players/{{player}}",
        "Leave, or as the host kick",
        m.Committed,
        security=TOKEN,
        refusals=[403, 409],
    ),
    "add_bot": Operation(
        "post",
        f"{_ROOM}/bots",
        "As the host, seat a bot, or have one stand in for an absent player",
        m.BotSeat,
        201,
        m.NewBot,
        security=TOKEN,
        refusals=[403, 409],
    ),
    "state": Operation(
        "get",
        _ROOM,
        "The state; with `after`, wait up to 25 s for a newer one",
        m.State,
        parameters=["after", "Room-Password"],
        security=TOKEN_OR_NONE,
        refusals=[403],
    ),
    "legal": Operation(
        "get",
        f"{_ROOM}/legal",
        "All your legal commands, for when a state's list is cut",
        m.Legal,
        security=TOKEN,
        refusals=[409],
    ),
    "history": Operation(
        "get",
        f"{_ROOM}/history/{{seq}}",
        "The state as you could see it then",
        m.State,
        parameters=["Room-Password"],
        security=TOKEN_OR_NONE,
        refusals=[403, 410],
    ),
    "command": Operation(
        "post",
        f"{_ROOM}/commands",
        "Give a command; the answer comes once it is stored",
        m.Committed,
        body=m.Command,
        security=TOKEN,
        refusals=[403, 409],
    ),
    "chat": Operation(
        "post",
        f"{_ROOM}/chat",
        "Say something; the answer comes once it is stored",
        m.Said,
        body=m.Chat,
        security=TOKEN,
        refusals=[403, 409],
    ),
    "chat_log": Operation(
        "get",
        f"{_ROOM}/chat",
        "The latest chat messages that you may see",
        m.ChatLog,
        parameters=["Room-Password"],
        security=TOKEN_OR_NONE,
        refusals=[403],
    ),
    "report": Operation(
        "post",
        f"{_ROOM}/reports",
        "Report a player to the server's operator, with the chat that you can see",
        m.Reported,
        201,
        m.NewReport,
        security=TOKEN,
    ),
    "announcement": Operation(
        "get", "/api/v1/announcement", "The operator's announcement", m.Announcement
    ),
    "socket": Operation(
        "get",
        f"{_ROOM}/ws",
        "The WebSocket; a client's messages are the schema SocketMessage",
        None,
        101,
    ),
}
