"""The files in a ZIP archive."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from tiltgrid.document.errors import InputError
from tiltgrid.reading.attachment import Attachment
from tiltgrid.reading.budget import Budget
from tiltgrid.reading.errors import DamagedFileError, PasswordRequiredError, UnknownFormatError

_LITTER = re.compile(
    r"(^|[/\\])(__MACOSX/.*|\._[^/]*|\.DS_Store|\.directory|Thumbs\.db|desktop\.ini|)$", re.I
)
_OFFICE = {"[Content_Types].xml", "META-INF/manifest.xml"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError)
_ENCRYPTED = 1


def unpack(data: bytes, budget: Budget) -> Iterator[Attachment]:
    budget.check_entries(data.count(b"PK\x01\x02"))
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE as error:
        raise DamagedFileError("The archive is damaged or incomplete.") from error
    with archive:
        if _OFFICE.intersection(archive.namelist()):
            raise UnknownFormatError("This is an office document. Save it as a PDF.")
        entries = [entry for entry in archive.infolist() if not _LITTER.search(entry.filename)]
        budget.spend_unpacked(sum(entry.file_size for entry in entries))
        for entry in entries:
            yield Attachment(entry.filename, _content(archive, entry, budget))


def _content(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, budget: Budget
) -> bytes | InputError:
    if entry.flag_bits & _ENCRYPTED:
        return PasswordRequiredError("The archive has a password. Send a copy without one.")
    # zipfile cannot bound what the other methods unpack to.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return UnknownFormatError("The archive is packed by a rare method. Use Deflate.")
    budget.check_size(entry.file_size)
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except _DAMAGE:
        return DamagedFileError("The file is damaged in its archive.")
