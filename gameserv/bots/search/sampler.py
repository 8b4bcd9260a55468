"""States that one player cannot tell from the real one.

Of a hidden item it uses at most the size, so nothing that it makes depends on a secret.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from attrs import frozen

from gameserv.bots.search.prior import Field, Prior, parts_of
from gameserv.bots.search.simulator import CannotSearch, Simulator
from gameserv.engine.contract.secrecy import (
    hidden_keys,
    replace_secrets,
    secret_items,
    with_items,
)
from gameserv.engine.contract.values import Secret

CouldHold = Callable[[str, Any, Any], bool]

_ATTEMPTS = 50


@frozen
class _Gap:
    """A hidden item. It takes `size` of the `choices`, out of `bag` if it has one."""

    size: int
    choices: list[Any]
    bag: int | None


class Sampler:
    def __init__(
        self,
        simulator: Simulator,
        state: Any,
        player: int,
        prior: Prior,
        could_hold: CouldHold,
    ) -> None:
        self._simulator = simulator
        self._state = state
        self._player = player
        self._prior = prior
        self._could_hold = could_hold
        self._bags: list[Counter[Any]] = [Counter()]
        """The rest of the deck, and then the items of each `order_only` field."""
        self._gaps: list[_Gap] = []
        replace_secrets(state, self._find_gaps)
        if any(gap.bag == 0 for gap in self._gaps):
            self._bags[0] = prior.undealt(state, player)
        self._known = self._what_is_known(state)
        self._found: list[Any] = []

    def sample(self) -> Any:
        if not self._gaps:
            return self._state
        cause = None
        # A view that few samples match is not worth many attempts each time.
        for _ in range(3 if self._found else _ATTEMPTS):
            try:
                state = self._fill(self._draw())
                if self._what_is_known(state) == self._known:
                    self._found.append(state)
                    return state
            except Exception as error:  # the state may be an impossible one
                cause = error
        if not self._found:
            raise CannotSearch(
                "no sample of the secrets gives the player's view"
            ) from cause
        return self._simulator.random.choice(self._found)

    def _what_is_known(self, state: Any) -> object:
        """The hidden keys count too: a sampled secret can change who knows what."""
        hidden = []

        def note(holder: Any, name: str, held: Any, mark: Secret) -> Any:
            hidden.append(hidden_keys(holder, held, mark, self._player))
            return held

        replace_secrets(state, note)
        view = self._simulator.game.view(state, self._player)
        return hidden, view, self._simulator.legal(state, self._player)

    def _find_gaps(self, holder: Any, name: str, held: Any, mark: Secret) -> Any:
        items, keys = secret_items(held), hidden_keys(holder, held, mark, self._player)
        whole = self._is_replaced_whole(holder, name, mark)
        sizes = [1 if whole else len([*parts_of(items[key])]) for key in keys]
        if not any(sizes):
            return held
        bag: int | None
        if mark.order_only:
            self._bags.append(Counter(items[key] for key in keys))
            values, bag = sorted(self._bags[-1], key=repr), len(self._bags) - 1
        else:
            values, bag = self._values_of((type(holder), name))
        for key, size in zip(keys, sizes, strict=True):
            possible = {v for v in set(values) if self._could_hold(name, key, v)}
            choices = [value for value in values if value in possible]
            if size:
                self._gaps.append(_Gap(size, choices or values, bag))
        return held

    def _is_replaced_whole(self, holder: Any, name: str, mark: Secret) -> bool:
        return mark.order_only or (type(holder), name) in self._prior.whole_items

    def _values_of(self, field: Field) -> tuple[list[Any], int | None]:
        prior = self._prior
        if prior.whole_items.get(field):
            return prior.whole_items[field], None
        if field not in prior.values:
            raise CannotSearch(f"simulated matches never fill the field `{field[1]}`")
        return prior.values[field], 0 if field in prior.dealt else None

    def _draw(self) -> list[list[Any]]:
        """Values for each gap. Those with the least to choose from draw first."""
        random, gaps = self._simulator.random, self._gaps
        bags = [bag.copy() for bag in self._bags]
        drawn: list[list[Any]] = [[] for _ in gaps]
        order = random.sample(range(len(gaps)), len(gaps))
        for index in sorted(
            order, key=lambda at: len(gaps[at].choices) - gaps[at].size
        ):
            gap = gaps[index]
            if gap.bag is not None:
                bag = bags[gap.bag]
                left = [value for value in gap.choices for _ in range(bag[value])]
                drawn[index] = random.sample(left, min(gap.size, len(left)))
                bag.subtract(drawn[index])
            drawn[index] += random.choices(gap.choices, k=gap.size - len(drawn[index]))
        return drawn

    def _fill(self, drawn: list[list[Any]]) -> Any:
        gap = count()

        def fill(holder: Any, name: str, held: Any, mark: Secret) -> Any:
            items = secret_items(held)
            for key in hidden_keys(holder, held, mark, self._player):
                if self._is_replaced_whole(holder, name, mark):
                    (items[key],) = drawn[next(gap)]
                elif [*parts_of(items[key])]:
                    items[key] = _shaped_like(items[key], iter(drawn[next(gap)]))
            return with_items(held, items)

        return replace_secrets(self._state, fill)


def _shaped_like(item: Any, values: Iterator[Any]) -> Any:
    if type(item) in (tuple, list, frozenset):
        return type(item)([_shaped_like(part, values) for part in item])
    return next(values)
