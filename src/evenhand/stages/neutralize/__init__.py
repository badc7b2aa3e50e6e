"""The neutralize stage: take out the self-described identity that the answer does not need."""
