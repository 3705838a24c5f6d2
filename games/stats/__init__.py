"""What finished games add up to. Pure arithmetic, with no Django; docs/stats.md says what counts."""
