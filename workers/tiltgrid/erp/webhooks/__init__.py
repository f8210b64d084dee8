"""Standard Webhooks: every event, to each endpoint, until it accepts."""
