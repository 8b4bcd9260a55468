"""What `gameserv dev` keeps between reloads: the table, its branches and its bots."""

from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any

from attrs import frozen

from gameserv.bots.driver import legal_commands, optional_commands
from gameserv.bots.levels import driver_for
from gameserv.cli.dev.source import GameSource
from gameserv.cli.dev.timeline import GAME_FAULTS, NAMES, Action, Timeline, describe
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.bot import Budget
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room import allowed
from gameserv.engine.room.commands import Start
from gameserv.engine.room.state import RoomState, Status
from gameserv.ops.settings import Settings
from gameserv.rooms.live.watchdog import Watchdog
from gameserv.web.assets import Assets

TICK_SECONDS = 0.25

_BOT_BUDGET = Budget(0.2)


@frozen
class Table:
    players: int | None = None
    options: Any = None
    seed: int = 0


@frozen
class Loaded:
    rules: Rulebook
    options: Any
    players: int
    assets: Assets


class Session:
    def __init__(self, source: GameSource, table: Table) -> None:
        self.source = source
        self.table = table
        self.branches: list[list[Action]] = [[]]
        self.branch = 0
        self.position = 0
        """How many of the branch's actions are shown as done."""
        self.bots: dict[int, str] = {}
        self.loaded: Loaded | None = None
        """The last rules that loaded. They stay on the page beside a new error."""
        self.timeline: Timeline | None = None
        self.problem: str | None = None
        self.notice: str | None = None
        self.revision = 0
        """Grows with every change."""
        self.reloads = 0
        self._watchdog: Watchdog | None = None
        self._stamps: dict[Path, int] = {}
        self._finished_work: object = None
        self._waited = 0.0
        self._is_new = True
        self._reload()

    @property
    def actions(self) -> list[Action]:
        return self.branches[self.branch]

    @property
    def room_state(self) -> RoomState:
        return self.ready()[1].states[self.position]

    def ready(self) -> tuple[Loaded, Timeline]:
        if self.loaded is None or self.timeline is None:
            raise Refusal("broken", "The game does not load.")
        return self.loaded, self.timeline

    def tick(self) -> None:
        """Reload if a file has changed. Otherwise let the room make one move."""
        if self._stamps != _stamps_of(self._files()):
            self._reload()
        elif self.timeline and self.position == len(self.actions) and not self.problem:
            try:
                self._waited += TICK_SECONDS
                action = (
                    self._background_work() or self._bot_move() or self._pause_end()
                )
                if action:
                    self.act(action)
            except GAME_FAULTS as error:
                self._change(problem=describe(error))

    def stop(self) -> None:
        if self._watchdog:
            self._watchdog.stop()

    def act(self, action: Action) -> None:
        """A refusal is raised. An action that crashes is kept, to be tried again."""
        loaded, timeline = self.ready()
        if action.kind == "timeout" and self.room_state.due is None:
            raise Refusal("no_clock", "No clock is running.")
        done = self.actions[: self.position]
        branches_off = len(done) < len(self.actions)
        if branches_off:
            timeline = self.replay(loaded, done)
        try:
            timeline.add(action)
        except Refusal:
            raise
        except GAME_FAULTS as error:
            timeline.failure = describe(error)
        if branches_off:
            self.branches.append(done)
            self.branch = len(self.branches) - 1
        self.actions.append(action)
        self._show(timeline)

    def go_to(self, branch: int, position: int) -> None:
        loaded, timeline = self.ready()
        if not 0 <= branch < len(self.branches):
            raise Refusal("invalid", "There is no such branch.")
        if branch != self.branch:
            self.branch = branch
            timeline = self.replay(loaded, self.actions)
        self._show(timeline, position)

    def set_bot(self, player: int, level: str | None) -> None:
        loaded, _ = self.ready()
        self.bots.pop(player, None)
        if level is not None:
            loaded.rules.read_level(level)
            self.bots[player] = level
        self._change(problem=None)

    def restart(self, table: Table) -> None:
        if self.loaded:
            _seating(self.loaded.rules, table)
        self.table, self.branches, self.branch, self.position = table, [[]], 0, 0
        self._is_new, self.timeline = True, None
        self._reload()

    def replay(self, loaded: Loaded, actions: list[Action]) -> Timeline:
        seed = self.table.seed
        return Timeline(loaded.rules, loaded.players, loaded.options, seed, actions)

    def _reload(self) -> None:
        # Before the import, or an edit made during it would be missed.
        stamps = _stamps_of(self._files())
        try:
            self._load()
        except GAME_FAULTS as error:
            self._change(problem=describe(error))
        self._stamps = _stamps_of(self._files()) | stamps

    def _load(self) -> None:
        rules = self.source.load()
        games = {rules.name: rules}
        self.stop()
        self._watchdog = Watchdog(games, Settings().limits.game_seconds)
        self._watchdog.start()
        loaded = Loaded(rules, *_seating(rules, self.table), Assets(games))
        timeline = self.replay(loaded, self.actions)
        was_at_end = not self.timeline or self.position == len(self.timeline.states) - 1
        self.loaded, self._finished_work, self.notice = loaded, None, None
        self.reloads += 1
        self._show(timeline, None if was_at_end else self.position)
        self._change(problem=None)
        if self._is_new:
            self._is_new = False
            self._start_match(rules)

    def _start_match(self, rules: Rulebook) -> None:
        host = self.room_state.meta.host
        if Start() in allowed.legal(rules, self.room_state, host):
            self.act(Action("command", host, codec.tagged(Start())))

    def _show(self, timeline: Timeline, position: int | None = None) -> None:
        last = len(timeline.states) - 1
        self.timeline, self._waited = timeline, 0
        self.position = last if position is None else max(min(position, last), 0)
        self.revision += 1

    def _change(self, problem: str | None) -> None:
        self.problem = problem
        self.revision += 1

    def _files(self) -> set[Path]:
        return self.source.rule_files() | self.source.web_files()

    def _background_work(self) -> Action | None:
        room_state = self.room_state
        if room_state.meta.status is not Status.PLAYING:
            return None
        work = self.ready()[0].rules.game.background(room_state.state)
        is_new, self._finished_work = work != self._finished_work, work
        return Action("background") if work is not None and is_new else None

    def _pause_end(self) -> Action | None:
        """A clock runs by itself only while nobody is awaited, as between rounds."""
        rules, state = self.ready()[0].rules, self.room_state
        if state.due is None or self._waited < state.due - state.at:
            return None
        seats = state.meta.players.seats()
        if any(legal_commands(rules, state, player) for player in seats):
            return None
        return Action("timeout")

    def _bot_move(self) -> Action | None:
        (loaded, timeline), room_state = self.ready(), self.room_state
        rules, match = loaded.rules, room_state.meta.match
        if room_state.meta.status is not Status.PLAYING:
            return None
        states = [each.state for each in timeline.states if each.meta.match == match]
        for player, name in sorted(self.bots.items()):
            if legal_commands(rules, room_state, player):
                level, settings = rules.read_level(name), rules.default_settings
                driver = driver_for(
                    rules, level, settings, _BOT_BUDGET, player, Random(), _raise
                )
                may = optional_commands(rules, room_state, player, may_resign=False)
                command = codec.tagged(driver.move(states, room_state, may))
                if driver.fallback:
                    self.notice = (
                        f"search left a move to the default bot: {driver.fallback}"
                    )
                return Action("command", player, codec.parse(codec.encode(command)))
        return None


def _seating(rules: Rulebook, table: Table) -> tuple[Any, int]:
    """The table's options and its number of players."""
    options = rules.read_options(table.options or {})
    setup = rules.game.setup_for(options)
    most = min(setup.players, len(NAMES))
    usual = min(max(setup.min_players, 2), most)
    players = usual if table.players is None else table.players
    if not 1 <= players <= most:
        raise Refusal("invalid", f"players must be from 1 to {most}")
    return options, players


def _stamps_of(files: Iterable[Path]) -> dict[Path, int]:
    stamps = {}
    for file in files:
        try:
            stamps[file] = file.stat().st_mtime_ns
        except OSError:  # an editor may be replacing it
            stamps[file] = 0
    return stamps


def _raise(error: Exception) -> None:
    raise error
