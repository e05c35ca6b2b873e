"""The published method; docs/method.md records each decision that the paper leaves open."""
