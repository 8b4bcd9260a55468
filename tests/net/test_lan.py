from types import SimpleNamespace

from twisted.trial.unittest import SynchronousTestCase

from gameserv.net import lan

LOCAL = "http://localhost:8080"


class InAContainer(SynchronousTestCase):
    def invitation(self, marker, **addresses):
        adapters = [
            SimpleNamespace(name=name, ips=[SimpleNamespace(ip=ip)])
            for name, ip in addresses.items()
        ]
        self.patch(lan.ifaddr, "get_adapters", lambda: adapters)
        self.patch(lan, "_CONTAINER_MARKERS", [marker])
        return lan.for_others(LOCAL, "0.0.0.0")

    def test_its_private_address_is_offered_to_nobody(self):
        self.assertEqual(self.invitation(__file__, eth0="172.17.0.2"), LOCAL)

    def test_with_the_hosts_network_the_hosts_address_is(self):
        found = self.invitation(__file__, docker0="172.17.0.1", enp3s0="10.0.0.5")
        self.assertEqual(found, "http://10.0.0.5:8080")

    def test_outside_one_the_same_adapter_is_a_real_network(self):
        found = self.invitation(self.mktemp(), eth0="172.17.0.2")
        self.assertEqual(found, "http://172.17.0.2:8080")
