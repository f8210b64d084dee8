"""The web page: its files, and the pictures of the pages that it shows."""
