"""Turns a card into plain text on one line."""

import html
import re
import unicodedata
from html.entities import html5

from gameserv.games.cardsity.model import Deck, Prompt

# Only formatting tags are markup, and only with real attributes. An HTML parser
# would also drop `<insert name>` and `a<b and b>c`, which are text on a card.
_ATTRIBUTES = r"""(?:\s+[\w-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""
_BREAK = re.compile(
    rf"</?(?:br|p|div|hr|li|ul|ol|h[1-6]|center|blockquote){_ATTRIBUTES}", re.IGNORECASE
)
_INLINE = re.compile(
    r"</?(?:a|b|i|u|s|em|strong|strike|del|ins|sub|sup|small|big|span|font|mark|code"
    rf"|tt|cite){_ATTRIBUTES}",
    re.IGNORECASE,
)
# The semicolon is required, or `Q&notes` would lose its `&not`.
ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[a-zA-Z]\w{1,31};)")
_MARKDOWN_BOLD = re.compile(r"(?<![\w*])\*\*(?!\s)([^*]+)(?<!\s)\*\*(?![\w*])")
# A backslash and an n that stand for a line break, unlike those in `C:\new`.
_ESCAPED_BREAK = re.compile(r"\\n(?![a-z])|(?<=[.,!?])\\n")
_MAY_BE_MARKUP = re.compile(r"[<&*\\]")
_PLAIN = str.maketrans("“”„‘’‚", "\"\"\"'''", "\ufeff\u200b\u2060\xad")


def tidy(text: str) -> str:
    """On one line and with straight quotes, so that equal cards compare equal."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_PLAIN))
    return " ".join(text.split())


def plain(text: str) -> str:
    """Without formatting tags, Markdown's bold and HTML entities."""
    if _MAY_BE_MARKUP.search(text):
        text = _INLINE.sub("", _BREAK.sub(" ", text))
        text = _ESCAPED_BREAK.sub(" ", _MARKDOWN_BOLD.sub(r"\1", text))
        text = ENTITY.sub(_character, text)
    return tidy(text)


def escaped_deck(deck: Deck) -> Deck:
    """What an export writes, so that an import keeps text that looks like markup."""
    prompts = tuple(Prompt(_escaped(each.text), each.blanks) for each in deck.prompts)
    return Deck(deck.name, prompts, tuple(map(_escaped, deck.cards)))


def _escaped(text: str) -> str:
    if plain(text) == text:
        return text
    return _MAY_BE_MARKUP.sub(lambda found: f"&#{ord(found[0])};", text)


def _character(entity: re.Match[str]) -> str:
    if entity[1].startswith("#"):
        return html.unescape(entity[0])
    return html5.get(entity[1], entity[0])
