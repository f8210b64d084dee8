"""Time and peak memory of reading: as pages grow, and for files over each default limit.

    python ops/benchmark_limits.py [CASE...]

Each file is generated, and then read by a fresh process. Memory is that whole process's, with
the file's bytes; times leave out its imports. Linux only.
"""

import io
import re
import subprocess
import sys
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable
from email.message import EmailMessage
from functools import partial
from pathlib import Path

from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tiltgrid.document.errors import InputError
from tiltgrid.reading.files import read

MEGABYTE = 1_000_000


def rows(page: int, count: int) -> list[str]:
    return [f"{page}-{n} Office chair, grey  {n + 1}  {page * 7 + n}.50" for n in range(count)]


def digital(pages: int) -> bytes:
    """40 rows a page."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer)
    for page in range(pages):
        for n, row in enumerate(rows(page, 40)):
            canvas.drawString(60, 780 - 18 * n, row)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def scanned(pages: int) -> bytes:
    """An A4 JPEG at 200 dpi on each page, with only two rows, so that 500 take minutes."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer)
    for page in range(pages):
        picture, jpeg = Image.new("L", (1654, 2339), 250), io.BytesIO()
        ImageDraw.Draw(picture).text((160, 200), "\n".join(rows(page, 2)), font_size=30)
        picture.save(jpeg, "JPEG")
        canvas.drawImage(ImageReader(jpeg), 0, 0, 595, 842)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def huge_picture() -> bytes:
    buffer = io.BytesIO()
    Image.new("1", (20_000, 20_000)).save(buffer, "PNG")
    return buffer.getvalue()


def zipped(*files: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, data in enumerate(files):
            archive.writestr(str(number), data)
    return buffer.getvalue()


def mailed(*files: bytes) -> bytes:
    message = EmailMessage()
    message["From"] = "billing@example.com"
    for data in files:
        message.add_attachment(data, "application", "octet-stream")
    return message.as_bytes()


def pdf_bomb() -> bytes:
    stream = zlib.compress(b" " * 400 * MEGABYTE)
    return digital(1) + b"99 0 obj <</Filter/FlateDecode>> stream\n%s\nendstream endobj" % stream


CASES: dict[str, Callable[[], bytes]] = {
    **{f"digital-{pages}": partial(digital, pages) for pages in (10, 100, 500)},
    **{f"scanned-{pages}": partial(scanned, pages) for pages in (10, 100, 500)},
    "101-megabytes": lambda: digital(1) + bytes(101 * MEGABYTE),
    "501-pages": partial(digital, 501),
    "400-megapixels": huge_picture,
    "zip-bomb": lambda: zipped(*[bytes(90 * MEGABYTE)] * 4),
    "pdf-bomb": pdf_bomb,
    "4-deep": lambda: zipped(zipped(zipped(zipped(digital(1))))),
    "501-pages-in-a-99-megabyte-mail": lambda: mailed(bytes(73 * MEGABYTE), digital(501)),
}


def measure(path: Path) -> None:
    data = path.read_bytes()
    start, cpu = time.perf_counter(), time.process_time()
    try:
        outcome = f"{sum(len(part.pages) for part in read(data))} pages"
    except InputError as error:
        outcome = error.code
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    # Not getrusage, whose peak is inherited from the parent.
    (peak,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    megabytes = int(peak) * 1024 / MEGABYTE
    print(f"| {path.name} | {outcome} | {seconds:.2f} | {cpu:.2f} | {megabytes:.0f} |")


def main(names: list[str]) -> None:
    print("| file | outcome | seconds | CPU seconds | peak MB |\n" + "| --- " * 5 + "|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            path = Path(folder, name)
            path.write_bytes(CASES[name]())
            subprocess.run([sys.executable, __file__, "--measure", path], check=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(Path(sys.argv[2]))
    else:
        main(sys.argv[1:] or list(CASES))
