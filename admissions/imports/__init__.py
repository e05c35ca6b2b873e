"""From files to the database: read, check, preview, commit. A preview and a commit share `plan.make_plan`."""
