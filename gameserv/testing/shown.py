"""All that reaches one viewer, for the secrecy law to compare between twins."""

from contextlib import suppress
from random import Random
from typing import Any

from attrs import evolve, frozen

from gameserv.engine.contract.choices import choices_in, drawn_from
from gameserv.engine.contract.game import Chat
from gameserv.engine.contract.secrecy import (
    hidden_keys,
    replace_secrets,
    secret_items,
    with_items,
)
from gameserv.engine.contract.values import Secret
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.schema import tagged_schema
from gameserv.engine.encoding.wording import in_words
from gameserv.engine.errors import Refusal
from gameserv.engine.room import allowed, audiences
from gameserv.engine.room.log import ChangeLog
from gameserv.engine.room.sides import team_of
from gameserv.engine.room.state import PLAYING, Change
from gameserv.testing.generate import random_json
from gameserv.testing.play import arbitrary_command
from gameserv.testing.sandbox import Sandbox

_STRAY_COMMANDS = 2


@frozen
class Probes:
    """What a viewer tries in a state and in its twins, with the same luck."""

    commands: tuple[Any, ...] = ()
    strays: tuple[tuple[Any, Refusal], ...] = ()
    """Commands that nobody offered, and how the real state refuses them."""
    messages: tuple[Any, ...] = ()

    @classmethod
    def of(cls, sandbox: Sandbox, viewer: int | None, random: Random) -> "Probes":
        rules, meta = sandbox.rules, sandbox.room_state.meta
        if viewer is None or meta.status is not PLAYING or not meta.in_match(viewer):
            return cls()
        commands, strays, messages = [], [], []
        if offers := sandbox.offers(viewer):
            commands.append(drawn_from(random.choice(offers), random))
        for _ in range(_STRAY_COMMANDS if rules.game.commands else 0):
            with suppress(Refusal):
                stray = arbitrary_command(sandbox, random, viewer)
                if isinstance(
                    why := tried(sandbox, sandbox.state, viewer, stray), Refusal
                ):
                    strays.append((stray, why))
        if "audience" in rules.hooks:
            messages.append(Chat("Hello"))
            for kind in rules.game.signals:
                with suppress(Refusal):
                    raw = random_json(tagged_schema(kind), random)
                    messages.append(rules.signals.structure(raw))
        return cls(tuple(commands), tuple(strays), tuple(messages))


def shown(sandbox: Sandbox, state: Any, viewer: int | None, probes: Probes) -> bytes:
    """If the sandbox had this state."""
    rules, game = sandbox.rules, sandbox.rules.game
    room_state = evolve(sandbox.room_state, state=state)
    meta = room_state.meta
    player = viewer if meta.in_match(viewer) else None
    seen = {
        "view": game.view(state, player),
        "legal": [*map(_offer, allowed.legal(rules, room_state, viewer))],
        "may": [*map(_offer, allowed.may(rules, room_state, viewer))],
    }
    if meta.status is PLAYING:
        playing = list(filter(meta.in_match, meta.players.seats()))
        seen["score"] = [game.score(state, each) for each in playing]
        seen["deadline"] = game.deadline(state)
        seen["side"] = [team_of(rules, meta, state, p) for p in playing]
    if player is None:
        return codec.encode(seen)
    seen["channels"] = audiences.channels_of(rules, room_state, player)
    if "own_view" in rules.hooks:
        seen["own_view"] = game.own_view(state, player)
    for command in probes.commands:
        words = in_words(command)
        change = tried(sandbox, state, player, command)
        seen[f"the answer to {words}"] = _answer(change)
        if isinstance(change, Change) and sandbox.transaction().setup().free_undo:
            seen[f"what {words} shows before an undo"] = (
                change.undoable_by is not None
                and [
                    game.view(change.after.state, player),
                    ChangeLog(game, change).lines(player),
                ]
            )
    for command, real in probes.strays:
        # A right guess may be accepted. A wrong one must not say why it is wrong.
        change = tried(sandbox, state, player, command)
        refusal = change if isinstance(change, Refusal) else real
        seen[f"the refusal of {in_words(command)}"] = _answer(refusal)
    for message in probes.messages:
        try:
            outcome: object = audiences.audience_of(rules, room_state, player, message)
        except Refusal as refusal:
            outcome = refusal
        seen[f"the answer to {in_words(message)}"] = _answer(outcome)
    return codec.encode(seen)


def tried(
    sandbox: Sandbox, state: Any, player: int, command: Any, seed: int = 0
) -> Change | Refusal:
    transaction = sandbox.copy(
        evolve(sandbox.room_state, state=state), seed
    ).transaction()
    try:
        transaction.command(player, command)
    except Refusal as refusal:
        return refusal
    return transaction.finish()


def knowledge(state: Any, viewer: int | None) -> list[Any]:
    """The state without what the viewer may not know."""
    hidden = []

    def blank(holder: Any, name: str, held: Any, mark: Secret) -> Any:
        items, keys = secret_items(held), hidden_keys(holder, held, mark, viewer)
        hidden.append(keys)
        return with_items(held, items | {key: _shape(items[key]) for key in keys})

    return [replace_secrets(state, blank), hidden]


def _shape(item: Any) -> object:
    return len(item) if isinstance(item, tuple | frozenset) else item is None


def _offer(command: Any) -> dict[str, Any]:
    choices = {name: each.described() for name, each in choices_in(command).items()}
    return codec.tagged(command) | choices


def _answer(outcome: object) -> object:
    if isinstance(outcome, Refusal):
        return [outcome.code, outcome.message, outcome.details]
    return "accepted"
