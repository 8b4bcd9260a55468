"""Games as an outside author would write them."""

from tests.support.process import install_game

_GAMES = {
    "nim": "nim.rules:Nim",
    "scored": "nim.newer:ScoredNim",
    "huddle": "huddle.rules:Huddle",
    "party": "party.rules:Party",
}


def installed(folder):
    """The environment of a server that has these games too."""
    for name, target in _GAMES.items():
        environment = install_game(folder, name, f"{__name__}.{target}")
    return environment
