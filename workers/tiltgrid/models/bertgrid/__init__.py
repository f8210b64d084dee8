"""BERTgrid: a frozen BERT whose vectors are painted on a grid for a convolutional network."""
