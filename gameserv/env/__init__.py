"""Any game as a PettingZoo environment. docs/authors/training.md shows how."""

try:
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "gameserv.env needs PettingZoo and NumPy: pip install 'gameserv[rl]'",
        name=error.name,
    ) from None

from gameserv.env.actions import CannotEnumerate
from gameserv.env.environment import Environment, make

__all__ = ["CannotEnumerate", "Environment", "make"]
