"""A typed client of the HTTP API. It imports httpx, and nothing heavier."""

from tiltgrid.client.calls import Client
from tiltgrid.client.connection import RefusedError
from tiltgrid.client.records import Batch, Item, Job, Result

__all__ = ["Batch", "Client", "Item", "Job", "RefusedError", "Result"]
