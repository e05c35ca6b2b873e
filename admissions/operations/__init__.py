"""Keeping an installation going: doing and rescuing jobs, the supervisor, backups, erasure and logs."""
