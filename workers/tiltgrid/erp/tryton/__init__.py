"""The connector to Tryton. It is a client of the HTTP API, as a connector to any ERP would be."""
