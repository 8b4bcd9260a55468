"""Refusals as HTTP answers (RFC 9457)."""

from http import HTTPStatus
from typing import Annotated

from attrs import frozen

from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal

CONTENT_TYPE = b"application/problem+json"

_STATUSES = {
    "bad_request": 400,
    "not_json": 400,
    "too_deep": 400,
    "unknown_token": 401,
    "unknown_person": 401,
    "banned": 403,
    "blocked": 403,
    "forbidden": 403,
    "invitation_required": 403,
    "muted": 403,
    "person_required": 403,
    "rated": 403,
    "bots_only": 403,
    "humans_only": 403,
    "removed": 403,
    "reserved": 403,
    "unknown_code": 403,
    "wrong_passkey": 403,
    "not_host": 403,
    "not_joinable": 403,
    "wrong_password": 403,
    "no_such_player": 404,
    "no_such_room": 404,
    "no_such_seq": 404,
    "not_found": 404,
    "method_not_allowed": 405,
    "too_slow": 408,
    "rules_changed": 410,
    "trimmed": 410,
    "too_large": 413,
    "invalid": 422,
    "not_rateable": 422,
    "unknown_game": 422,
    "too_fast": 429,
    "too_many_challenges": 429,
    "headers_too_large": 431,
    "internal_error": 500,
    "unreadable": 500,
    "server_full": 503,
    "unavailable": 503,
    "store_full": 507,
    "uploads_full": 507,
}


@frozen
class Problem:
    status: int
    title: str
    code: Annotated[str, "Stable, for programs"]
    detail: Annotated[str, "What a person can do about it"]
    field: Annotated[str | None, "With 422: where the value is wrong"] = None
    last_id: Annotated[int | None, "With `stale_id`: the last accepted id"] = None
    removed: Annotated[bool | None, "With `unknown_token`: if so, and not left"] = None
    retry_after: Annotated[int | None, "With 429: seconds to wait"] = None


def status_of(refusal: Refusal) -> int:
    """Whatever is not the request's own fault was refused by the rules."""
    return _STATUSES.get(refusal.code, 409)


def headers_of(refusal: Refusal) -> dict[bytes, bytes]:
    match status_of(refusal):
        case 401:
            return {b"WWW-Authenticate": b"Bearer"}
        case 429 | 503:
            return {b"Retry-After": codec.encode(refusal.details.get("retry_after", 1))}
    return {}


def body_of(refusal: Refusal) -> bytes:
    status = status_of(refusal)
    return codec.encode(
        {
            **refusal.details,
            "status": status,
            "title": HTTPStatus(status).phrase,
            "code": refusal.code,
            "detail": refusal.message,
        }
    )
