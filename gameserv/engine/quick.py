"""`frozen` for the server's own values that are made for every move.

Only mypy stops an assignment to their fields, since attrs' check at run time makes
them four times as slow to build.
"""

from functools import partial
from typing import TYPE_CHECKING

import attrs

__all__ = ["quick_frozen"]

if TYPE_CHECKING:
    from attrs import frozen as quick_frozen
else:
    quick_frozen = partial(
        attrs.define, unsafe_hash=True, on_setattr=attrs.setters.NO_OP
    )
