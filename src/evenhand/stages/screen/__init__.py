"""Screening a request for a biased premise, before any answer is generated."""
