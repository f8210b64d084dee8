"""Self-hosted extraction of invoices and receipts."""
