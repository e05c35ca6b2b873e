"""The pages: thin `views` that check access, call a report or an action, and render its `tables` and `charts`."""
