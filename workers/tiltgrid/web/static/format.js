// Values as people read them.

const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const CAPTIONS = {
  iban: "IBAN",
  bic: "BIC",
  seller_tax_id: "Seller tax no.",
  buyer_tax_id: "Buyer tax no.",
  tax_total: "Tax",
  net_total: "Net",
  discount_total: "Discount",
  shipping_total: "Shipping",
  product_code: "Code",
  tax_rate: "Tax %",
  tax_amount: "Tax",
  rate: "Rate %",
  review: "In review",
  erp_refused: "ERP refused",
};

export function caption(name) {
  if (Object.hasOwn(CAPTIONS, name)) return CAPTIONS[name];
  const words = name.replaceAll("_", " ").replace(/\b(iban|xml)\b/g, (word) => word.toUpperCase());
  return words[0].toUpperCase() + words.slice(1);
}

export const moment = (iso) => MOMENT.format(new Date(iso));

// Grouped as text, as a float could change the digits.
export const grouped = (number) =>
  String(number).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, "\u202f"));

export const money = (total, currency) => (total ? `${grouped(total)} ${currency ?? ""}` : "");

export function duration(seconds) {
  if (seconds < 90) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
