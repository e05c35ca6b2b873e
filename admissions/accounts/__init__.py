"""Who somebody is, what they may see, and what they did."""
