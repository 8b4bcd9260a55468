"""The texts of the page and of every game, in the languages that a browser asks for."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

_DEFAULT_LANGUAGE = "en"

Messages = dict[str, Any]
Choice = tuple[str, ...]
"""One language for each catalogue."""


class Texts:
    """Each catalogue is a folder with one JSON file for each language."""

    def __init__(self, folders: Mapping[str, Path]) -> None:
        self._catalogues = {
            name: {file.stem.lower(): _read(file) for file in files}
            for name, folder in folders.items()
            if (files := sorted(folder.glob("*.json")))
        }

    def choose(self, preferred: Sequence[str]) -> Choice:
        """Catalogues choose separately: a game may know a language the page lacks."""
        wanted = [
            name
            for tag in (*preferred, _DEFAULT_LANGUAGE)
            for name in (tag.lower(), tag.lower().partition("-")[0])
        ]
        return tuple(
            next((name for name in wanted if name in languages), min(languages))
            for languages in self._catalogues.values()
        )

    def bundle(self, choice: Choice) -> dict[str, list[tuple[str, Messages]]]:
        """For each catalogue: the chosen language, then English for what it lacks."""
        bundle = {}
        for (name, languages), language in zip(
            self._catalogues.items(), choice, strict=True
        ):
            chosen = languages[language]
            english = languages.get(_DEFAULT_LANGUAGE, {})
            missing = {key: text for key, text in english.items() if key not in chosen}
            bundle[name] = [(language, chosen), (_DEFAULT_LANGUAGE, missing)]
        return bundle


def _read(file: Path) -> Messages:
    try:
        messages = json.loads(file.read_bytes())
    except ValueError as error:
        raise ValueError(f"{file} is not valid JSON: {error}") from None
    if not isinstance(messages, dict):
        raise ValueError(f"{file} must hold one JSON object")
    return messages
