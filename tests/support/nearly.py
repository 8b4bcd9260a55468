"""Hypothesis strategies for messages that are arbitrary, or a slip away from valid."""

import json

from hypothesis import strategies as st

_AWKWARD = [
    *(0, 1, -1, -2, 81, 2**31, 2**53 + 1, 2**63, 2**64, -(2**63) - 1, 10**400),
    *(0.0, -0.0, 1.0, 1.5, 1e308, -1e308, 5e-324, float("nan"), float("inf")),
    *("", " ", "0", "-1", "٣", "²", "\0", "\n", "\ud800", "😀", "{0}", "x" * 3000),
    *(None, True, False, [], {}, [[]], [None], {"type": None}, {"type": []}),
]
values = st.recursive(
    st.sampled_from(_AWKWARD) | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=5,
)
_SPLINTERS = st.binary(max_size=4) | st.sampled_from(
    [b"[" * 2000, b"9" * 5000, b"1e999", b"\\ud83d", b"\xef\xbb\xbf", b'"', b"\x1e"]
)


@st.composite
def _slipped(draw, value):
    """With one part replaced, dropped or added."""
    if not (isinstance(value, dict | list) and value):
        return draw(st.sampled_from(_AWKWARD) | values)
    copy = value.copy()
    keys = list(copy) if isinstance(copy, dict) else range(len(copy))
    key = draw(st.sampled_from(keys))
    match draw(st.integers(0, 9)):
        case 7:
            del copy[key]
        case 8 if isinstance(copy, dict):
            copy[draw(st.text(max_size=5))] = draw(values)
        case 8:
            copy.append(draw(st.just(copy[key]) | values))
        case 9:
            copy[key] = draw(values)
        case _:
            copy[key] = draw(_slipped(copy[key]))
    return copy


@st.composite
def nearly(draw, examples, prefix=b""):
    """Bytes: mostly the JSON of one of `examples` with a slip, and else anything."""
    example, kind = draw(st.sampled_from(examples)), draw(st.integers(0, 11))
    if kind == 11:
        return draw(st.binary(max_size=40))
    if kind == 10:
        return prefix + json.dumps(draw(values)).encode()
    if kind < 8:
        return prefix + json.dumps(draw(_slipped(example))).encode()
    text = prefix + json.dumps(example).encode()
    start = draw(st.integers(0, len(text)))
    return text[:start] + draw(_SPLINTERS) + text[start + draw(st.integers(0, 3)) :]
