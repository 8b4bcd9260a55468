"""The operator's settings: defaults, then a file, the environment and `--set`."""

import difflib
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal

from attrs import field, fields, frozen

from gameserv.engine.catalog import Catalog
from gameserv.engine.contract.values import Between, Length
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.schema import Schema, schema_of
from gameserv.engine.errors import CannotStart
from gameserv.ops.settings_file import SettingsFile

Count = Annotated[int, Between(0)]


def _check_networks(name: str, networks: Iterable[str], problem: str) -> None:
    try:
        for each in networks:
            ip_network(each, strict=False)
    except ValueError:
        raise codec.ValidationError(name, problem) from None


@frozen
class Limits:
    messages_per_second: Annotated[
        Count, "Per WebSocket or token; per address for joins, lists and the like"
    ] = 200
    rooms_per_minute: Annotated[Count, "Rooms that one address may make"] = 120
    connections_per_address: Annotated[Count, "Open connections per address"] = 1000
    connections: Annotated[
        Count | None, "Open connections in all; by default as many as files allow"
    ] = None
    password_attempts_per_minute: Annotated[
        Count, "Wrong passwords that one address may try; and as many wrong keys"
    ] = 60
    unknown_rooms_per_minute: Annotated[
        Count, "Ids of no room that one address may try"
    ] = 120
    body_bytes: Annotated[Count, "The largest HTTP request body"] = 65536
    frame_bytes: Annotated[Count, "The largest incoming WebSocket message"] = 65536
    json_depth: Annotated[Count, "How deeply a client's JSON may nest"] = 64
    request_seconds: Annotated[
        float, Between(0), "The time to send a whole HTTP request"
    ] = 30
    hello_seconds: Annotated[
        float, Between(0), "The time to say hello on a native WebSocket or Socket.IO"
    ] = 10
    idle_seconds: Annotated[
        float, Between(0), "How long an idle HTTP connection is kept open"
    ] = 75
    time_share: Annotated[
        float,
        Between(0, 1),
        "Of the server's time, for one address while others use it",
    ] = 0.5
    stored_megabytes_per_hour: Annotated[
        float, Between(0), "What one address may add to the store"
    ] = 300
    rooms_per_address: Annotated[Count, "Rooms in use that one address made"] = 1000
    rooms_in_memory: Annotated[Count, "Past this, idle rooms are unloaded"] = 20_000
    store_megabytes: Annotated[float, Between(0), "The largest size of the store"] = 0
    free_megabytes: Annotated[
        float, Between(0), "Disk space to leave free beside a SQLite store"
    ] = 500
    decks_per_person: Annotated[Count, "Decks that one person may save"] = 50
    deck_megabytes_per_person: Annotated[
        float, Between(0), "The size of one person's saved decks"
    ] = 10
    deck_megabytes: Annotated[float, Between(0), "The size of all saved decks"] = 500
    deck_files_per_minute: Annotated[
        Count, "Previews, saves and downloads of saved decks from one address"
    ] = 30
    chat_per_minute: Annotated[Count, "Lines of chat that one player may send"] = 30
    signals_per_second: Annotated[Count, "Signals that one player may send"] = 30
    game_seconds: Annotated[
        float, Between(0), "How long a game's code may run before it is interrupted"
    ] = 2
    view_bytes: Annotated[Count, "The largest view that a game may give"] = 1_000_000


@frozen
class Absence:
    seconds: Annotated[
        float, Between(0.1), "How long a player may be away before the others can act"
    ] = 120


@frozen
class Storage:
    sync: Annotated[
        Literal["full", "normal"],
        "`full` survives a power loss; `normal` survives a killed process",
    ] = "full"


@frozen
class Web:
    public_url: Annotated[
        str, "The address put in invitations; by default the one that was dialled"
    ] = ""
    client_dir: Annotated[
        str, "A folder with your copy of an original client, served at `/`"
    ] = ""
    trusted_proxies: Annotated[
        tuple[str, ...],
        "Addresses, networks or `unix`, whose `X-Forwarded-*` headers are believed",
    ] = ()

    def __attrs_post_init__(self) -> None:
        proxies = set(self.trusted_proxies) - {"unix"}
        _check_networks(
            "trusted_proxies", proxies, "must be addresses, networks or unix"
        )
        if self.public_url and not self.public_url.startswith(("http://", "https://")):
            raise codec.ValidationError(
                "public_url", "must begin with http:// or https://"
            )
        if self.client_dir and not Path(self.client_dir).is_dir():
            raise codec.ValidationError("client_dir", "must be a folder that exists")

    def check_unserved(self, private: Path) -> None:
        folder = self.client_dir and Path(self.client_dir).resolve()
        if folder and private.resolve().is_relative_to(folder):
            raise CannotStart(
                f"{private} is inside web.client_dir, where anybody could download it"
            )


@frozen
class Site:
    name: Annotated[
        str, Length(1, 60), "Shown on the pages, and as the name of the web app"
    ] = "gameserv"
    welcome: Annotated[
        str, Length(0, 2000), "A text for the front page. Strangers can read it too"
    ] = ""
    games: Annotated[
        tuple[str, ...], "The games to serve, in this order; by default all"
    ] = ()
    invitation: Annotated[
        str, Length(0, 200), "A code. If set, the server is for members only"
    ] = field(default="", repr=False)

    def __attrs_post_init__(self) -> None:
        if self.invitation.isspace():
            raise codec.ValidationError("invitation", "must not be blank")

    def served(self, installed: Catalog) -> Catalog:
        if unknown := [name for name in self.games if name not in installed]:
            raise CannotStart(
                f"the setting site.games names {unknown[0]!r}, which is not installed; "
                f"choose from {', '.join(installed)}"
            )
        return {name: installed[name] for name in self.games or installed}


@frozen
class Bots:
    think_seconds: Annotated[float, Between(0), "A bot's delay before each move"] = 1
    workers: Annotated[
        int | None,
        Between(1),
        "Processes that run bots; by default all cores but one, at least 2",
    ] = None
    budget_seconds: Annotated[
        float, Between(0.01), "How long a searching bot may compute for one move"
    ] = 0.5


@frozen
class Expiry:
    abandoned_hours: Annotated[
        float, Between(0), "An unfinished room is deleted after so long with nobody"
    ] = 7 * 24
    finished_hours: Annotated[
        float, Between(0), "A finished room is deleted after so long with nobody"
    ] = 30 * 24
    contest_hours: Annotated[
        float,
        Between(0),
        "Likewise for a room with a rated or tournament match; 0 is never",
    ] = 0
    challenge_hours: Annotated[
        float, Between(0), "A challenge is called off after so long with no answer"
    ] = 24
    unplayed_hours: Annotated[
        float, Between(0), "A person who never played is erased after so long away"
    ] = 90 * 24
    standing_matches: Annotated[Count, "Finished matches a standing room keeps"] = 20
    standing_entries: Annotated[
        Count,
        "A standing room whose match has more entries starts afresh once it is empty",
    ] = 1_000_000


_SHORTEST_KEY = 16


def _check_key(key: str) -> None:
    if 0 < len(key) < _SHORTEST_KEY:
        raise codec.ValidationError(
            "key",
            f"must have {_SHORTEST_KEY} characters or more, "
            "such as the output of: openssl rand -hex 24",
        )


@frozen
class Admin:
    key: Annotated[str, "Opens `/admin` and its routes; off if empty"] = field(
        default="", repr=False
    )

    def __attrs_post_init__(self) -> None:
        _check_key(self.key)


@frozen
class Metrics:
    key: Annotated[str, "Opens `/metrics` to other machines"] = field(
        default="", repr=False
    )

    def __attrs_post_init__(self) -> None:
        _check_key(self.key)


@frozen
class Webhooks:
    url: Annotated[
        str, "Where `turn.began` and `match.ended` are sent; off if empty"
    ] = field(default="", repr=False)
    secret: Annotated[str, "Signs them: `whsec_` and then base64"] = field(
        default="", repr=False
    )

    def __attrs_post_init__(self) -> None:
        if not self.url:
            return
        if not re.fullmatch(r"https?://[!-~]+", self.url):
            raise codec.ValidationError("url", "must be an http or https address")
        if not re.fullmatch(
            r"(whsec_)?([A-Za-z0-9+/]{4})+([A-Za-z0-9+/]{2,3}=*)?", self.secret
        ):
            raise codec.ValidationError(
                "secret",
                "must be whsec_ and then the output of: openssl rand -base64 32",
            )


@frozen
class WebPush:
    contact: Annotated[
        str,
        "A `mailto:` or `https:` URL for push services; by default the site's address",
    ] = ""
    networks: Annotated[
        tuple[str, ...], "Private networks where a push service of your own may be"
    ] = ()

    def __attrs_post_init__(self) -> None:
        _check_networks("networks", self.networks, "must be addresses or networks")


@frozen
class Log:
    format: Annotated[Literal["text", "json"], "`json` is one object a line"] = "text"
    access: Annotated[bool, "Whether to log each HTTP request"] = False
    exception_text: Annotated[
        bool, "Log what exceptions say, which may quote a hand or a token"
    ] = False


@frozen
class Cluster:
    relay: Annotated[
        str, "A `redis://` or `rediss://` URL; needs `--store postgresql://...`"
    ] = field(default="", repr=False)
    name: Annotated[
        str, "This node's `server` in nginx, such as `10.0.0.1:8080`; it places rooms"
    ] = ""
    lease_seconds: Annotated[
        float, Between(0.5), "How long a silent node keeps its rooms"
    ] = 3


@frozen
class Settings:
    limits: Limits = Limits()
    absence: Absence = Absence()
    store: Storage = Storage()
    web: Web = Web()
    site: Site = Site()
    bots: Bots = Bots()
    expiry: Expiry = Expiry()
    admin: Admin = Admin()
    metrics: Metrics = Metrics()
    webhooks: Webhooks = Webhooks()
    webpush: WebPush = WebPush()
    log: Log = Log()
    cluster: Cluster = Cluster()
    games: Mapping[str, Any] = field(factory=dict)


@frozen
class _Given:
    value: Any
    where: Callable[[], str]


_CORE: dict[str, Any] = {
    each.name: each.type for each in fields(Settings) if each.name != "games"
}


def reference(games: Catalog) -> dict[str, Schema]:
    """The schema of every key, by its dotted name."""
    return {
        f"{section}.{key}": schema
        for section, kind in _sections(games).items()
        for key, schema in schema_of(kind)["properties"].items()
    }


def read_settings(
    games: Catalog,
    file: Path | None = None,
    environment: Mapping[str, str] | None = None,
    assignments: Iterable[str] = (),
) -> Settings:
    keys = reference(games)
    given = _from_file(file, keys) if file else {}
    given |= _from_environment(environment or {}, keys)
    given |= _from_assignments(assignments, keys)
    values = {key: each.value for key, each in given.items()}
    if folder := values.get("web.client_dir"):
        # A daemon changes its directory after this.
        values["web.client_dir"] = _absolute(folder)

    sections = {}
    for section, kind in _sections(games).items():
        prefix = f"{section}."
        own = {
            key.removeprefix(prefix): value
            for key, value in values.items()
            if key.startswith(prefix)
        }
        try:
            sections[section] = codec.structure(own, kind, section)
        except codec.ValidationError as error:
            # Never the value, which may be a secret.
            blamed = given.get(".".join(error.field.split(".")[:2]))
            where = f" ({blamed.where()})" if blamed else ""
            why = f"the setting {error.field} {error.problem}{where}"
            raise CannotStart(why) from None
    if sections["site"].invitation and sections["web"].client_dir:
        raise CannotStart(
            "web.client_dir cannot be used with site.invitation, "
            "since an original client cannot show that it is a member's"
        )
    if file:
        sections["web"].check_unserved(file)
    return Settings(
        **{section: sections.pop(section) for section in _CORE}, games=sections
    )


def _absolute(folder: object) -> object:
    return str(Path(folder).expanduser().absolute()) if type(folder) is str else folder


def _sections(games: Catalog) -> dict[str, type[Any]]:
    return _CORE | {name: rules.game.Settings for name, rules in games.items()}


def _known(key: str, keys: Iterable[str], where: Callable[[], str]) -> str:
    if key not in keys:
        # After a mistyped `=`, the rest may be a secret.
        name = re.split(r"[^\w.-]", key)[0]
        (nearest,) = difflib.get_close_matches(name, list(keys), n=1, cutoff=0)
        shown = name if name == key else f"{name}..."
        raise CannotStart(
            f"unknown setting {shown!r} {where()}; the nearest is {nearest}"
        )
    return key


def _from_file(path: Path, keys: dict[str, Schema]) -> dict[str, _Given]:
    file, given = SettingsFile(path), {}
    for key, value in file.values.items():
        where = partial(file.where, key)
        if keys[_known(key, keys, where)].get("type") == "array" and type(value) is str:
            value = _typed(value, keys[key])
        given[key] = _Given(value, where)
    return given


def _from_environment(
    environment: Mapping[str, str], keys: dict[str, Schema]
) -> dict[str, _Given]:
    def where() -> str:
        return "in the environment"

    names = {
        "GAMESERV_" + key.upper().replace(".", "_").replace("-", "_"): key
        for key in keys
    }
    # Kubernetes sets these for each Service, and one may well be named gameserv.
    injected = tuple(
        name.removesuffix("SERVICE_HOST") + kind
        for name in environment
        if name.endswith("_SERVICE_HOST")
        for kind in ("SERVICE_", "PORT")
    )
    given = {}
    for name, text in environment.items():
        if name in names or (
            name.startswith("GAMESERV_") and not name.startswith(injected)
        ):
            key = names[_known(name, names, where)]
            given[key] = _Given(_typed(text, keys[key]), where)
    return given


def _from_assignments(
    assignments: Iterable[str], keys: dict[str, Schema]
) -> dict[str, _Given]:
    def where() -> str:
        return "after --set"

    given = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        key = _known(key.strip(), keys, where)
        if not equals:
            raise CannotStart(f"--set {key} needs a value, as in --set {key}=VALUE")
        given[key] = _Given(_typed(text.strip(), keys[key]), where)
    return given


def _typed(text: str, schema: Schema) -> Any:
    """Text as the key's type. What does not fit stays text, and is refused later."""
    if schema.get("type") == "string":
        return text
    if schema.get("type") == "array":
        return [_typed(each, schema["items"]) for each in re.findall(r"[^,\s]+", text)]
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            continue
    return text
