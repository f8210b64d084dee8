"""What a bill says, before it is laid out."""
