"""From the network's scores to the typed values of one bill."""
