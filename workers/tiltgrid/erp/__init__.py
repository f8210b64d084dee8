"""The ways that approved bills reach an ERP."""
