import io
import threading
from dataclasses import replace
from email.message import EmailMessage
from functools import partial

import numpy as np
import psutil
import pytest
from PIL import Image

from tests import saved_forms
from tests.books import bill, together
from tests.served import eventually, problem
from tiltgrid.document.limits import Limits
from tiltgrid.reading.budget import Budget
from tiltgrid.reading.contents import contents
from tiltgrid.web import painters
from tiltgrid.web.painters import Order, UndrawableError

RED, BLUE = (1, 0, 0), (0, 0, 1)


def coloured(*colours):
    def fill(colour, canvas):
        canvas.setFillColorRGB(*colour)
        canvas.rect(0, 0, 1000, 1000, fill=1)

    return saved_forms.pdf(*(partial(fill, colour) for colour in colours))


def colour_of(jpeg):
    return tuple(round(tone / 255) for tone in Image.open(io.BytesIO(jpeg)).getpixel((50, 50)))


def image(http, document, number=1):
    return http.get(f"/documents/{document.document_id}/pages/{number}/image")


def order(data, **changes):
    return replace(Order(data, None, 1, Limits(), 3000), **changes)


def test_a_bill_shows_its_own_pages_only(http, send):
    document = send(bill(pages=(2, 3)), coloured(RED, BLUE, RED))
    answers = together(*(partial(image, http, document, number) for number in (2, 3) * 4))
    assert [colour_of(answer.content) for answer in answers] == [BLUE, RED] * 4
    assert problem(image(http, document, 1)) == (404, "not_found")


def test_the_words_lie_on_their_ink(http, hold):
    document = hold()
    grey = np.array(Image.open(io.BytesIO(image(http, document).content)).convert("L"))
    assert grey.min() < 64
    for line in http.get(f"/documents/{document.document_id}/pages/1/words").json()["lines"]:
        for word in line:
            x0, y0, x1, y1 = (np.array(word["box"]) * (grey.shape[::-1] * 2)).astype(int)
            grey[y0 - 5 : y1 + 5, x0 - 5 : x1 + 5] = 255
    assert grey.min() > 200


def test_attachments_of_one_name_show_their_own_pages(http, send):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "a@seller.example", "b@buyer.example", "Bills"
    for colour in (RED, BLUE):
        mail.add_attachment(coloured(colour), "application", "pdf", filename="scan.pdf")
    data = mail.as_bytes()
    names = [attachment.name for attachment in contents(data, Budget(Limits()))]
    documents = [send(replace(bill(), attachment=name), data) for name in names]
    assert [colour_of(image(http, one).content) for one in documents] == [RED, BLUE]


def test_a_later_page_of_a_picture():
    first, second = (Image.new("L", size) for size in ((300, 200), (200, 300)))
    data = saved_forms.saved(first, "TIFF", save_all=True, append_images=[second])
    assert Image.open(io.BytesIO(painters.paint(order(data, number=2)))).size == (200, 300)


def test_a_damaged_or_missing_original_is_named(http, send, books):
    damaged = image(http, send(bill(), b"%PDF-1.7 and no more"))
    assert problem(damaged) == (422, "page_not_drawn")
    assert "damaged" in damaged.json()["detail"]
    assert problem(image(http, books.send(bill()))) == (404, "not_found")


@pytest.mark.parametrize("limit", [{"seconds": 0.001}, {"memory_mb": 1}])
def test_a_page_past_a_limit_ends_only_its_own_drawing(limit):
    large = saved_forms.saved(Image.new("RGB", (5000, 5000)))
    with pytest.raises(UndrawableError):
        painters.paint(order(large, **limit))
    assert colour_of(painters.paint(order(coloured(RED)))) == RED


def test_a_painter_that_hangs_and_dies_holds_up_nothing_else(http, send):
    document = send(bill(), coloured(RED))
    painters.close()
    image(http, document).raise_for_status()
    (painter,) = (p for p in psutil.Process().children() if "tiltgrid.web.painting" in p.cmdline())
    painter.suspend()
    answers = []
    waiting = threading.Thread(target=lambda: answers.append(image(http, document)))
    waiting.start()
    eventually(painters._idle.empty)
    assert colour_of(image(http, document).content) == RED
    painter.kill()
    waiting.join()
    assert problem(answers[0]) == (422, "page_not_drawn")
