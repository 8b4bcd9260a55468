"""The secrecy law: a viewer must be shown the same for a state and for its twins."""

from collections.abc import Callable, Collection, Iterator
from random import Random
from typing import Any

from attrs import evolve

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.choices import drawn_from
from gameserv.engine.contract.secrecy import secret_fields, secret_marks
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.wording import as_json, in_words
from gameserv.engine.errors import Refusal
from gameserv.engine.room.log import ChangeLog
from gameserv.engine.room.state import PLAYING, Change
from gameserv.testing.sandbox import Sandbox
from gameserv.testing.shown import Probes, knowledge, shown, tried
from gameserv.testing.twins import Field, Twin, Twins, known_items, name_of

ClassicMessages = Callable[[Change, int], object]

_LONGEST_QUOTE = 200


class LeakFinder:
    """Lasts for many matches, so that it knows values from other deals."""

    def __init__(self) -> None:
        self._twins = Twins()
        self._compared: set[Field] = set()

    def check(
        self,
        sandbox: Sandbox,
        viewer: int | None,
        random: Random,
        invent: bool,
    ) -> None:
        rules, state = sandbox.rules, sandbox.state
        probes = Probes.of(sandbox, viewer, random)
        real, known = shown(sandbox, state, viewer, probes), known_items(state, viewer)
        players = range(sandbox.room_state.meta.next_player)

        def compare(only: Field | None) -> tuple[Twin, Any] | None:
            """None if the twin is no use, as when the rules raise on its values."""
            try:
                twin = self._twins.of(
                    state,
                    viewer,
                    random,
                    players=players,
                    chosen=lambda field: only in (None, field),
                    invent=invent,
                )
                if not twin.varied:
                    return twin, real
                if known_items(twin.value, viewer) != known:
                    return None
                return twin, shown(sandbox, twin.value, viewer, probes)
            except Exception:
                return None

        whole = compare(None)
        if "log" in rules.hooks:
            _check_log(sandbox, whole[0].value if whole else state, viewer, random)
        if whole and whole[1] == real:
            self._compared |= whole[0].varied
            return
        # One field at a time: to name the one that leaks, or to get round an unfit one.
        fields = list(dict.fromkeys(secret_fields(rules.state_kind)))
        singles = map(compare, fields * (3 if whole else 1))
        for twin, other in filter(None, [*singles, whole]):
            assert other == real, _leak(viewer, twin.varied, real, other)
            self._compared |= twin.varied

    def untested(self, rules: Rulebook) -> Iterator[tuple[str, str]]:
        """The name of each marked field that no twin has varied, and the reason."""
        for field in dict.fromkeys(secret_fields(rules.state_kind)):
            if field in self._compared:
                continue
            if field[1] not in secret_marks(field[0]):
                reason = "its mark is too deep in its type; mark the whole field"
            elif field not in self._twins.hidden:
                reason = "it never held anything that a viewer may not know"
            else:
                reason = "no other value was found that the rules can show"
            yield name_of(field), reason


def check_classic_messages(
    messages: ClassicMessages,
    told: Collection[str],
    twins: Twins,
    change: Change,
    viewer: int,
    random: Random,
) -> None:
    """`told` names the marked fields that the classic protocol has to reveal."""
    sent = messages(change, viewer)
    if sent is None:
        return

    def twin(value: Any) -> Any:
        other = twins.of(
            value,
            viewer,
            random,
            players=range(change.after.meta.next_player),
            chosen=lambda field: field[1] not in told,
        ).value
        fair = known_items(other, viewer) == known_items(value, viewer)
        return other if fair else value

    other = evolve(
        change,
        before=evolve(change.before, state=twin(change.before.state)),
        events=twin(change.events),
        after=evolve(change.after, state=twin(change.after.state)),
    )
    sent_too = messages(other, viewer)
    assert sent == sent_too, f"{viewer} is sent a secret: {sent} or {sent_too}"


def _check_log(sandbox: Sandbox, twin: Any, viewer: int | None, random: Random) -> None:
    """Two moves that leave the viewer knowing the same must log the same.

    They differ in the secrets before them, in their luck, or in what the mover chose.
    """
    game, state = sandbox.rules.game, sandbox.state
    offers = [(p, offer) for p in sandbox.players for offer in sandbox.offers(p)]
    if not offers or sandbox.room_state.meta.status is not PLAYING:
        return
    player, offer = random.choice(offers)
    command = drawn_from(offer, random)
    if isinstance(real := tried(sandbox, state, player, command), Refusal):
        return
    others = [(twin, command, 0), (state, command, random.getrandbits(32))]
    if player != viewer:
        alike = [c for p, c in offers if p == player and type(c) is type(offer)]
        others.append((state, drawn_from(random.choice(alike), random), 0))
    logged = codec.encode(ChangeLog(game, real).lines(viewer, revealed=False))
    for before, chosen, seed in others:
        try:
            other = tried(sandbox, before, player, chosen, seed)
            if (
                isinstance(other, Refusal)
                or (before is state and other.after.state == real.after.state)
                or knowledge(other.after.state, viewer)
                != knowledge(real.after.state, viewer)
            ):
                continue
            too = codec.encode(ChangeLog(game, other).lines(viewer, revealed=False))
        except Exception:  # a twin may be an impossible state
            continue
        assert logged == too, (
            f"{_who(viewer)} is told a secret by the log. If player {player} sends "
            f"`{in_words(command)}` now, it says {_entries(logged)}, but with another "
            f"secret it would say {_entries(too)}. If that is meant, wrap the entry in "
            "`Revealed`."
        )


def _entries(lines: bytes) -> str:
    return _quote([line["entry"] for line in codec.parse(lines)])


def _who(viewer: int | None) -> str:
    return "A spectator" if viewer is None else f"Player {viewer}"


def _leak(
    viewer: int | None, fields: Collection[Field], real: bytes, other: bytes
) -> str:
    names = " or ".join(sorted(f"`{name_of(field)}`" for field in fields))
    path, one, two = _difference(codec.parse(real), codec.parse(other))
    return (
        f"{_who(viewer)} is shown a secret, or part of one: {names}. "
        f"`{'.'.join(path)}` is "
        f"{_quote(one)}, but with another secret it would be {_quote(two)}."
    )


def _difference(one: Any, other: Any) -> tuple[list[str], Any, Any]:
    """The path to the first field that differs, and its two values."""
    if isinstance(one, dict) and isinstance(other, dict) and list(one) == list(other):
        for key in one:
            if as_json(one[key]) != as_json(other[key]):
                path, *values = _difference(one[key], other[key])
                return [key, *path], values[0], values[1]
    return [], one, other


def _quote(value: Any) -> str:
    text = as_json(value)
    return text[:_LONGEST_QUOTE] + ("..." if len(text) > _LONGEST_QUOTE else "")
