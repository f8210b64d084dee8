"""Answers that are files, and may be large."""

from collections.abc import Mapping
from typing import BinaryIO

import httpx

from tiltgrid.client.connection import Connection
from tiltgrid.document.errors import UnavailableError


class Downloads(Connection):
    def copy(self, path: str, target: BinaryIO, params: Mapping[str, str]) -> None:
        try:
            with self._http.stream("GET", path, params=params) as response:
                if response.is_success:
                    target.writelines(response.iter_bytes())
                    return
        except httpx.ConnectError:
            pass
        except httpx.TransportError as error:
            raise UnavailableError("The download broke off, so the file is incomplete") from error
        self.call("GET", path, params=params)  # Raises what the service refuses, in its words.
