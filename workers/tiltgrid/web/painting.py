"""A painter's process. It answers each order with a JPEG, or with the reason why there is none."""

import io
import resource
import signal
from contextlib import suppress
from multiprocessing.connection import Connection

from tiltgrid.document.errors import TiltgridError
from tiltgrid.reading.display import picture_of
from tiltgrid.web.painters import Order


def _answer(order: Order) -> bytes:
    # The kernel enforces both, also inside PDFium and when the parent is gone.
    _, most = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (order.memory_mb * 10**6, most))
    signal.setitimer(signal.ITIMER_REAL, order.seconds)
    try:
        jpeg = io.BytesIO()
        picture = picture_of(order.data, order.limits, order.attachment, order.number)
        picture.save(jpeg, "JPEG", quality=85)
        return jpeg.getvalue()
    except TiltgridError as error:
        return str(error).encode(errors="replace")
    except MemoryError:
        return b"Drawing the page took too much memory."
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would hold the document.
    with Connection(0) as line, suppress(EOFError):
        while True:
            line.send_bytes(_answer(line.recv()))
