"""Requests made from the OpenAPI document, both fitting it and not."""

from collections import Counter

import requests
import schemathesis
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.faults.fuzzing import FuzzTest
from tests.support.effort import sized, tell

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
TABLES = [
    ("bela", 3, {}),
    ("booth", 1, {}),
    ("cardsity", 3, {"pick_seconds": 300}),
    ("go", 2, {}),
    ("memory", 2, {"turn_seconds": 9999}),
]


class OpenApi(FuzzTest):
    def test_every_operation(self):
        document = self.server.request("GET", "/api/v1/openapi.json").json
        schema = schemathesis.openapi.from_dict(document)
        self.session = requests.Session()
        self.session.trust_env = False
        self.addCleanup(self.session.close)
        self.statuses = Counter()
        for found in schema.get_all_operations():
            operation = found.ok()
            self.open_tables()
            for mode in GenerationMode:
                if mode.is_positive or operation.body or operation.query:
                    cases = operation.as_strategy(generation_mode=mode)
                    examples = st.tuples(cases, st.integers(0, len(TABLES)))
                    self.throw(examples, sized(8, 300), self.check)
        tell(f"Statuses: {dict(self.statuses)}")
        self.assertLessEqual({200, 201, 404, 409, 422}, set(self.statuses))

    def open_tables(self):
        self.forget_rooms()
        self.tables = [self.server.table(g, n, **options) for g, n, options in TABLES]

    def check(self, example):
        case, table = example
        headers = {}
        # A made-up room and token would get no further than the door.
        if "room" in (case.path_parameters or {}) and table < len(self.tables):
            case.path_parameters["room"], (token, *_) = self.tables[table]
            headers["Authorization"] = f"Bearer {token}"
            if str((case.query or {}).get("after")).isdigit():
                del case.query["after"]  # it would wait
        before = self.stored()
        response = case.call(
            self.server.url, self.session, headers, allow_redirects=False
        )
        self.statuses[response.status_code] += 1
        case.validate_response(response, checks=CHECKS)
        if response.status_code >= 400 or case.method == "GET":
            self.assertEqual(self.stored(), before)
