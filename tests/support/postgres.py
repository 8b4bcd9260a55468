"""A throwaway PostgreSQL on loopback, with a password."""

import atexit
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

import psutil
import psycopg

from tests.support.children import remove_at_end, spawn
from tests.support.nginx import free_port
from tests.support.process import PATIENCE, until
from tests.support.programs import require

PASSWORD = "pg-s3cret"


def _program(name):
    """Debian keeps these off the PATH."""
    found = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    program = shutil.which(name) or str(found[-1] if found else name)
    require(program, "postgresql")
    return program


class Postgres:
    def __init__(self, durable=False, certificate=None, within=None):
        """Unless `durable`, it outlives its own crash but not the machine's."""
        initdb = _program("initdb")
        self.folder = Path(tempfile.mkdtemp(prefix="postgres-", dir=within))
        remove_at_end(self.folder)
        self.port = free_port()
        self._numbers = count()
        self._settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            "fsync": durable,
        }
        (self.folder / "password").write_text(PASSWORD)
        if certificate:
            own = Path(shutil.copy(certificate, self.folder))
            own.chmod(0o600)
            self._settings |= {"ssl": True, "ssl_cert_file": own, "ssl_key_file": own}
        self._user = {}
        if os.geteuid() == 0:  # which PostgreSQL refuses
            nobody = pwd.getpwnam("nobody")
            self._user = {"user": nobody.pw_uid, "group": nobody.pw_gid}
            for path in (self.folder, *self.folder.iterdir()):
                shutil.chown(path, **self._user)
        options = "-D data -U gameserv -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        made = self._run(initdb, *options.split(), "--pwfile=password")
        assert made.wait(10 * PATIENCE) == 0, self.log
        self.start()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def url(self, database="postgres", port=None):
        at = f"127.0.0.1:{port or self.port}"
        return f"postgresql://gameserv:{PASSWORD}@{at}/{database}"

    def new_database(self):
        name = f"store{next(self._numbers)}"
        sql(self.url(), f"CREATE DATABASE {name} STRATEGY file_copy")
        return self.url(name)

    def start(self):
        options = [f"--{key}={value}" for key, value in self._settings.items()]
        self.process = self._run(_program("postgres"), "-D", "data", *options)
        until(self._answers, "PostgreSQL")

    def crash(self):
        """Every process ends at once, and the next start recovers."""
        if self.process.poll() is None:
            children = psutil.Process(self.process.pid).children()
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait(PATIENCE)
            psutil.wait_procs(children, PATIENCE)

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _run(self, *command):
        with (self.folder / "log").open("a") as log:
            return spawn(
                command,
                stop=signal.SIGQUIT,  # a kill would leak its shared memory
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # so that Ctrl-C reaches it through us alone
                **self._user,
            )

    def _answers(self):
        assert self.process.poll() is None, self.log
        try:
            return sql(self.url(), "SELECT 1")
        except psycopg.OperationalError:
            return False


def sql(url, statement, *values):
    options = "-c search_path=gameserv"
    with psycopg.connect(url, autocommit=True, options=options) as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else None


@cache
def shared_postgres():
    """One for all the tests of this process."""
    postgres = Postgres()
    atexit.register(postgres.remove)
    return postgres


def new_database():
    return shared_postgres().new_database()
