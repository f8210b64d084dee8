# What `--engine tilt` asks of each page of a bill. It is also an example of a schema file.
name: bill
fields:
  type: {type: choice, question: What is this?, options: [invoice, credit note, receipt, other]}
  first_page: {type: yes/no, question: Is this the first page?}
  invoice_number: {type: id, question: invoice number}
  issue_date: {type: date, question: invoice date}
  due_date: {type: date, question: due date}
  purchase_order: {type: id, question: order number}
  seller_name: {type: text, question: seller name}
  seller_address: {type: text, question: seller address}
  seller_tax_id: {type: id, question: seller tax number}
  iban: {type: id, question: seller IBAN}
  bic: {type: id, question: BIC}
  buyer_name: {type: text, question: buyer name}
  buyer_address: {type: text, question: buyer address}
  buyer_tax_id: {type: id, question: buyer tax number}
  customer_number: {type: id, question: customer number}
  shipping_address: {type: text, question: delivery address}
  payment_terms: {type: text, question: payment terms}
  payment_reference: {type: id, question: payment reference}
  service_start: {type: date, question: start of service}
  service_end: {type: date, question: end of service}
  credited_invoice: {type: id, question: credited invoice}
  discount_total: {type: amount, question: total discount}
  shipping_total: {type: amount, question: shipping charge}
  net_total: {type: amount, question: net total}
  tax_total: {type: amount, question: total tax}
  tip: {type: amount, question: tip}
  rounding: {type: amount, question: rounding}
  total: {type: amount, question: grand total}
  prepaid: {type: amount, question: prepayment}
  amount_due: {type: amount, question: amount due}
tables:
  line_items:
    description: {type: text, question: item description}
    quantity: {type: number, question: item quantity}
    unit_price: {type: amount, question: item unit price}
    amount: {type: amount, question: item amount}
  tax_lines:
    rate: {type: number, question: tax rate}
    base: {type: amount, question: tax base}
    amount: {type: amount, question: tax amount}
