"""What pages, the API and commands show, worked out once for all three."""
