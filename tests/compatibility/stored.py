"""Reading what `record` wrote."""

import gzip
import json

from tests.compatibility.record import RELEASES


def releases():
    return sorted(RELEASES.iterdir())


def newest_release():
    return releases()[-1]


def read(release, name):
    return gzip.decompress((release / f"{name}.gz").read_bytes())


def read_json(release, name):
    return json.loads(read(release, f"{name}.json"))
