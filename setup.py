from pathlib import Path

from setuptools import find_packages, setup

CLUSTER = ["hiredis>=3", "psycopg[binary]>=3.2", "txredisapi>=1.6"]

setup(
    name="gameserv",
    version="0.1.0",
    description="A server for multiplayer table and party games",
    long_description=Path(__file__).with_name("README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    python_requires=">=3.11",
    # twisted/ must stay without __init__.py, so it is named here and not found.
    packages=[*find_packages(include=["gameserv", "gameserv.*"]), "twisted.plugins"],
    package_dir={"": "."},
    package_data={
        "": ["web/*.css", "web/*.js", "web/*.svg"],
        "gameserv": ["py.typed"],
        "gameserv.games.cardsity.decks": ["*.txt"],
        "gameserv.store": ["migrations/*.sql"],
        "gameserv.store.postgres": ["migrations/*.sql"],
        "gameserv.cli.starter": ["*.in"],
        "gameserv.web": ["static/*.*", "static/vendor/*"],
    },
    install_requires=[
        "attrs>=24.2",
        "autobahn>=24.4.2",
        "cattrs>=24.1",
        "hypothesis>=6.112",
        "ifaddr>=0.2",
        "klein>=24.8",
        "orjson>=3.10",
        "prometheus-client>=0.20",
        "rpds-py>=0.20",
        "segno>=1.6",
        "tqdm>=4.66",
        "twisted[tls]>=25.5",
        "websockets>=15",
    ],
    extras_require={
        "cluster": CLUSTER,
        "test": [
            *CLUSTER,
            "aiohttp>=3.10",
            "build>=1.2",
            "jsonschema>=4.23",
            "openapi-spec-validator>=0.7",
            "playwright>=1.48",
            "psutil>=6",
            "python-socketio>=5.11",
            "schemathesis>=4",
            "setuptools>=70.1",
            "sgfmill>=1.1.1",
            "uvloop>=0.21",
        ],
        "lint": [
            *CLUSTER,
            "import-linter>=2.18",
            "mypy>=1.13",
            "mypy-zope>=1.0.9",
            "ruff>=0.8",
            "types-tqdm>=4.66",
        ],
    },
    entry_points={
        "console_scripts": ["gameserv = gameserv.cli:main"],
        "gameserv.commands": [
            "arena = gameserv.cli.arena.command:add_to",
            "backup = gameserv.cli.backup:add_to",
            "check = gameserv.cli.check:add_to",
            "deck = gameserv.games.cardsity.decks.commands:add_to",
            "export = gameserv.cli.export:add_to",
            "migrate-store = gameserv.cli.migrate_store:add_to",
            "new = gameserv.cli.new:add_to",
            "replay = gameserv.cli.replay:add_to",
            "rooms = gameserv.cli.rooms:add_to",
            "verify = gameserv.cli.verify:add_to",
        ],
        "gameserv.games": [
            "booth = gameserv.games.booth.rules:Booth",
            "cardsity = gameserv.games.cardsity.rules:Cardsity",
            "go = gameserv.games.go.rules:Go",
            "bela = gameserv.games.bela.rules:Bela",
            "memory = gameserv.games.memory.rules:Memory",
        ],
    },
)
