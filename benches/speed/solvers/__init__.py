"""One module a library. Each solver takes a problem and returns the call to time.

That call takes a tolerance. What a user would have ready, such as data in the library's own types,
is prepared outside it.
"""
