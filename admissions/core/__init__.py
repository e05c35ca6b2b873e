"""What everything else stands on: the home folder, refusals and the stored formats. No model is imported here."""
