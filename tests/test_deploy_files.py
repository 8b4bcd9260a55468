"""The shipped Compose file, dashboard and alert rules agree with the server."""

import re

import yaml

from gameserv.ops.settings import read_settings
from tests.support.memory import GAMES, ServerTest
from tests.support.paths import ROOT

DEPLOY = ROOT / "deploy"


class DeployFiles(ServerTest):
    def test_compose_gives_each_node_valid_settings_and_its_name_in_nginx(self):
        services = yaml.safe_load((DEPLOY / "compose.yml").read_text())["services"]
        nginx = (DEPLOY / "nginx-cluster.conf").read_text()
        front = services["nginx"]["networks"]["default"]["ipv4_address"]
        names = set()
        for node in (each for each in services.values() if "build" in each):
            given = {k: v for k, v in node["environment"].items() if "${" not in v}
            settings = read_settings(GAMES, environment=given)
            address = node["networks"]["default"]["ipv4_address"]
            self.assertEqual(settings.cluster.name, f"{address}:8080")
            self.assertEqual(settings.web.trusted_proxies, (front,))
            self.assertFalse({"image", "ulimits"} & set(node))
            names.add(settings.cluster.name)
        self.assertEqual(names, set(re.findall(r"server (\S+) weight=10", nginx)))

    def test_the_dashboard_and_the_alerts_use_only_metrics_that_exist(self):
        self.patch(
            self.server.rooms.space,
            "usage",
            type("Usage", (), {"bytes": 1, "free_bytes": 1}),
        )
        room, (token, _) = self.server.table("highcard")
        self.server.try_command(room, token, "start")
        local = {"Host": "localhost"}
        served = self.server.request("GET", "/metrics", headers=local).body.decode()
        for name in "grafana-dashboard.json", "prometheus-alerts.yml":
            text = str(yaml.safe_load((DEPLOY / name).read_text()))
            used = set(re.findall(r"gameserv_\w+", text))
            self.assertGreater(len(used), 5)
            used.discard("gameserv_relay_healthy")  # only a cluster's nodes have it
            self.assertEqual(used - set(re.findall(r"(?m)^\w+", served)), set())
