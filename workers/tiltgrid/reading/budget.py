"""What is left of the limits while one file is read. Its attachments share them."""

import time

from tiltgrid.document.limits import Limits
from tiltgrid.reading.errors import (
    FileTooLargeError,
    NestedTooDeepError,
    PageTooLargeError,
    TimeLimitError,
    TooManyPagesError,
    UnpackedTooLargeError,
)

_MEGABYTE = 1_000_000


class Budget:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._deadline = time.monotonic() + limits.seconds
        self._pages = 0
        self._unpacked = 0

    def check_size(self, size: int) -> None:
        if size > self.limits.file_mb * _MEGABYTE:
            raise FileTooLargeError(f"The file is over the limit of {self.limits.file_mb} MB.")

    def check_pixels(self, width: int, height: int) -> None:
        if width * height > self.limits.page_megapixels * 1e6:
            raise PageTooLargeError(
                f"A picture of {width} by {height} pixels is over the limit of "
                f"{self.limits.page_megapixels} megapixels. Scan at 300 dpi."
            )

    def check_depth(self, depth: int) -> None:
        if depth > self.limits.nesting:
            raise NestedTooDeepError(
                f"Attached files lie more than {self.limits.nesting} deep in one another."
            )

    def check_entries(self, count: int) -> None:
        """Folders, litter and a mail's text are entries too, so this is a loose, early bound."""
        if count > 10 * self.limits.pages + 100:
            raise TooManyPagesError(f"The file holds over {self.limits.pages} files. Split it.")

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise TimeLimitError(f"Reading took over the limit of {self.limits.seconds:g} s.")

    def spend_pages(self, count: int) -> None:
        if self._pages + count > self.limits.pages:
            raise TooManyPagesError(f"The file has over {self.limits.pages} pages. Split it.")
        self._pages += count

    def spend_unpacked(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > self.limits.unpacked_mb * _MEGABYTE:
            raise UnpackedTooLargeError(
                f"The file unpacks to over the limit of {self.limits.unpacked_mb} MB."
            )
