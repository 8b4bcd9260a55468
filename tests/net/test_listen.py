from twisted.internet.testing import MemoryReactor
from twisted.trial.unittest import SynchronousTestCase

from gameserv.engine.errors import CannotStart
from gameserv.net.listen import parse_listen


class Listen(SynchronousTestCase):
    def test_loopback_unless_a_host_is_named(self):
        for asked, host in [
            ("80", "127.0.0.1"),
            (":80", "127.0.0.1"),
            ("tcp:80", "127.0.0.1"),
            ("tcp:port=80", "127.0.0.1"),
            ("tcp6:80", "::1"),
            ("localhost:80", "localhost"),
            ("0.0.0.0:80", "0.0.0.0"),
            ("[::]:80", "::"),
            ("tcp:80:0.0.0.0", "0.0.0.0"),
            ("tcp:80:interface=127.0.0.2:backlog=5", "127.0.0.2"),
        ]:
            listen, reactor = parse_listen(asked), MemoryReactor()
            listen.endpoint(reactor).listen(None)
            ((port, _, _, interface),) = reactor.tcpServers
            self.assertEqual(
                [(interface, port), listen.address], [(host, 80)] * 2, asked
            )

    def test_tls_is_loopback_too(self):
        self.assertEqual(
            parse_listen("ssl:443:privateKey=k.pem").address, ("127.0.0.1", 443)
        )

    def test_nonsense_is_named(self):
        for asked in [
            "http",
            "tcp:x",
            "smoke:1:2",
            "ssl:1:privateKey=absent.pem",
            "70000",
        ]:
            with self.assertRaises(CannotStart) as caught:
                parse_listen(asked).endpoint(MemoryReactor())
                parse_listen(asked).check_free()
            self.assertIn(f"cannot listen on {asked}: ", str(caught.exception))
