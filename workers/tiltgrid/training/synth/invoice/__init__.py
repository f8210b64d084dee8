"""Bills on full pages, composed from independent parts."""
