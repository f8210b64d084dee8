import io
import zipfile
from datetime import date
from decimal import Decimal

import openpyxl
import pytest
from pydantic import TypeAdapter, ValidationError

from tiltgrid.payables.master_files import MOST_MB, MasterDataError, read, sheets
from tiltgrid.payables.master_files.records import Company, Order, OrderLine, Vendor, each_once

DE, FR = "DE89370400440532013000", "FR1420041010050500013M02606"
HEADER = ["id", "name", "tax_id", "iban", "account", "tax_code"]
ROWS = [
    ["00123", "Müller & Söhne GmbH", "DE136695976", DE, "4400", "V19"],
    ["70002", "Société Lefèvre", "FR40303265045", FR, "6060", "V20"],
    ["70003", "Total", "", "", "4530", ""],
]
VENDORS = tuple(
    Vendor(
        id=id_,
        names=[name],
        tax_ids=[tax_id] * bool(tax_id),
        ibans=[iban] * bool(iban),
        account=account,
        tax_code=code or None,
    )
    for id_, name, tax_id, iban, account, code in ROWS
)
ORDER = "PO;Vendor;Item;Qty;Price\n"


def text(*rows, delimiter=",", end="\n"):
    return "".join(delimiter.join(row) + end for row in rows or (HEADER, *ROWS))


def workbook(**by_title):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in by_title.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for (cell,) in sheet.iter_rows(max_col=1):
            cell.number_format = "00000"
    book.save(file)
    return file.getvalue()


def changed(column, change):
    return [[change(cell) if i == column else cell for i, cell in enumerate(row)] for row in ROWS]


SAVED = {
    "clean": text(),
    "semicolons": text(delimiter=";", end="\r\n"),
    "tabs": text(delimiter="\t"),
    "bars": text(delimiter=" | "),
    "old Mac line ends": text(end="\r"),
    "sep line": "sep=;\n" + text(delimiter=";"),
    "all quoted": text(*([f'"{c}"' for c in row] for row in (HEADER, *ROWS)), delimiter=";"),
    "title rows": "Vendors, 1 March 2026\nName;Harbour Books\n\n" + text(delimiter=";"),
    "capitals": text([name.upper().replace("_", " ") for name in HEADER], *ROWS),
    "German": text(["Kreditor", "Firma", "USt-IdNr.", "IBAN", "Konto", "Steuerschlüssel"], *ROWS),
    "French": text(["N° fournisseur", "Nom", "N° de TVA", "IBAN", "Compte", "Code TVA"], *ROWS),
    "Spanish": text(["Código", "Proveedor", "NIF", "IBAN", "Cuenta", "Código IVA"], *ROWS),
    "Italian": text(["Codice", "Ragione sociale", "P. IVA", "IBAN", "Conto", "Codice IVA"], *ROWS),
    "Dutch": text(["Crediteurnr", "Naam", "Btw-nummer", "IBAN", "Grootboek", "Btw-code"], *ROWS),
    "Polish": text(["Kod", "Nazwa", "NIP", "Numer rachunku", "Konto", "Kod VAT"], *ROWS),
    "Portuguese": text(["Nº", "Nome", "Contribuinte", "IBAN", "Conta", "Código IVA"], *ROWS),
    "other columns": text(*(["x", *row[::-1], "y"] for row in (HEADER, *ROWS))),
    "Windows": text(delimiter=";").encode("cp1252"),
    "BOM": text().encode("utf-8-sig"),
    "UTF-16": text(delimiter="\t").encode("utf-16"),
    "blank and total rows": text(HEADER, ROWS[0], [""] * 6, [], *ROWS[1:], ["Total", "3"]),
    "header on each page": text(HEADER, ROWS[0], HEADER, *ROWS[1:]),
    "spare delimiters": text(HEADER, *([*row, ""] for row in ROWS)),
    "floats": text(HEADER, *changed(4, lambda cell: f"{cell}.0")),
    "thousands": text(HEADER, *changed(4, lambda cell: f'"{int(cell):,}"')),
    "ids kept as text": text(HEADER, *changed(0, lambda cell: f'="{cell}"')),
    "spaced IBANs": text(
        HEADER, *changed(3, lambda c: f"{c[:4].lower()} {c[4:]}" if c else "NULL")
    ),
    "XLSX": workbook(Sheet=[["Our vendors"], [], HEADER, *ROWS]),
    "XLSX numbers": workbook(
        Sheet=[HEADER, *([int(r[0]), *r[1:4], float(r[4]), r[5]] for r in ROWS)]
    ),
    "XLSX notes first": workbook(Notes=[["Read me"]], Data=[HEADER, *ROWS]),
    "XLSX of all kinds": workbook(Companies=[HEADER[:2], ["1", "Us"]], Suppliers=[HEADER, *ROWS]),
}


def loaded(kind, data):
    return read(kind, data if isinstance(data, bytes) else data.encode())


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_gives_the_clean_files_records(form):
    assert loaded("vendors", SAVED[form]) == VENDORS


@pytest.mark.parametrize(
    "data",
    [
        f"id,name,iban\n1,Acme,{DE}\n2,Other,\n1,Acme Ltd,{FR}",
        f"id,name,iban\n1,Acme,{DE}\n,,{FR}\n1,Acme Ltd,",
        f"id,name 1,name 2,IBAN 1,IBAN 2\n1,Acme,Acme Ltd,{DE},{FR}",
        f'id,names,ibans\n1,Acme | Acme Ltd,"{DE}, {FR}"',
    ],
)
def test_a_vendor_with_several_names_and_accounts(data):
    assert loaded("vendors", data)[0] == Vendor(id="1", names=["Acme", "Acme Ltd"], ibans=[DE, FR])


def test_a_company_with_its_address_in_columns():
    data = "Mandant;Name;Straße;PLZ;Ort;Land\n1;Harbour Books;Am Kai 1;01067;Dresden;DE"
    address = "Am Kai 1, 01067 Dresden, DE"
    assert loaded("companies", data) == (Company(id="1", names=["Harbour Books"], address=address),)


def test_an_order_with_its_number_only_in_its_first_row():
    data = (
        "Bestellnr.;Lieferant;Währung;Artikelnr.;Bezeichnung;Menge;Preis (netto);Preiseinheit\n"
        "45;7;eur;007;Toner;1.200;1.061,50 €;1\n;;;;Total care;0,5;4,50;100\n45 Ergebnis;;;;;3;;\n"
    )
    lines = (
        OrderLine(product_code="007", description="Toner", quantity=1200, unit_price="1061.50"),
        OrderLine(description="Total care", quantity="0.5", unit_price="0.045"),
    )
    assert loaded("orders", data) == (
        Order(number="45", vendor_id="7", currency="EUR", lines=lines),
    )
    assert loaded("orders", ORDER) == ()


@pytest.mark.parametrize(
    ("printed", "price"),
    [
        *((one, "1234.5") for one in ("1,234.50", "1.234,50", "1 234,50", "1'234.50", "$1234.5")),
        *((one, "-2.5") for one in ("(2.50)", "2,50-", "−2.5", "-€2.50")),
        ("0,125", "0.125"),
        ("1,23,456.00", "123456"),
        ("1.5E-03", "0.0015"),
    ],
)
def test_numbers(printed, price):
    (order,) = loaded("orders", f"{ORDER}1;7;Toner;2;{printed}")
    assert order.lines[0].unit_price == Decimal(price)


def named(name, encoding):
    return f"id;name\n1;Acme\n2;{name}\n".encode(encoding)


@pytest.mark.parametrize(
    "name", ["Ibáñez e Hijos", "Conceição Simões", "Cœur d’Alène", "Ørsted A/S", "Società Nicolò"]
)
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_names_keep_their_letters(name, encoding):
    assert read("vendors", named(name, encoding))[1].names == (name,)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1250") for name in ("Spółka Łódź", "Gdańsk", "Dvořák", "Świat", "Sieć")),
        ("Ромашка", "cp1251"),
        ("Köln", "mac_roman"),
        ("Köln", "cp850"),
    ],
)
def test_another_code_page_is_named_and_not_misread(name, encoding):
    with pytest.raises(MasterDataError, match=r"encoding is not.*CSV UTF-8"):
        read("vendors", named(name, encoding))
    assert read("vendors", named(name, "utf-8"))[1].names == (name,)


@pytest.mark.parametrize(
    ("kind", "data", "message"),
    [
        ("vendors", "", "No header row"),
        ("vendors", "Title\nid;iban\n1;", "Row 2: the header has no column for 'name'"),
        ("vendors", "id,name\n", "Row 1: no vendors"),
        ("vendors", "id,id,name\n1,2,A", "Row 1: 'id' and 'id' could each be"),
        ("vendors", f"id,name,Pay to\n1,A,{DE}", "Row 1: the column 'Pay to' holds IBANs"),
        ("vendors", f"id,name,iban\n1,A,{DE}\n1,A,{DE[:-1]}1", "Row 3: 'iban': .* checksum"),
        ("vendors", f"id,name,iban\n1,A,\n,B,{DE}", "Row 3: 'id' is empty"),
        ("vendors", "id,name\n1,A\n2,", "Row 3: 'name': it is empty"),
        ("vendors", "id,name,account\n1,A,4\n1,A,5", "Row 3: the account is '5', but row 2"),
        ("vendors", "id,name,account\n1,A,\n2,B, Inc,", "Row 3: it has 4 cells"),
        ("vendors", 'id,name\n1,A\n2,"B\n3,C', "Row 3: a quoted cell"),
        ("vendors", "id;name\n1,23457E+11;A", "Row 2: 'id': a spreadsheet has cut it"),
        ("vendors", "id;name\n70.001;A", "Row 2: 'id': 70.001 may be a formatted 70001"),
        ("vendors", "id,name\n1,#N/A", "Row 2: 'name': #N/A is the error of a formula"),
        ("vendors", "id,name\n1,M\ufffdller", "Row 2: 'name': .* lost in saving"),
        ("vendors", workbook(A=[HEADER, [10**16, "A"]]), "Sheet 'A', row 2: 'id': .* rounded"),
        ("vendors", workbook(A=[HEADER, ["1", date(2026, 3, 1)]]), "row 2: 'name': .* made it"),
        ("vendors", workbook(A=[HEADER, *ROWS], B=[HEADER, *ROWS]), "'A' and 'B' could each"),
        ("vendors", SAVED["XLSX"][:-30], "damaged workbook"),
        ("vendors", b"\xd0\xcf\x11\xe0\xa1", "XLS workbook"),
        ("orders", f"{ORDER}1;7;Toner;2;1.234", "Row 2: 'Price': '1.234' may be 1234 or"),
        ("orders", f"{ORDER}1;7;Toner;2 or 3;1", "Row 2: 'Qty': '2 or 3' is not a number"),
        ("orders", f"{ORDER}1;7;Toner;;1", "Row 2: 'Qty': it is empty"),
        ("orders", f"{ORDER}1;7;;1;1", "Row 2: a line needs a product code or a description"),
        ("orders", f"{ORDER}1;7;A;1;1\n1;8;B;1;1", "Row 3: the vendor id is '8'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_a_fault_is_named_with_its_row(kind, data, message):
    with pytest.raises(MasterDataError, match=message):
        loaded(kind, data)


def test_limits(monkeypatch):
    with pytest.raises(MasterDataError, match=f"larger than {MOST_MB} MB"):
        read("vendors", bytes((MOST_MB << 20) + 1))
    monkeypatch.setattr(sheets, "MOST_ROWS", 3)
    with pytest.raises(MasterDataError, match="more than 3 rows"):
        loaded("vendors", text())
    monkeypatch.setattr(sheets, "_MOST_UNPACKED_MB", 1)
    file = io.BytesIO(SAVED["XLSX"])
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2 << 20))
    with pytest.raises(MasterDataError, match="unpacks to more than 1 MB"):
        read("vendors", file.getvalue())


def test_json_is_checked_in_the_same_way():
    vendors = TypeAdapter(list[Vendor])
    with pytest.raises(ValidationError, match="checksum"):
        vendors.validate_python([{"id": "1", "names": ["A"], "ibans": [DE[:-1] + "1"]}])
    with pytest.raises(MasterDataError, match="'1' is listed 2 times"):
        each_once(vendors.validate_python([{"id": "1", "names": ["A"]}] * 2))
