"""The stages: each a short policy over a Document. None imports another."""
