"""Read a proof as a student types it, into claims of the strict language and their reasons.

Nothing here decides whether a claim is true. Words that are not understood are never dropped:
they make their sentence unread.
"""
