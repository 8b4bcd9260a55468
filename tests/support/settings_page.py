"""Rewrites the table of settings in the docs: python -m tests.support.settings_page"""

import json

from gameserv.engine.catalog import installed_games
from gameserv.ops.settings import reference
from tests.support.paths import ROOT

PAGE = ROOT / "docs/operators/settings.md"
_HEADING = "| key | default | meaning |\n|---|---|---|\n"


def current_page():
    rows = [
        f"| `{key}` | `{json.dumps(schema['default'])}` | {schema['description']} |\n"
        for key, schema in reference(installed_games()).items()
    ]
    return PAGE.read_text().partition(_HEADING)[0] + _HEADING + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(current_page())
