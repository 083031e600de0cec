"""Billow against published and exact answers: see docs/validation.md."""
