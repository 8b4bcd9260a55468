"""Reads one deck from files in any of the formats, which their content tells apart."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePath

from attrs import frozen

from gameserv import Refusal
from gameserv.games.cardsity.decks import (
    cells,
    json_format,
    list_format,
    table_format,
    two_columns,
    workbook_format,
)
from gameserv.games.cardsity.decks import deck as limits
from gameserv.games.cardsity.decks.blanks import read_prompt
from gameserv.games.cardsity.decks.collector import UNPRINTABLE, Card, Collector
from gameserv.games.cardsity.decks.deck import BadDeck, DeckWarning
from gameserv.games.cardsity.decks.labels import Colour
from gameserv.games.cardsity.decks.markup import plain, tidy
from gameserv.games.cardsity.model import MOST_BLANKS, Deck, Prompt
from gameserv.ops.text import encoding_of, text_of

# Enough for the largest deck as indented JSON.
_MOST_LINES = 10 * limits.MOST_CARDS
_PICTURE = re.compile(
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|\0...ftyp(hei|avif|mif)|II\*\0"
)
_DOCUMENTS = (b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")
_WEB_PAGE = re.compile(
    r"\s*<(!doctype|!--|\?xml|(html|head|body|meta|title|table|svg)[\s>])",
    re.IGNORECASE,
)
# As copied from a chat or a Markdown page. The first line end keeps lines numbered.
_FENCED = re.compile(r"```\w*(\n.*)```", re.DOTALL)
_JSON_START = re.compile(
    r"""(?x) (?> \s+ | //.* | /\*[\s\S]*?\*/ )*+
    ( (\[\s*)? \{ \s* (["'“”}] | /[/*] | \w+\s*:) | \[\s* (["“”].*, | \]\s*$) )"""
)
_ADVICE = "Use a workbook, CSV, JSON or plain text."


@frozen
class File:
    name: str
    data: bytes


@frozen
class Pack:
    number: int
    name: str
    black: int
    white: int


@frozen
class Reading:
    deck: Deck
    packs: tuple[Pack, ...]
    """All that the files have, chosen or not."""
    warnings: tuple[DeckWarning, ...]
    members: tuple[Collection[Card], ...]
    """The cards of each of the `packs`."""


def read_deck(
    files: Sequence[File],
    name: str | None = None,
    encoding: str | None = None,
    packs: Sequence[str] = (),
) -> Reading:
    """`packs` are numbers or names. With none, every card is read."""
    if sum(len(file.data) for file in files) > limits.MOST_BYTES:
        most = limits.MOST_BYTES >> 20
        raise Refusal("too_large", f"A deck's files may have {most} MB at most.")
    if len(files) > limits.MOST_FILES:
        raise BadDeck(
            "too_many_files", f"A deck may have {limits.MOST_FILES} files at most."
        )
    cards, own_names = Collector(), []
    for file in files:
        source = _printable(file.name) if len(files) > 1 else ""
        with cards.reading(source, PurePath(file.name).stem):
            own_names.append(_read_file(file, encoding, cards))
    found = tuple(
        Pack(number, _printable(plain(pack[:1000])), *map(len, _by_colour(members)))
        for number, (pack, members) in enumerate(cards.packs.items(), 1)
    )
    chosen = [_pack_meant(asked, found) for asked in packs]
    members = list(cards.packs.values())
    taken = dict.fromkeys(card for pack in chosen for card in members[pack.number - 1])
    if not cards.cards:
        raise _no_cards(cards.warnings())
    if len(chosen) == 1:
        own_names.insert(0, chosen[0].name)
    name = name or next(filter(None, own_names), None) or _name_from(files)
    deck = Deck(_deck_name(name), *_by_colour(taken if chosen else cards.cards))
    return Reading(deck, found, cards.warnings(), tuple(members))


def moved(deck: Deck, colours: Mapping[str, Colour]) -> Deck:
    """The deck in which each of these texts has the colour that the host gave it."""
    cards: list[Card] = [
        prompt.text if colours.get(prompt.text) is Colour.WHITE else prompt
        for prompt in deck.prompts
    ]
    for text in deck.cards:
        card = read_prompt(text, None)[0] if colours.get(text) is Colour.BLACK else text
        if isinstance(card, Prompt) and card.blanks > MOST_BLANKS:
            raise BadDeck("many_blanks", f"A prompt has {MOST_BLANKS} blanks at most.")
        cards.append(card)
    return Deck(deck.name, *_by_colour(dict.fromkeys(cards)))


def _read_file(file: File, encoding: str | None, cards: Collector) -> str | None:
    """Collect the file's cards, and return the deck's name if it gives one."""
    if file.data.startswith(workbook_format.SIGNATURE):
        workbook_format.read(file.data, cards)
        return None
    text = _trimmed(_decoded(file.data, encoding, cards))
    if fenced := _FENCED.fullmatch(text.strip()):
        text = fenced[1]
    if _WEB_PAGE.match(text):
        raise BadDeck(
            "web_page",
            "This is a web page, not a deck. Download the deck's own file, or copy "
            "the cards and paste them.",
        )
    suffix = PurePath(file.name).suffix.lower()
    if (suffix in (".json", ".json5") and text.strip()) or _JSON_START.match(text):
        return json_format.read(text, cards)
    from_spreadsheet = suffix in (".csv", ".tsv")
    if not (
        table_format.read(text, cards)
        or two_columns.read(text, cards, from_spreadsheet)
    ):
        list_format.read(text, cards, from_spreadsheet)
    return None


def _decoded(data: bytes, encoding: str | None, cards: Collector) -> str:
    if _PICTURE.match(data):
        raise BadDeck("picture", f"This is a picture, not a deck. {_ADVICE}")
    if data.startswith(_DOCUMENTS):
        raise BadDeck(
            "document",
            "This kind of document cannot be read. Save it as .xlsx, CSV or plain "
            "text, or copy the cards and paste them.",
        )
    try:
        used = encoding or encoding_of(data)
    except ValueError:
        raise BadDeck("document", f"This is not text. {_ADVICE}") from None
    try:
        text = text_of(data, used)
    except ValueError as error:
        raise BadDeck("encoding", f"{error}.") from None
    if not (encoding or text.isascii() or used.lower().startswith("utf")):
        # These lines are the ones that show a wrong guess.
        accented = next(line for line in text.split("\n") if not line.isascii())
        cards.warn("encoding_guessed", used, accented)
    return text


def _trimmed(text: str) -> str:
    """Without the empty rows, up to a million, that a spreadsheet may save last."""
    end = text.find("\n", len(text.rstrip(" \n" + cells.SEPARATORS)))
    text = text if end < 0 else text[: end + 1]
    if text.count("\n") > _MOST_LINES:
        raise BadDeck(
            "too_many_cards",
            f"a deck has {_MOST_LINES:,} lines at most.",
            f"line {_MOST_LINES + 1}",
        )
    return text


def _by_colour(cards: Collection[Card]) -> tuple[tuple[Prompt, ...], tuple[str, ...]]:
    prompts = tuple(card for card in cards if isinstance(card, Prompt))
    return prompts, tuple(card for card in cards if isinstance(card, str))


def _pack_meant(asked: str, packs: Sequence[Pack]) -> Pack:
    by_name = {pack.name.casefold(): pack for pack in reversed(packs)}
    known = by_name | {str(pack.number): pack for pack in packs}
    if (pack := known.get(tidy(asked).casefold())) is None:
        raise BadDeck(
            "no_such_pack",
            f"There is no pack {asked[:100]!r}. A dry run lists the packs.",
        )
    return pack


def _no_cards(warnings: Sequence[DeckWarning]) -> BadDeck:
    causes = (f" {each.message} First: {each.examples[0]}." for each in warnings[:1])
    return BadDeck("no_cards", "The file has no cards." + "".join(causes))


def _name_from(files: Sequence[File]) -> str:
    """`party-black.txt` and `party-white.txt` give `party`."""
    stems = [PurePath(file.name).stem.removesuffix(".md") for file in files]
    words = [re.findall(r"[^\W_]+", stem) for stem in stems]
    shared = [word for word in words[0] if all(word in each for each in words)]
    name = " ".join(shared) if shared and len(files) > 1 else " + ".join(stems)
    return _printable(name) or "Our deck"


def _printable(name: str) -> str:
    return UNPRINTABLE.sub("", tidy(name))[: limits.LONGEST_NAME]


def _deck_name(name: str) -> str:
    name = tidy(name)
    if not 0 < len(name) <= limits.LONGEST_NAME or UNPRINTABLE.search(name):
        raise BadDeck(
            "name",
            f"A deck's name has 1 to {limits.LONGEST_NAME} printable characters.",
        )
    return name
