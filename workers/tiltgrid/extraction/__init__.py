"""From pages and scores to typed, checked documents."""
