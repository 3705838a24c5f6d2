"""Backups of the whole site: see docs/backups.md."""
