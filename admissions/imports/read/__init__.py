"""The first stage: the bytes of a file become sheets of text cells, whatever program saved it."""
