from decimal import Decimal

import pytest

from tests.sketches import codes, document, documents, values

HEAD = """
{seller_name Nordlicht Papier GmbH}
{seller_address Hafenweg 3}
{seller_address 20457 Hamburg}
Rechnung Nr.:{invoice_number R-2041}      Datum {issue_date 14.03.2026}
"""
ROWS = """
{d Toner schwarz}      {q 2}      {p 40,00}      {a 80,00}
{d Papier A4}          {q 4}       {p 5,00}      {a 20,00}
"""
SUMS = """
Netto                    {net_total,base 100,00}
MwSt {rate 19}%           {tax_total,tax 19,00}
Gesamt                   {total 119,00} €
"""
BILL = HEAD + ROWS + SUMS


def test_a_clean_bill_is_read_whole_and_approved():
    bill = document(BILL)
    assert values(bill.fields) == {
        "invoice_number": "R-2041",
        "issue_date": "2026-03-14",
        "currency": "EUR",
        "seller_name": "Nordlicht Papier GmbH",
        "seller_address": "Hafenweg 3 20457 Hamburg",
        "net_total": "100.00",
        "tax_total": "19.00",
        "total": "119.00",
    }
    assert [values(row) for row in bill.line_items] == [
        {"description": "Toner schwarz", "quantity": "2", "unit_price": "40.00", "amount": "80.00"},
        {"description": "Papier A4", "quantity": "4", "unit_price": "5.00", "amount": "20.00"},
    ]
    assert [values(row) for row in bill.tax_lines] == [
        {"rate": "19", "base": "100.00", "amount": "19.00"}
    ]
    assert bill.decision == "approved"


def test_a_value_inside_a_word_has_its_own_box():
    box = document(BILL).fields["invoice_number"].box
    assert (box.x0, box.x1) == pytest.approx((0.13, 0.19))


@pytest.mark.parametrize(
    ("printed", "changed", "reason"),
    [
        ("{total 119,00}", "{total 129,00}", "total_does_not_add_up"),
        ("{a 20,00}", "{a 25,00}", "lines_do_not_add_up"),
        ("{rate 19}", "{rate 7}", "tax_does_not_match_rate"),
        ("{tax_total,tax 19,00}", "{tax 18,00}   {tax_total 19,00}", "taxes_do_not_add_up"),
        ("€", "€   {amount_due 99,00}", "amount_due_does_not_add_up"),
        ("€", "€\nIBAN {iban DE89 3704 0044 0532 0130 01}", "iban_checksum"),
        ("€", "€\nIBAN DE89 3704 0044 0532 0130 00", "iban_unsure"),
        ("€", "€\nUSt-IdNr. {seller_tax_id DE136695977}", "seller_tax_id_checksum"),
        ("€", "€\nZahlbar bis {due_date 01.03.2026}", "due_before_issue"),
        ("{invoice_number R-2041}", "{invoice_number=0 R-2041}", "invoice_number_unsure"),
        ("Datum", "Auftrag {invoice_number=8 7731}   Datum", "invoice_number_unsure"),
        ("{issue_date 14.03.2026}", "März 2026", "issue_date_missing"),
        ("{issue_date 14.03.2026}", "{issue_date März 2026}", "issue_date_missing"),
    ],
)
def test_one_fault_holds_the_bill(printed, changed, reason):
    bill = document(BILL.replace(printed, changed))
    assert reason in codes(bill)
    assert bill.decision == "review"


def test_a_look_alike_is_held():
    assert codes(document(BILL, type="other")) == ["not_a_bill"]


@pytest.mark.parametrize("caption", ["Gegeben", "Alter Saldo", "Mit Skonto"])
def test_the_sums_overrule_a_likelier_figure_that_is_not_the_total(caption):
    bill = document(BILL.replace("{total ", "{total=0 ") + f"{caption}   {{total=2 116,62}}")
    assert bill.fields["total"].value == "119.00"


def test_the_sums_drop_a_carried_sum_and_find_a_faint_row():
    carried = ROWS.replace("{a 20,00}", "{a=-1 20,00}") + "Übertrag       {a=1 100,00}"
    bill = document(HEAD + carried, SUMS)
    assert [row["amount"].value for row in bill.line_items] == ["80.00", "20.00"]
    assert bill.pages == (1, 2)


def test_the_priced_parts_of_a_package_are_no_rows():
    parts = "{d Logis}    {a 70,00}\n{d Frühstück}    {a 30,00}\n"
    bill = document(HEAD + "{d Übernachtung}    {a 100,00}\n" + parts + SUMS)
    assert list(map(values, bill.line_items)) == [
        {"description": "Übernachtung", "amount": "100.00"}
    ]
    assert bill.decision == "approved"


def test_rows_that_happen_to_add_up_to_the_one_above_are_kept():
    rows = "{d Hose}    {a 50,00}\n{d Hemd}    {a 30,00}\n{d Schal}    {a 20,00}\n"
    assert len(document(HEAD + rows + SUMS).line_items) == 3


def test_a_tax_class_that_ran_into_its_amount_is_cut_off():
    bill = document(BILL.replace("{a 20,00}", "{a 20,001}"))
    assert (bill.line_items[1]["amount"].value, bill.decision) == ("20.00", "approved")


@pytest.mark.parametrize(("figure", "discount"), [("10,00", "10.00"), ("11,00", None)])
def test_a_faint_discount_is_taken_only_if_it_makes_the_sums_hold(figure, discount):
    rows = ROWS + f"{{d Hefter}}    {{a 10,00}}\nNachlass    {{discount_total=-2 {figure}}}"
    bill = document(HEAD + rows + SUMS)
    assert values(bill.fields).get("discount_total") == discount
    assert ("lines_do_not_add_up" in codes(bill)) == (discount is None)


def test_a_reverse_charge_bill_keeps_its_zero_tax():
    sums = """
Netto   {net_total,base 100,00}
USt {rate 0}% Reverse Charge   {tax_total,tax 0,00}
Gesamt   {total 100,00} €
"""
    bill = document(HEAD + ROWS + sums)
    assert (bill.fields["tax_total"].value, bill.decision) == ("0.00", "approved")


def test_the_buyers_numbers_are_not_the_sellers():
    bill = document(BILL + "Ihre USt-IdNr. {buyer_tax_id,seller_tax_id=-1 DE136695976}")
    assert bill.fields["buyer_tax_id"].value == "DE136695976"
    assert "seller_tax_id" not in bill.fields


@pytest.mark.parametrize(
    ("ending", "total"),
    [
        ("Retención I.R.P.F. 15%   -15,00\n{total 104,00} €", "104.00"),
        ("{total 119,00} €\nRitenuta d'acconto   15,00\n{amount_due 104,00}", "119.00"),
    ],
    ids=["before the total", "after it"],
)
def test_a_withheld_tax_explains_the_sums_and_leaves_the_tax_as_printed(ending, total):
    bill = document(BILL.replace("Gesamt                   {total 119,00} €", ending))
    read = values(bill.fields)
    assert (read["withheld_tax"], read["tax_total"], read["total"]) == ("15.00", "19.00", total)
    assert bill.decision == "approved"


def test_an_account_that_is_debited_is_not_the_sellers():
    bill = document(BILL + "Der Betrag wird abgebucht von\nIBAN DE89 3704 0044 0532 0130 00")
    assert ("iban" in bill.fields, bill.decision) == (False, "approved")


def test_a_tip_is_no_part_of_the_total():
    bill = document(BILL + "Trinkgeld   {tip 6,00}\nKarte   {total=0,amount_due 125,00}")
    assert (bill.fields["total"].value, bill.fields["tip"].value) == ("119.00", "6.00")


@pytest.mark.parametrize(
    ("total", "value", "currency"),
    [("1,200} JPY", "1200.00", "JPY"), ("1.250} KWD", "1.25", "KWD")],
)
def test_a_currency_says_what_three_digits_after_a_mark_are(total, value, currency):
    read = values(document(f"{{d Tea}}   {{a {total}\nTotal   {{total {total}").fields)
    assert (Decimal(read["total"]), read["currency"]) == (Decimal(value), currency)


def test_of_two_currencies_the_totals_is_the_bills():
    bill = document(BILL + "Zur Information: CHF 112,40\nKurs CHF 0,9445")
    assert bill.fields["currency"].value == "EUR"


def test_a_tax_table_beside_the_rows_adds_no_row():
    rows = ROWS.replace("{a 20,00}", "{a 20,00}     {rate 19}%   {tax,a=-1 19,00}")
    bill = document(HEAD + rows + "{net_total 100,00}\n{total 119,00} €")
    assert [row["amount"].value for row in bill.line_items] == ["80.00", "20.00"]


def test_descriptions_wrap_above_and_below_their_figures():
    rows = """
{d^ Wartung der Anlage}
{d im Nordflügel}        {a 80,00}
{d mit Ersatzteilen}
{d^ Anfahrt}
{d und Abfahrt}          {a 20,00}
"""
    assert [row["description"].value for row in document(HEAD + rows + SUMS).line_items] == [
        "Wartung der Anlage im Nordflügel mit Ersatzteilen",
        "Anfahrt und Abfahrt",
    ]


@pytest.mark.parametrize(
    ("row", "quantity", "price"),
    [
        ("{q=1 1}    {d Toner}     {q=0 2}     {p 50,00}    {a 100,00}", "2", "50.00"),
        ("{d Toner}     {p 250,00}    {a 100,00}", "2", "50.00"),
        ("{d Toner}   {q 1} {p 100,00}    {a 100,00}", "1", "100.00"),
    ],
    ids=["position number", "lost space", "space that is no thousands mark"],
)
def test_quantity_and_price_are_those_that_give_the_amount(row, quantity, price):
    [line] = document(f"{HEAD}{row}{SUMS}").line_items
    assert (line["quantity"].value, line["unit_price"].value) == (quantity, price)


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("1 234,50", "1234.50"),
        ("1′234.50", "1234.50"),
        ("-5,00", "-5.00"),
        ("−5,00", "-5.00"),
        ("5,00-", "-5.00"),
        ("(5,00)", "-5.00"),
        ("5,00 CR", "-5.00"),
        ("-€5,00", "-5.00"),
        ("12, 50", "12.50"),
    ],
)
def test_a_number_is_read_across_its_tokens(printed, value):
    [line] = document(f"{HEAD}{{d Posten}}      {{a {printed}}}").line_items
    assert line["amount"].value == value


def test_a_dash_between_words_is_no_minus():
    [line] = document(HEAD + "{d Kaffee} - {a 3,50}").line_items
    assert line["amount"].value == "3.50"


@pytest.mark.parametrize(
    ("sign", "seen_as"), [("-", "invoice"), ("-", "credit_note"), ("", "credit_note")]
)
def test_a_credit_note_has_positive_amounts(sign, seen_as):
    sketch = BILL
    for figure in ("40,00", "80,00", "5,00", "20,00", "100,00", "19,00", "119,00"):
        sketch = sketch.replace(f" {figure}}}", f" {sign}{figure}}}")
    credit = document(sketch, type=seen_as)
    assert credit.type == "credit_note"
    assert values(credit.fields) == values(document(BILL).fields)
    assert list(map(values, credit.line_items)) == list(map(values, document(BILL).line_items))


def test_prices_with_tax_included_add_up_and_the_net_is_marked_as_derived():
    sums = "Summe EUR    {total 100,00}\ndarin MwSt {rate 19}%   {tax 15,97}"
    bill = document(HEAD + ROWS + sums, type="receipt")
    assert (bill.fields["net_total"].value, bill.fields["net_total"].origin) == ("84.03", "derived")
    assert bill.decision == "approved"


def test_tax_rounded_by_line_is_kept_as_printed():
    bill = document(BILL.replace("19,00", "19,01"))
    assert bill.fields["tax_total"].value == "19.01"
    assert bill.decision == "approved"


def test_a_prepayment_explains_the_amount_due():
    bill = document(BILL + "Anzahlung   {prepaid -50,00}\nOffen   {amount_due 69,00}")
    assert (bill.fields["prepaid"].value, bill.decision) == ("50.00", "approved")


@pytest.mark.parametrize(
    ("other_date", "read", "decision"),
    [
        ("", None, "review"),
        ("25/04/2026", "2026-04-03", "approved"),
        ("04/25/2026", "2026-03-04", "approved"),
    ],
)
def test_an_open_day_order_holds_the_bill(other_date, read, decision):
    sketch = f"""
{{seller_name Lumen Works}}     No. {{invoice_number 5512}}
{{issue_date 03/04/2026}}       {other_date}
{{d Lamp}}    {{a 10.00}}
{{total 10.00}} CAD
"""
    bill = document(sketch)
    assert bill.decision == decision
    assert read in (None, bill.fields["issue_date"].value)


def test_a_bare_dollar_without_a_country_is_no_currency():
    bill = document("{seller_name Lumen Works}\n${total 10.00}")
    assert "currency" not in bill.fields
    assert "currency_missing" in codes(bill)


def test_an_iban_is_read_to_its_end_across_a_line_break():
    bill = document(BILL + "IBAN {iban DE89 3704 0044}\n{iban=-2 0532 0130 00}")
    assert bill.fields["iban"].value == "DE89370400440532013000"


def test_a_stack_of_bills_comes_out_as_several_documents():
    second = BILL.replace("R-2041", "R-2042")
    found = documents(HEAD + ROWS, SUMS, second, first_pages=(1, 3))
    assert [(d.pages, d.fields["invoice_number"].value) for d in found] == [
        ((1, 2), "R-2041"),
        ((3,), "R-2042"),
    ]


def test_a_copy_in_the_same_file_is_no_second_bill():
    [bill] = documents(BILL, BILL, first_pages=(1, 2))
    assert (bill.pages, len(bill.line_items), bill.decision) == ((1, 2), 2, "approved")


def test_a_repeated_letterhead_does_not_split_a_bill():
    [bill] = documents(HEAD + ROWS, HEAD + SUMS, first_pages=(1, 2))
    assert (bill.pages, bill.decision) == ((1, 2), "approved")


def test_a_second_total_that_cannot_be_parted_from_the_first_holds_the_bill():
    [bill] = documents(BILL, "Parkschein   {total=2 4,50}", first_pages=(1, 2))
    assert bill.fields["total"].value == "119.00"
    assert codes(bill) == ["may_be_two_bills"]


@pytest.mark.parametrize(("total", "lines"), [("109,00", 1), ("118,00", 2)])
def test_the_total_says_whether_two_tax_lines_alike_are_one(total, lines):
    tax = "GST {rate 9}%   {tax 9,00}\n"
    bill = document(f"{HEAD}{ROWS}Netto {{net_total 100,00}}\n{tax}{tax}{{total {total}}} €")
    assert (len(bill.tax_lines), bill.decision) == (lines, "approved")


def test_a_unit_stays_in_its_row():
    rows = ROWS.replace("      {p ", " {line_items.unit Stk}      {p ")
    assert [row["unit"].value for row in document(HEAD + rows + SUMS).line_items] == ["Stk", "Stk"]


def test_a_name_that_may_run_on_is_safe_only_when_printed_again():
    open_ended = BILL.replace(" GmbH}", "} Filiale Nord")
    assert codes(document(open_ended)) == ["seller_name_unsure"]
    assert codes(document(open_ended + "Ihre {seller_name Nordlicht Papier}")) == []


@pytest.mark.parametrize(
    "head",
    [
        "{seller_name Nordlicht Papier GmbH} Filiale Nord",
        "{seller_name,value_start=-1 Nordlicht Papier GmbH}\n{seller_name,value_start=-1 Filiale}",
        "{seller_name,value_start=-1 PAPYRA}\n{seller_name,value_start=-1 Nordlicht Papier GmbH}",
        "{seller_name,value_start=-1 Nordlicht Papier}\n{seller_name,value_start=-1 GmbH}",
    ],
)
def test_a_legal_name_is_parted_from_the_trading_name_beside_it(head):
    bill = document(BILL.replace("{seller_name Nordlicht Papier GmbH}", head))
    assert bill.fields["seller_name"].value == "Nordlicht Papier GmbH"


@pytest.mark.parametrize(("buyer", "held"), [("", []), ("Austin, TX 78701", ["currency_unsure"])])
def test_an_invoice_without_a_currency_is_safe_only_at_home(buyer, held):
    plain = BILL.replace(" €", "") + "{seller_tax_id DE136695976}\n" + buyer
    assert (document(plain).fields["currency"].value, codes(document(plain))) == ("EUR", held)


@pytest.mark.parametrize(("rate", "held"), [("19", []), ("7", ["tax_total_unsure"])])
def test_a_faint_tax_is_safe_if_it_is_its_rates_share_of_the_total(rate, held):
    rows = ROWS.replace("{p 5,00}      {a 20,00}", "{p 9,75}      {a 39,00}")
    sums = f"Gesamt {{total 119,00}} €\ninkl. {{rate {rate}}}% MwSt {{tax=1 19,00}}"
    assert codes(document(HEAD + rows + sums)) == held


def test_a_code_column_and_unnoticed_factors_are_told_by_place_and_product():
    rows = "{d TON_9001}     {d Toner}     2,0000     50,0000     {a 100,00}"
    (row,) = document(HEAD + rows + SUMS).line_items
    assert values(row) == {
        "description": "Toner",
        "product_code": "TON_9001",
        "quantity": "2",
        "unit_price": "50.00",
        "amount": "100.00",
    }


def test_a_page_with_neither_date_nor_total_is_no_bill():
    assert codes(document("Visit our {seller_name new showroom}", type="receipt")) == ["not_a_bill"]
