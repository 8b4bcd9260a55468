"""No game at all: its view counts what the server has in memory."""

import gc
import sys
from collections import Counter

from tests.support.telltale import Telltale


class Census(Telltale):
    def view(self, state, player):
        gc.unfreeze()  # the server freezes what survives a collection
        gc.collect()
        blocks = sys.getallocatedblocks()
        kinds = Counter(type(each).__name__ for each in gc.get_objects())
        del kinds["ReferenceType"]  # sqlite3 prunes those of its cursors now and then
        return {"blocks": blocks, "kinds": dict(kinds)}
