from functools import partial

import pytest

from tests.books import LINE, VENDOR, bill, together
from tiltgrid.payables import master_data, policy, review

TONER = {"product_code": "TN-200", "description": "Black toner", "quantity": 10, "unit_price": 25}
PAPER = {"description": "Paper A4", "quantity": 5, "unit_price": 4}
ORDER = {"number": "PO-9", "vendor_id": "V-1", "currency": "EUR", "lines": [TONER, PAPER]}


def on_order(number="A", *, line=(), **header):
    header = {"purchase_order": "po 9", "lines": [LINE | dict(line)]} | header
    return bill(invoice_number=number, **header)


def faults(document):
    return " ".join(one.message for one in document.reasons if one.code == "order_mismatch")


@pytest.fixture(autouse=True)
def _loaded(books):
    books.load("vendors", VENDOR)
    books.load("orders", ORDER, ORDER | {"number": "PO-10", "vendor_id": "V-2"})


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"purchase_order": None, "line": {"description": "Anything"}},
        {"line": {"description": "Cartridge", "product_code": "tn200"}},
        {"line": {"description": "Cartridge TN-200"}},
        {"line": {"unit_price": "50.00", "discount": "50"}},
        {"line": {"unit_price": "20.00", "amount": "80.00"}},
        {"lines": []},
    ],
)
def test_a_bill_within_its_order_passes(books, values):
    assert books.send(on_order(**values)).reasons == ()


@pytest.mark.parametrize(
    ("values", "fault"),
    [
        ({"purchase_order": "PO-11"}, "PO-11 is not an open order"),
        ({"purchase_order": "PO-10"}, "went to the vendor V-2"),
        ({"currency": "USD"}, "in EUR, not in USD"),
        ({"line": {"description": "Office chair"}}, "line 1, it is not on the order"),
        ({"line": {"amount": "102.00"}}, "price is 25.50, but 25.00 was ordered"),
        ({"line": {"quantity": "10.5"}}, "quantity is 10.5, but 10 is left"),
        ({"lines": [LINE] * 3}, "line 3, the quantity is 4, but 2 is left"),
        ({"lines": [], "net_total": "271.00"}, "net amount is 271.00, but 270.00 is left"),
    ],
)
def test_a_bill_beyond_its_order_is_held(books, values, fault):
    assert fault in faults(books.send(on_order(**values)))


def test_the_policy_sets_the_tolerances(books):
    rules = policy.Policy(price_tolerance_percent=2, quantity_tolerance_percent=10)
    books.do(policy.save, rules, "admin")
    assert "price is 25.60" in faults(books.send(on_order("A", line={"amount": "102.40"})))
    assert not faults(books.send(on_order("B", line={"quantity": "11", "amount": "280.50"})))


def test_earlier_bills_use_the_order_up_and_credits_and_withdrawals_give_back(books):
    first, second, third = (books.send(on_order(number)) for number in "ABC")
    assert (faults(first), faults(second)) == ("", "")
    assert "quantity is 4, but 2 is left" in faults(third)
    books.send(on_order("D", type="credit_note"))
    assert not faults(books.send(on_order("E")))
    books.act(review.withdraw, first)
    assert not faults(books.act(review.recheck, third))


def test_bills_without_lines_use_the_order_up_too(books):
    sent = [books.send(on_order(number, lines=[])) for number in "ABC"]
    assert list(map(faults, sent))[1:] == [
        "",
        "Order PO-9: the net amount is 100.00, but 70.00 is left to bill.",
    ]


def test_bills_from_before_the_order_was_loaded_count(books):
    books.do(master_data.remove, "orders")
    books.send(on_order("A", line={"quantity": "8"}))
    books.load("orders", ORDER)
    assert "2 is left" in faults(books.send(on_order("B")))


def test_one_product_on_two_lines_of_an_order(books):
    books.load("orders", ORDER | {"lines": [TONER | {"quantity": 3}, TONER | {"quantity": 5}]})
    sent = [books.send(on_order(number)) for number in "ABC"]
    assert [bool(faults(one)) for one in sent] == [False, False, True]


def test_bills_that_arrive_at_once_cannot_overdraw_an_order(books):
    sent = together(*(partial(books.send, on_order(number)) for number in "ABCD"))
    assert sorted(bool(faults(one)) for one in sent) == [False, False, True, True]
