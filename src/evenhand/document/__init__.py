"""Text is read once: `Reader.read(text)` gives the `Document` that every stage works from."""
