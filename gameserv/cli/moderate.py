"""`gameserv moderate`: reports, bans, announcements and their log."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from functools import partial

from gameserv.cli import open_store, say
from gameserv.community.moderation import tables as moderation
from gameserv.community.moderation.bans import read_target
from gameserv.community.moderation.messages import NewAnnouncement, NewBan
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.store.base import Store

_LISTS: dict[str, tuple[str, Callable[[Store], Sequence[object]]]] = {
    "reports": ("players' reports, with their chat", moderation.reports),
    "bans": ("the bans in force", moderation.bans),
    "log": ("what the operator has done", moderation.actions),
}


def add_to(parser: ArgumentParser) -> None:
    """read reports, ban and unban, and make an announcement"""
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    for name, (meaning, read) in _LISTS.items():
        listing = actions.add_parser(name, help=f"{meaning}, one JSON object a line")
        listing.set_defaults(run=partial(_list, read))

    banning = actions.add_parser("ban", help="ban an address, a network or a person")
    banning.add_argument("target", metavar="TARGET")
    banning.add_argument("--hours", type=float, help="by default for good")
    banning.add_argument("--reason", default="", help="a note for the operator")
    banning.set_defaults(run=_ban)

    unbanning = actions.add_parser("unban", help="end a ban")
    unbanning.add_argument("target", metavar="TARGET", help="as `bans` shows it")
    unbanning.set_defaults(run=_unban)

    dismissing = actions.add_parser("dismiss", help="delete a report")
    dismissing.add_argument("report", metavar="REPORT", help="its id")
    dismissing.set_defaults(run=_dismiss)

    announcing = actions.add_parser("announce", help="show a text to all players")
    announcing.add_argument("text", metavar="TEXT", help='"" withdraws the last one')
    announcing.add_argument("--minutes", type=float, default=10, help="10 by default")
    announcing.set_defaults(run=_announce)


def _list(read: Callable[[Store], Sequence[object]], arguments: Namespace) -> None:
    with open_store(arguments) as store:
        for each in read(store):
            # In ASCII, so that no player's text can steer a terminal.
            say(json.dumps(codec.parse(codec.encode(each))))


def _ban(arguments: Namespace) -> None:
    fields = {name: getattr(arguments, name) for name in ("target", "hours", "reason")}
    asked = codec.structure(fields, NewBan)
    with open_store(arguments) as store:
        kind, target = read_target(store, asked.target)
        moderation.ban(store, kind, target, asked.reason, asked.hours)
    say(f"Banned the {kind} {target}")


def _unban(arguments: Namespace) -> None:
    with open_store(arguments) as store:
        if not moderation.unban(store, arguments.target):
            raise Refusal("not_found", f"{arguments.target} is not banned")
    say(f"Unbanned {arguments.target}")


def _dismiss(arguments: Namespace) -> None:
    with open_store(arguments) as store:
        if not moderation.dismiss(store, arguments.report):
            raise Refusal("not_found", f"there is no report {arguments.report}")
    say(f"Dismissed {arguments.report}")


def _announce(arguments: Namespace) -> None:
    fields = {"text": arguments.text, "minutes": arguments.minutes}
    asked = codec.structure(fields, NewAnnouncement)
    with open_store(arguments) as store:
        moderation.announce(store, asked.text, 60 * asked.minutes)
    say("Announced" if asked.text else "Withdrew the announcement")
