"""A match as a PettingZoo environment, in which agents move one at a time."""

from collections.abc import Callable, Iterator, Mapping
from operator import index
from random import Random
from typing import Any, SupportsIndex

from gymnasium import spaces
from pettingzoo import AECEnv

from gameserv.cli import installed_game
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Game
from gameserv.engine.contract.result import Standing
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.wording import as_json
from gameserv.engine.errors import Refusal
from gameserv.engine.room.events import MatchEnded
from gameserv.engine.room.roster import SMALL_ROOM
from gameserv.env.actions import Actions, Draft
from gameserv.env.observer import Observation, Observer
from gameserv.testing.match import MOST_STEPS, Match, read_table

Policy = Callable[[Observation], SupportsIndex]

_TRIAL_STEPS = 200


def make(
    game: str | type[Game[Any]],
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    background: bool = False,
) -> "Environment":
    """The environment of an installed game, or of a game's class.

    With `background` the game's slow work is done. Otherwise its deadline passes.
    Raises `CannotEnumerate` if the moves cannot be numbered, and `Refusal` for a bad
    name, number of players or option.
    """
    rules = installed_game(game) if isinstance(game, str) else Rulebook("game", game)
    read, count = read_table(rules, options or {}, players, "players")
    if count > SMALL_ROOM:  # the standings hold no more
        raise Refusal("invalid", f"players must be at most {SMALL_ROOM}")
    env = Environment(rules, count, read, background)
    # Only play shows which commands are ever awaited, and so need numbers.
    env.reset(seed=0)
    random = Random(0)
    for agent in env.agent_iter(_TRIAL_STEPS):
        allowed = env.observe(agent)["action_mask"].nonzero()[0]
        env.step(random.choice(list(allowed) or [None]))
    env.reset(seed=Random().getrandbits(64))
    return env


class Environment(AECEnv):  # type: ignore[misc]
    """The agent `player_N` is the game's player N. Pauses pass by themselves."""

    def __init__(
        self, rules: Rulebook, players: int, options: Any, background: bool
    ) -> None:
        super().__init__()
        self.metadata = {"name": rules.name, "render_modes": ["ansi"]}
        self.render_mode = "ansi"
        self._rules = rules
        self._options = options
        self._background = background
        self._players = {f"player_{player}": player for player in range(players)}
        self.possible_agents = list(self._players)
        self._seeds = Random()
        self._actions = Actions(rules.game.commands, options)
        example = Match(rules, players, options, None, 0).view(0)
        self._observer = Observer(rules.game, options, players, self._actions, example)
        self.action_names = self._actions.names
        self.feature_names = self._observer.names
        self.action_spaces = {
            agent: spaces.Discrete(len(self.action_names)) for agent in self._players
        }
        self.observation_spaces = {a: self._observer.space() for a in self._players}

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """`options` is ignored: a game's options fix the spaces, so `make` has them."""
        if seed is None:
            seed = self._seeds.getrandbits(64)
        else:
            seed = index(seed)
            self._seeds.seed(f"later matches {seed}")
        self._match = Match(self._rules, len(self._players), self._options, None, seed)
        self.agents = list(self._players)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._steps = 0
        self._draft: Draft | None = None
        self._advance(0)

    def observe(self, agent: str) -> Observation:
        player = self._players[agent]
        draft = self._draft if agent == self.agent_selection else None
        return self._observer.observe(self._match.view(player), player, draft)

    def step(self, action: SupportsIndex | None) -> None:
        if self._draft is None:
            self._was_dead_step(action)
            return
        if (command := self._take(self._draft, action)) is not None:
            player = self._players[self.agent_selection]
            self._match.do(player, command)
            self._advance(player + 1)

    def render(self) -> str:
        """What a spectator sees, as JSON."""
        return as_json(self._match.view())

    def close(self) -> None:
        """There is nothing to release."""

    def bot(self, policy: Policy) -> Callable[[dict[str, Any]], dict[str, Any]]:
        """`policy` as a function from a state of the API to a command.

        The arena and the Python client can play it, in rooms with the same options.
        """

        def choose(state: dict[str, Any]) -> dict[str, Any]:
            if state["status"] != "playing":  # to start, or to play again
                return dict(state["legal"][0])
            view, player, command = state["view"], state["you"]["player"], None
            if (view_type := self._observer.view_type) is not None:
                view = codec.structure(view, view_type, "view")
            draft = Draft(self._actions, self._offers(state))
            while command is None:
                action = policy(self._observer.observe(view, player, draft))
                command = self._take(draft, action)
            return dict(codec.parse(codec.encode(codec.tagged(command))))

        return choose

    def _offers(self, state: dict[str, Any]) -> Iterator[Any]:
        read = self._rules.commands.structure
        yield from map(read, state["legal"])
        for each in state.get("choices", ()):
            if each["command"] in state["legal"]:
                yield self._actions.with_choices(read(each["command"]), each["fields"])

    def _take(self, draft: Draft, action: SupportsIndex | None) -> Any:
        if action is None or index(action) not in draft.offers:
            raise ValueError(f"the action {action} is not in the action mask")
        return draft.take(index(action))

    def _advance(self, first: int) -> None:
        """Select the next awaited agent, looking round the table from `first`."""
        match, count = self._match, len(self._players)
        while (ending := match.ending) is None and self._steps < MOST_STEPS:
            self._steps += 1
            if self._background and match.run_new_background():
                continue
            for place in range(first, first + count):
                if legal := match.legal(place % count):
                    self._draft = Draft(self._actions, legal)
                    self.agent_selection = self.possible_agents[place % count]
                    return
            if match.deadline is not None or not match.run_new_background():
                match.pass_time()
        self._draft, self.agent_selection = None, self.agents[0]
        if ending is None:
            self.truncations = dict.fromkeys(self.agents, True)
            return
        self.terminations = dict.fromkeys(self.agents, True)
        for standing in ending.standings:
            agent = self.possible_agents[standing.player]
            self.rewards[agent] = _reward(ending, standing)
            self.infos[agent] = {"rank": standing.rank, "score": standing.score}
        self._accumulate_rewards()


def _reward(ending: MatchEnded, own: Standing) -> float:
    """The share of opponents that the player beat, less the share that beat them."""
    ranks = [
        other.rank
        for other in ending.standings
        if other is not own and (own.team is None or other.team != own.team)
    ]
    if not ranks:
        return 1.0 if own.player in ending.winners else -1.0
    return sum((own.rank < rank) - (own.rank > rank) for rank in ranks) / len(ranks)
