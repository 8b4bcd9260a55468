"""How often the proposed dead stones are GNU Go's, at the end of its own games.

Run `python -m tests.bench.go [GAMES [SIZE]]`. Win rates come from `gameserv arena`.
"""

import sys
import time
from contextlib import closing

from gameserv.games.go.board import Position
from gameserv.games.go.dead import dead_stones
from gameserv.games.go.gtp import Engine, move_of
from gameserv.games.go.model import PASS

GNUGO = "/usr/games/gnugo --mode gtp --chinese-rules --never-resign --level 1"


def finished_game(size, seed):
    with closing(Engine(f"{GNUGO} --boardsize {size} --seed {seed}")) as engine:
        position, passes = Position.empty(size), 0
        while passes < 2:
            move = move_of(engine.ask(f"genmove {' bw'[position.turn]}"), size)
            if move == PASS:
                position, passes = position.passed(), passes + 1
            else:
                position, passes = position.placed(move, position.captures(move)), 0
        dead = engine.ask("final_status_list dead").split()
    return position, {move_of(vertex, size) for vertex in dead}


def main(games=40, size=9):
    agreed = with_dead = seconds = 0
    for seed in range(1, games + 1):
        position, expected = finished_game(size, seed)
        start = time.process_time()
        found = set(dead_stones(size, position.stones))
        seconds += time.process_time() - start
        agreed += found == expected
        with_dead += bool(expected)
        if found != expected:
            print(f"Seed {seed}: {found}, not {expected}: {position.stones}")
    print(f"The same in {agreed} of {games} games; {with_dead} had dead stones.")
    print(f"{seconds / games:.2f} s of CPU for each proposal.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
