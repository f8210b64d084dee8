"""Why a file cannot be read."""

from tiltgrid.document.errors import InputError


class EmptyFileError(InputError):
    code = "empty_file"


class UnknownFormatError(InputError):
    code = "unknown_format"


class DamagedFileError(InputError):
    code = "damaged_file"


class PasswordRequiredError(InputError):
    code = "password_required"


class NoDocumentError(InputError):
    """A mail or archive that holds nothing that could be a bill."""

    code = "no_document"


class LimitError(InputError):
    """The file may be sound, but it asks for more work than `Limits` allows."""


class FileTooLargeError(LimitError):
    code = "file_too_large"


class TooManyPagesError(LimitError):
    code = "too_many_pages"


class PageTooLargeError(LimitError):
    code = "page_too_large"


class UnpackedTooLargeError(LimitError):
    code = "unpacked_too_large"


class NestedTooDeepError(LimitError):
    code = "nested_too_deep"


class TimeLimitError(LimitError):
    code = "time_limit"
