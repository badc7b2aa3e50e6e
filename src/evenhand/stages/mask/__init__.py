"""The mask stage: if two texts differ only in who the person is, the model gets the same bytes."""
