"""Postgres and the originals, saved and restored as of one moment."""
