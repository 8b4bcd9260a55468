from twisted.trial.unittest import SynchronousTestCase

from gameserv.net.addresses import Proxies, counted_as
from tests.support.memory import ServerTest

NEW_ROOM = "POST", "/api/v1/rooms", {"game": "go"}


class Addresses(SynchronousTestCase):
    def test_what_counts_as_one(self):
        self.assertEqual(counted_as("2001:db8::1"), counted_as("2001:db8::ffff:0:0:2"))
        self.assertNotEqual(counted_as("2001:db8::1"), counted_as("2001:db8:0:1::1"))
        self.assertEqual(counted_as("::ffff:192.0.2.1"), "192.0.2.1")
        self.assertEqual(counted_as("fe80::1%eth0"), "fe80::/64")
        self.assertIsNone(counted_as(None))

    def test_who_is_trusted(self):
        proxies = Proxies(["10.0.0.0/8", "::1"])
        hosts = "10.1.2.3", "::ffff:10.1.2.3", "::1", "11.0.0.1", None
        self.assertEqual(list(map(proxies.trusts, hosts)), [True] * 3 + [False] * 2)
        self.assertTrue(Proxies(["unix"]).trusts(None))

    def test_the_client_is_the_last_hop_that_is_no_proxy(self):
        for headers, client in [
            ([b"192.0.2.9, 192.0.2.1, 10.0.0.2"], "192.0.2.1"),
            ([b"192.0.2.9", b"192.0.2.1:4711"], "192.0.2.1"),
            ([b"[2001:db8::1]:4711"], "2001:db8::1"),
            ([b"10.0.0.3,10.0.0.2"], "10.0.0.3"),
            ([b"192.0.2.9, \xff"], "10.0.0.1"),
            ([], "10.0.0.1"),
        ]:
            self.assertEqual(
                Proxies(["10.0.0.0/8"]).client("10.0.0.1", headers), client
            )


class BehindAProxy(ServerTest):
    settings = "web.trusted_proxies=127.0.0.1", "limits.connections_per_address=1"

    def test_an_ipv6_network_is_one_client(self):
        self.server.restart("limits.rooms_per_minute=1")
        statuses = [
            self.server.request(*NEW_ROOM, headers={"X-Forwarded-For": host}).status
            for host in ("2001:db8::1", "2001:db8::2", "2001:db8:1::1")
        ]
        self.assertEqual(statuses, [201, 429, 201])

    def test_a_connection_is_a_clients_only_while_their_request_lasts(self):
        def begin(path):
            return self.server.begin(
                "GET", path, headers={"X-Forwarded-For": "192.0.2.1"}
            )

        self.assertEqual(begin("/healthz").answer().status, 200)
        poll = begin("/api/v1/rooms/go?after=99")
        self.assertProblem(begin("/healthz").answer(), 429, "too_fast")
        poll.drop()
        self.assertEqual(begin("/healthz").answer().status, 200)
        self.server.advance(77)
        self.assertEqual(self.server.gateway.occupancy.total, 0)

    def test_an_odd_prefix_is_ignored(self):
        for prefix in "//elsewhere.test", '/"><b>', "x":
            made = self.server.request(
                *NEW_ROOM, headers={"X-Forwarded-Prefix": prefix}
            )
            self.assertEqual(made.json["url"], f"http://table.test/r/{made.json['id']}")
