import contextlib

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from gameserv.net.socketio import framing as f
from gameserv.net.socketio.framing import Message, Unreadable
from tests.support.seeded import seeded

VERSIONS = st.sampled_from([3, 4])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)
EVENTS = st.builds(
    Message,
    st.just(f.EVENT),
    st.lists(JSON, min_size=1, max_size=3),
    st.sampled_from(["/", "/x"]),
    st.sampled_from(["", "0", "17"]),
)


class Bodies(SynchronousTestCase):
    def test_engine_io_3_counts_utf16_units(self):
        packets = ['42["newUser","Đo"]', '42["😀"]', "2"]
        body = '18:42["newUser","Đo"]8:42["😀"]1:2'.encode()
        self.assertEqual(f.write_body(3, packets), body)
        self.assertEqual(f.read_body(3, body), packets)

    def test_engine_io_4_separates(self):
        self.assertEqual(f.write_body(4, ["40", "2"]), b"40\x1e2")
        self.assertEqual(f.read_body(4, b"40\x1e2"), ["40", "2"])

    def test_what_is_unreadable(self):
        half_an_emoji = "2:4😀".encode()
        for body in b"", b"2", b"2:2", b"1:22", b"0:", b"-1:2", b"2:b4", half_an_emoji:
            self.assertRaises(Unreadable, f.read_body, 3, body)
        for body in b"", b"2\x1e", b"7", b"bAQID", b"4\xff":
            self.assertRaises(Unreadable, f.read_body, 4, body)

    @seeded(50)
    @given(VERSIONS, st.lists(EVENTS, min_size=1, max_size=3))
    def test_what_is_written_is_read(self, version, messages):
        body = f.write_body(version, [f.write_message(each) for each in messages])
        self.assertEqual(
            list(map(f.read_message, f.read_body(version, body))), messages
        )

    @seeded(500)
    @given(
        VERSIONS,
        st.binary() | st.text('01234:/,[]"\x1e😀', max_size=12).map(str.encode),
    )
    def test_any_bytes_are_packets_or_unreadable(self, version, body):
        with contextlib.suppress(Unreadable):
            packets = f.read_body(version, body)
            self.assertEqual(
                f.read_body(version, f.write_body(version, packets)), packets
            )
            for packet in packets:
                self.assertIn(f.read_message(packet).kind, "01234")


class Messages(SynchronousTestCase):
    def test_namespaces_and_acknowledgements(self):
        for packet, message in {
            "40": Message(f.CONNECT),
            '40{"token":1}': Message(f.CONNECT, {"token": 1}),
            "40/x": Message(f.CONNECT, None, "/x"),
            "40/x?a=b,": Message(f.CONNECT, None, "/x"),
            '42/x,12["a",null]': Message(f.EVENT, ["a", None], "/x", "12"),
        }.items():
            self.assertEqual(f.read_message(packet), message)

    def test_what_is_unreadable(self):
        deep, long = "42" + "[" * 10**5, f'42["a",{"9" * 5000}]'
        for packet in "4", "42", "42[]", "42{}", "42[", '451-["a"]', deep, long:
            self.assertRaises(Unreadable, f.read_message, packet)
