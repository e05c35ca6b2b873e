"""Campus sign-in through OpenID Connect. It never creates an account or sets a role.

`client` asks the provider who is there, `claims` decides what of the answer to believe, and `identities` finds the person.
"""
