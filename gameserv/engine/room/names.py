"""Which player names are accepted."""

import unicodedata
from functools import lru_cache

from precis_i18n import get_profile

from gameserv.engine.encoding.codec import ValidationError

ERASED_NAME = "(erased)"

_NICKNAME = get_profile("NicknameCasePreserved")
_BRAILLE_BLANK = "\u2800"


def clean_name(name: str) -> str:
    name = name.strip()
    if not name:
        raise ValidationError("name", "must not be blank")
    if any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in name):
        raise ValidationError("name", "must be one line without control characters")
    if all(unicodedata.category(letter)[0] in "MZ" for letter in visible_part(name)):
        raise ValidationError("name", "must have a visible character")
    return name


def visible_part(name: str) -> str:
    """The name as RFC 8266 normalises it, without the characters that it disallows.

    Refusing those would refuse many emoji, which are built with invisible joiners.
    """
    kept = "".join(filter(_is_shown, name))
    return " ".join(unicodedata.normalize("NFKC", kept).split())


@lru_cache(maxsize=4096)
def _is_shown(letter: str) -> bool:
    try:
        _NICKNAME.enforce(f"a{letter}a")
    except UnicodeEncodeError:
        # An emoji may be newer than this Python's Unicode tables.
        return unicodedata.category(letter) == "Cn" and 0x1F000 <= ord(letter) < 0x1FC00
    return letter != _BRAILLE_BLANK
