"""Reading a bill with the help of one from the same seller that a person has approved."""
