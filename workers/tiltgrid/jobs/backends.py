"""The three servers that hold the queue."""

from dataclasses import dataclass
from typing import Self

from tiltgrid.jobs import tls
from tiltgrid.jobs.broker import Broker
from tiltgrid.jobs.database import Database
from tiltgrid.jobs.store import Store
from tiltgrid.settings import Settings


@dataclass(frozen=True)
class Backends:
    database: Database
    store: Store
    broker: Broker

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """Nothing connects before its first use."""
        return cls(
            Database(tls.database_url(settings)),
            Store(settings),
            Broker(tls.redis_url(settings)),
        )

    def close(self) -> None:
        self.database.close()
        self.store.close()
        self.broker.close()
