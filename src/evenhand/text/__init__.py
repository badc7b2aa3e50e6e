"""Plain text: sentences, edits, language and the lexicon."""
