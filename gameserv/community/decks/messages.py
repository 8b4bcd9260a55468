"""What the routes of saved decks answer."""

from typing import Annotated, Any

from attrs import frozen


@frozen
class SavedDeck:
    id: str
    game: str
    version: Annotated[int, "Names these cards in a room's options. An edit changes it"]
    name: str
    counts: Annotated[dict[str, int], "How many cards it has of each kind"]
    size: Annotated[int, "In bytes, as the quota counts it"]


@frozen
class NewlySavedDeck(SavedDeck):
    warnings: Annotated[tuple[Any, ...], "Such as of cards that were left out"]


@frozen
class Quota:
    decks: Annotated[int, "The most that one person may keep; 0 for no limit"]
    size: Annotated[int, "The most bytes that they may have together; 0 for no limit"]


@frozen
class SavedDecks:
    decks: Annotated[tuple[SavedDeck, ...], "The oldest first"]
    quota: Quota
