class Refused(Exception):
    """An expected failure, whose text tells the user the cause and what to do."""
