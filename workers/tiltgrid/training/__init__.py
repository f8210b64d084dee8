"""Generated documents, label alignment, training and evaluation."""
