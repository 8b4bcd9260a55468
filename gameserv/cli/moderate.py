"""`gameserv moderate`: reports, bans, announcements and their log."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from gameserv.cli import open_store, say
from gameserv.community.moderation.bans import ban, unban
from gameserv.community.moderation.messages import NewAnnouncement, NewBan
from gameserv.community.moderation.tables import actions, bans, reports
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.store.base import Store


def _all_reports(store: Store) -> Iterator[reports.Report]:
    shown = 0
    while page := reports.page(store, shown):
        yield from page
        shown += len(page)


_LISTS: dict[str, tuple[str, Callable[[Store], Iterable[object]]]] = {
    "reports": ("players' reports, with their chat", _all_reports),
    "bans": ("the bans in force", bans.in_force),
    "log": ("what the operator has done", actions.latest),
}


def add_to(parser: ArgumentParser) -> None:
    """read reports, ban and unban, and make an announcement"""
    verbs = parser.add_subparsers(metavar="ACTION", required=True)
    for name, (meaning, read) in _LISTS.items():
        listing = verbs.add_parser(name, help=f"{meaning}, one JSON object a line")
        listing.set_defaults(run=partial(_list, read))

    banning = verbs.add_parser("ban", help="ban an address, a network or a person")
    banning.add_argument("target", metavar="TARGET")
    banning.add_argument("--hours", type=float, help="by default for good")
    banning.add_argument(
        "--reason", default="", help="a note; a person's export has it"
    )
    banning.add_argument(
        "--admit-newcomers",
        action="store_true",
        help="by default a person's last address admits nobody new for a day",
    )
    banning.set_defaults(run=_ban)

    unbanning = verbs.add_parser("unban", help="end a ban")
    unbanning.add_argument("target", metavar="TARGET")
    unbanning.set_defaults(run=_unban)

    dismissing = verbs.add_parser("dismiss", help="delete a report")
    dismissing.add_argument("report", metavar="REPORT", help="its id")
    dismissing.set_defaults(run=_dismiss)

    announcing = verbs.add_parser("announce", help="show a text to all players")
    announcing.add_argument("text", metavar="TEXT", help='"" withdraws the last one')
    announcing.add_argument("--minutes", type=float, default=10, help="10 by default")
    announcing.set_defaults(run=_announce)


def _list(read: Callable[[Store], Iterable[object]], arguments: Namespace) -> None:
    with open_store(arguments) as store:
        for each in read(store):
            # In ASCII, so that no player's text can steer a terminal.
            say(json.dumps(codec.parse(codec.encode(each))))


def _ban(arguments: Namespace) -> None:
    fields = {name: getattr(arguments, name) for name in ("target", "hours", "reason")}
    fields["stop_newcomers"] = not arguments.admit_newcomers
    with open_store(arguments) as store:
        made = ban(store, codec.structure(fields, NewBan))
    say(f"Banned the {made.kind} {made.banned}")
    if made.newcomers_from:
        say(f"No newcomers are admitted from {made.newcomers_from} for up to a day")


def _unban(arguments: Namespace) -> None:
    with open_store(arguments) as store:
        say(f"Unbanned {unban(store, arguments.target)}")


def _dismiss(arguments: Namespace) -> None:
    with open_store(arguments) as store:
        if not reports.dismiss(store, arguments.report):
            raise Refusal("not_found", f"there is no report {arguments.report}")
    say(f"Dismissed {arguments.report}")


def _announce(arguments: Namespace) -> None:
    fields = {"text": arguments.text, "minutes": arguments.minutes}
    asked = codec.structure(fields, NewAnnouncement)
    with open_store(arguments) as store:
        actions.announce(store, asked.text, 60 * asked.minutes)
    say("Announced" if asked.text else "Withdrew the announcement")
