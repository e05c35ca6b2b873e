"""The JSON API: thin views over the same queries and the same access rule as the pages."""
