"""A document that is no bill, and a schema for it."""

import io

from reportlab.pdfgen.canvas import Canvas

SCHEMA = """\
name: waybill
fields:
  number: {type: id, question: What is the waybill number?}
  shipper: {type: text, question: Who is the shipper?}
  carrier: {type: text, question: Who is the carrier?}
  loaded: {type: date, question: When was it loaded?}
  insured: {type: amount, question: What is the insured value?}
  passport: {type: id, question: What is the passport number?}
  kind: {type: choice, question: What kind of document is this?, options: [payslip, waybill]}
tables:
  goods:
    name: {type: text, question: What are the goods?}
    weight: {type: number, question: What is the weight?}
"""
FIELDS = {
    "number": "WB-40417",
    "shipper": "Marrowby Metals Ltd",
    "carrier": "Quillfeather Haulage Ltd",
    "loaded": "2026-03-25",
    "insured": "8450.00",
    "kind": "waybill",
}
GOODS = [{"name": "Copper wire", "weight": "412"}, {"name": "Steel bolts", "weight": "96"}]
_LINES = [
    ("WAYBILL",),
    (),
    ("Waybill no.:", "WB-40417"),
    ("Booking no.:", "7730021"),
    ("Shipper:", "Marrowby Metals Ltd"),
    ("Carrier:", "Quillfeather Haulage Ltd"),
    ("Date loaded:", "25/03/2026"),
    ("Delivery date:", "27/03/2026"),
    ("Freight charge:", "£310.00"),
    ("Insured value:", "£8,450.00"),
    (),
    ("Goods", "Packages", "Weight"),
    ("Copper wire", "3", "412"),
    ("Steel bolts", "8", "96"),
]


def waybill():
    file = io.BytesIO()
    canvas = Canvas(file)
    for row, line in enumerate(_LINES):
        for column, text in enumerate(line):
            canvas.drawString(72 + 130 * column, 760 - 18 * row, text)
    canvas.save()
    return file.getvalue()
