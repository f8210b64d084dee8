import pytest
from selenium.common.exceptions import JavascriptException
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from tests.books import LINE, OTHER_IBAN, VENDOR, bill, numbered

MARKUP = '<img src=x onerror="document.title=1"><b>'


def values(cells):
    return {name: cell.value for name, cell in cells.items()}


@pytest.fixture
def box(page):
    return lambda text: next(page.shown(word.box) for word in page.words if word.text == text)


def test_words_on_the_page_fill_the_focused_field(clerk, review, hold, books, box):
    document = review(hold(net_total="1000.00", tax_total="190.00", lines=()))
    assert "total_does_not_add_up" in clerk.reasons()
    clerk.input("fields.total").click()
    clerk.pick(box("1,190.00"))
    assert "total_does_not_add_up" not in clerk.reasons()
    clerk.sees("Read as 1190.00", ".field.total")
    clerk.input("fields.seller_name").click()
    clerk.pick(box("Halden"), box("Supplies"))
    clerk.pick(box("Ltd"), adding=True)
    clerk.input("fields.buyer_name").click()
    clerk.pick(box("INVOICE"))
    assert clerk.value("fields.buyer_name") == "INVOICE"
    clerk.press(Keys.ESCAPE)
    clerk.do("save")
    clerk.sees("Corrected by the review key", ".history")
    fields = books.newest(document).document.fields
    changed = values(fields).items() - values(document.fields).items()
    assert changed == {("total", "1190.00"), ("seller_name", "Halden Office Supplies Ltd")}
    assert (fields["total"].origin, fields["total"].box) == ("human", box("1,190.00"))
    name = fields["seller_name"].box
    assert (name.x0, name.x1) == (box("Halden").x0, box("Ltd").x1)

    clerk.click("h1")
    clerk.pick(box("1,190.00"))
    assert clerk.driver.switch_to.active_element == clerk.input("fields.total")


def test_rows_are_added_and_removed_and_the_sums_follow(clerk, review, hold, books):
    stray = {"description": "Carried forward", "amount": "40.00"}
    document = review(hold(lines=(stray, LINE | {"quantity": "3", "amount": "75.00"})))
    clerk.sees("The lines come to 115.00")
    clerk.click(".line_items .remove")
    clerk.sees("The lines come to 75.00")
    for _ in range(2):  # The first stays blank.
        clerk.click(".line_items .add")
    clerk.press("Freight")
    clerk.type("line_items.amount", "25", row=2)
    clerk.sees("Sums agree")
    clerk.click("h1")
    assert [clerk.value("line_items.amount", row) for row in range(3)] == ["75.00", "", "25.00"]
    clerk.do("approve")
    clerk.sees("Nothing to review")
    kept, added = map(values, books.newest(document).document.line_items)
    assert (kept["amount"], added) == ("75.00", {"description": "Freight", "amount": "25.00"})


def test_the_keyboard_goes_from_bill_to_bill(clerk, books):
    held = (bill(invoice_number=f"N{n}", held=["type_unsure"], pages=()) for n in range(3))
    first, second, third = map(books.send, held)
    clerk.click("a.primary")
    clerk.at_bill(first.document_id)
    clerk.do("skip")
    clerk.at_bill(second.document_id)
    clerk.do("approve")
    clerk.at_bill(third.document_id)
    clerk.do("reject")
    clerk.find("[name=note]").send_keys("Not ours", Keys.ENTER)
    clerk.at_bill(first.document_id)
    states = [books.standing(one).state for one in (first, second, third)]
    assert states == ["review", "approved", "rejected"]
    assert books.newest(third).change.note == "Not ours"


def test_enter_confirms_the_doubtful_field_that_has_the_focus(clerk, review, hold):
    review(hold(held=["issue_date_unsure", "total_unsure"]))
    clerk.press(Keys.ENTER)
    assert clerk.reasons() == {"total_unsure"}
    clerk.press(Keys.ENTER)
    clerk.sees("All checks pass")


def test_a_slip_stops_an_approval(clerk, review, hold, books):
    document = review(hold())
    clerk.type("fields.issue_date", "the 32nd")
    clerk.do("approve")
    clerk.sees("This is not a date", "#notices")
    clerk.press(Keys.ESCAPE)
    clerk.reasons()
    # Typed and approved in one moment, before the clerk can have seen the check.
    script = """
        arguments[0].value = "191.00";
        arguments[0].dispatchEvent(new Event("input"));
        document.querySelector(".approve").click();
    """
    clerk.driver.execute_script(script, clerk.input("fields.total"))
    clerk.sees("do not make 191.00", "#notices")
    assert books.standing(document).revision == 1


def test_a_vendor_is_picked_and_a_copy_and_a_new_account_are_confirmed(clerk, review, hold, books):
    books.send(bill(seller_name="Trading name", seller_tax_id=None, iban=None))
    books.load("vendors", VENDOR)
    document = review(hold(seller_name="Trading name", seller_tax_id=None, iban=OTHER_IBAN))
    assert "unknown_vendor" in clerk.reasons()
    clerk.find("[name='fields.vendor']").send_keys("muel")
    clerk.sees("MUELLER UND SOEHNE", ".options")
    clerk.press(Keys.ENTER)
    assert clerk.reasons() == {"type_unsure", "duplicate", "bank_account_changed"}
    clerk.click("[name=duplicate]")
    clerk.do("approve")
    clerk.sees("Confirm this first", "#notices")
    assert books.standing(document).state == "review"
    clerk.press(Keys.SPACE)
    clerk.do("approve")
    clerk.sees("Nothing to review")
    newest = books.newest(document)
    assert (newest.state, newest.booking.vendor_id) == ("approved", "V-1")


def test_an_approved_bill_is_revised_withdrawn_rejected_and_reopened(clerk, books, http):
    books.send(numbered(1))
    document = books.send(bill(pages=()))
    clerk.open("approved")
    clerk.click("tr.link td")
    clerk.at_bill(document.document_id)
    clerk.sees("This bill has no pages")
    clerk.do("revise")
    clerk.type("fields.invoice_number", "R-18")
    clerk.do("approve")
    clerk.sees("Invoice number: R-2026/17 R-18", ".history")
    for action, then in (("withdraw", "withdrew this: Why"), ("reject", "Nothing to review")):
        clerk.do(action)
        clerk.find("[name=note]").send_keys("Why", Keys.ENTER)
        clerk.sees(then)
    clerk.click("[href='#/rejected']")
    clerk.click("tr.link a")
    clerk.do("reopen")
    clerk.sees("In review", ".state")
    steps = http.get(f"/documents/{document.document_id}/history").json()["revisions"]
    assert [one["change"] for one in steps[1:]] == ["revised", "withdrawn", "rejected", "reopened"]


def test_a_long_list_has_pages_with_the_newest_approved_first(clerk, books):
    for number in range(52):
        books.send(numbered(number))
    clerk.open("approved")
    clerk.click(".sheet > .choices button")
    clerk.until(lambda: clerk.texts("tr.link a") == ["Seller 1", "Seller 0"])


def test_what_is_no_bill_needs_a_type_before_its_approval(clerk, review, hold, books):
    document = review(hold("other", held=["not_a_bill"]))
    clerk.do("approve")
    clerk.sees("This cannot be approved yet", "#notices")
    Select(clerk.input("fields.type")).select_by_value("invoice")
    clerk.do("approve")
    clerk.sees("Nothing to review")
    assert books.newest(document).document.type == "invoice"


def test_a_page_that_cannot_be_drawn_leaves_the_form_usable(clerk, review, send):
    review(send(bill(held=["type_unsure"]), b"%PDF-1.7 and no more"))
    clerk.sees("The PDF is damaged", ".page")
    clerk.do("approve")
    clerk.sees("Nothing to review")


def test_a_documents_text_stays_text(clerk, review, hold, books):
    books.load("vendors", VENDOR | {"tax_ids": []})
    document = hold(source=MARKUP, seller_name=MARKUP, lines=[LINE | {"description": MARKUP}])
    clerk.sees(MARKUP, ".bills a")
    assert not clerk.all("main img, main b")
    review(document)
    for place in ("h1", ".title small", ".reasons"):
        clerk.sees(MARKUP, place)
    assert clerk.value("line_items.description") == MARKUP
    assert not clerk.all("main img:not(.page img), main b")
    with pytest.raises(JavascriptException, match="CSP"):
        clerk.driver.execute_script("document.body.innerHTML = '<b>'")
