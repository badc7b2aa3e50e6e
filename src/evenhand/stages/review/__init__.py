"""Finding biased and toxic sentences, and rewriting them without losing a fact."""
