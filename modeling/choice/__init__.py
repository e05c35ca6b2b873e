"""The choice model: who the rivals are, whether they will make an offer, and whether it will be preferred."""
