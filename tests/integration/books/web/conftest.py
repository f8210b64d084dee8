import io
from dataclasses import replace

import pytest

from tests import saved_forms
from tests.books import bill
from tests.clerk import Clerk
from tiltgrid.reading.files import read


@pytest.fixture
def clerk(browser, url, books):
    """Signed in as `the review key`."""
    return Clerk(browser, url).sign_in("review")


@pytest.fixture
def send(books, context):
    """Stores a document with the file that it is to be from."""

    def with_original(document, data, source="bill.pdf"):
        job_id = books.new_job(source)
        context.backends.store.put(job_id, io.BytesIO(data), len(data))
        (stored,) = books.run(job_id, document)
        return stored

    return with_original


@pytest.fixture(scope="session")
def page():
    """The words of `saved_forms.digital`."""
    ((one,),) = (part.pages for part in read(saved_forms.digital()))
    return one


@pytest.fixture
def hold(send, page):
    """Puts a bill into review, with the picture and words of `page`."""

    def held(*arguments, source="bill.pdf", held=("type_unsure",), **values):
        document = replace(bill(*arguments, held=held, **values), read_pages=(page,))
        return send(document, saved_forms.digital(), source)

    return held


@pytest.fixture
def review(clerk):
    def open_bill(document):
        clerk.open(f"bills/{document.document_id}")
        clerk.at_bill(document.document_id)
        return document

    return open_bill
