from functools import partial

import pytest

from tests.books import IBAN, OTHER_IBAN, OUR_VAT, VAT, VENDOR, bill, together, typed
from tests.sketches import codes
from tiltgrid.payables import policy, review
from tiltgrid.payables.edits import Edits
from tiltgrid.payables.errors import BadValueError, UnconfirmedError
from tiltgrid.payables.revision import Booking

CHANGED = "bank_account_changed"
US = {"id": "C-1", "names": ["Kunde Aktiengesellschaft"], "tax_ids": [OUR_VAT]}


def test_a_known_vendor_is_booked_as_master_data_says(books):
    books.load("vendors", VENDOR | {"account": "4930", "tax_code": "V19"})
    books.load("companies", US)
    assert books.newest(books.send(bill())).booking == Booking(
        vendor_id="V-1",
        company_id="C-1",
        account="4930",
        tax_code="V19",
        iban_verified=True,
        pay_to_iban=IBAN,
    )


@pytest.mark.parametrize(
    ("seller", "vendor_id"),
    [
        ({"seller_name": "Anything", "iban": None}, "V-1"),
        ({"seller_tax_id": None, "iban": None}, "V-1"),
        ({"seller_tax_id": "201/113/40209", "iban": None}, "V-1"),
        ({"seller_tax_id": None, "seller_name": "Müller & Söhne Bürobedarf"}, "V-1"),
        ({"seller_tax_id": None, "seller_name": "Client of the same factor"}, None),
        ({"seller_tax_id": "ATU13585627", "iban": None}, None),
        ({"seller_tax_id": "PL5260250995", "seller_name": "?", "iban": None}, "V-2"),
        ({"seller_tax_id": OUR_VAT, "seller_name": "Branch", "iban": None}, None),
        ({"seller_tax_id": OUR_VAT, "seller_name": "Branch South", "iban": None}, "V-4"),
        ({"seller_tax_id": OUR_VAT, "seller_name": "Branch", "iban": OTHER_IBAN}, "V-3"),
    ],
)
def test_which_vendor_a_seller_is(books, seller, vendor_id):
    books.load(
        "vendors",
        VENDOR,
        {"id": "V-2", "names": ["Polska"], "tax_ids": ["526-025-09-95"]},
        {"id": "V-3", "names": ["Branch North"], "tax_ids": [OUR_VAT], "ibans": [OTHER_IBAN]},
        {"id": "V-4", "names": ["Branch South"], "tax_ids": [OUR_VAT]},
    )
    stored = books.newest(books.send(bill(**seller)))
    assert stored.booking.vendor_id == vendor_id
    assert codes(stored.document) == ([] if vendor_id else ["unknown_vendor"])


@pytest.mark.parametrize(
    ("buyer", "company_id", "reasons"),
    [
        ({"buyer_name": "Accounts payable", "buyer_tax_id": OUR_VAT}, "C-1", []),
        ({"buyer_name": "KUNDE"}, "C-1", []),
        ({"buyer_name": None, "type": "receipt"}, "C-1", []),
        ({"buyer_name": "Neighbour AG"}, None, ["unknown_buyer"]),
        ({"buyer_name": "Kunde GmbH"}, None, ["unknown_buyer"]),
        ({"buyer_tax_id": VAT}, None, ["unknown_buyer"]),
        ({"buyer_name": None}, None, ["unknown_buyer"]),
    ],
)
def test_a_bill_to_another_company_is_held(books, buyer, company_id, reasons):
    books.load("companies", US)
    stored = books.newest(books.send(bill(**buyer)))
    assert (stored.booking.company_id, codes(stored.document)) == (company_id, reasons)


def test_an_account_that_master_data_lacks_is_always_held_and_never_paid(books):
    books.load("vendors", VENDOR)
    for number in "AB":
        held = books.send(bill(invoice_number=number, iban=OTHER_IBAN))
        assert codes(held) == [CHANGED]
        with pytest.raises(UnconfirmedError, match=CHANGED):
            books.act(review.approve, held, confirm=["duplicate"])
        books.act(review.approve, held, confirm=[CHANGED])
    sent = [event["document"] for event in books.events()]
    assert [(one["iban_verified"], one["pay_to_iban"]) for one in sent] == [(False, None)] * 2


def test_a_vendors_name_over_another_tax_number_and_account_needs_confirming(books):
    books.load("vendors", VENDOR)
    held = books.send(bill(seller_tax_id=OUR_VAT, iban=OTHER_IBAN))
    assert codes(held) == ["unknown_vendor", CHANGED]


@pytest.mark.parametrize("seller", [{}, {"seller_tax_id": None}, {"seller_name": "New name"}])
def test_without_master_data_earlier_approved_bills_tell_the_account(books, seller):
    books.erase(books.send(bill()), force=True)
    first, second = (books.send(bill(invoice_number=n, iban=OTHER_IBAN, **seller)) for n in "AB")
    assert (codes(first), codes(second)) == ([CHANGED], [CHANGED])
    books.act(review.approve, first, confirm=[CHANGED])
    assert codes(books.send(bill(invoice_number="C", iban=OTHER_IBAN, **seller))) == []
    assert not any(event["document"]["iban_verified"] for event in books.events())


def test_the_account_of_a_withdrawn_bill_is_forgotten(books):
    books.send(bill())
    held = books.send(bill(invoice_number="A", iban=OTHER_IBAN))
    books.act(review.withdraw, books.act(review.approve, held, confirm=[CHANGED]))
    assert codes(books.send(bill(invoice_number="B", iban=OTHER_IBAN))) == [CHANGED]


def test_of_two_accounts_that_arrive_at_once_one_is_held(books):
    both = [bill(invoice_number="A"), bill(invoice_number="B", iban=OTHER_IBAN)]
    sent = together(*(partial(books.send, one) for one in both))
    assert sorted(map(codes, sent)) == [[], [CHANGED]]


@pytest.mark.parametrize(
    ("rules", "reasons"),
    [
        ({"ceiling": "119"}, []),
        ({"ceiling": "118.99"}, ["over_ceiling"]),
        ({"ceiling": "0"}, ["over_ceiling"]),
        ({"ceiling": "100", "currency_ceilings": {"EUR": "200"}}, []),
        ({"currency_ceilings": {"JPY": "1"}}, []),
    ],
)
def test_a_total_over_the_ceiling_is_held(books, rules, reasons):
    books.do(policy.save, policy.Policy(**rules), "admin")
    assert codes(books.send(bill())) == reasons


def test_a_recheck_picks_up_master_data_that_came_later(books):
    books.load("vendors", {"id": "V-9", "names": ["Somebody"]})
    held = books.send(bill())
    books.load("vendors", VENDOR)
    rechecked = books.act(review.recheck, held)
    assert (codes(held), codes(rechecked)) == (["unknown_vendor"], ["awaiting_approval"])
    assert (books.newest(held).booking.pay_to_iban, books.events()) == (IBAN, [])


def test_a_vendor_that_a_clerk_picks_stays_and_vouches_only_for_its_own_accounts(books):
    books.load("vendors", {"id": "V-9", "names": ["Holding"], "ibans": [OTHER_IBAN]})
    held = books.send(bill())
    with pytest.raises(BadValueError, match="no vendor"):
        books.act(review.correct, held, Edits(vendor_id="V-8"))
    picked = books.act(review.correct, held, Edits(vendor_id="V-9"))
    assert codes(picked) == [CHANGED]
    books.act(review.approve, picked, typed(iban=OTHER_IBAN))
    booking = books.newest(held).booking
    assert (booking.vendor_id, booking.pay_to_iban) == ("V-9", OTHER_IBAN)
