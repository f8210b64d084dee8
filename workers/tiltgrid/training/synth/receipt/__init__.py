"""Till slips."""
