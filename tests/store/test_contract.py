from twisted.trial.unittest import SynchronousTestCase

from gameserv.store.postgres import schema
from gameserv.store.postgres.store import PostgresStore
from gameserv.store.sqlite import SqliteStore
from tests.store.contract import StoreContract
from tests.support.postgres import new_database


class OnSqlite(StoreContract, SynchronousTestCase):
    def open(self):
        store = SqliteStore(":memory:")
        self.addCleanup(store.close)
        return store


class OnPostgres(StoreContract, SynchronousTestCase):
    def open(self):
        store = PostgresStore(new_database())
        self.addCleanup(store.close)
        schema.migrate(store.db)
        store.epoch = store.leases.begin(600, False, 0)
        return store
