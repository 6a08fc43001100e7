"""Requests and streams to one server.

This is a thin HTTP/1.1 client over llhttp's parser, and not a general one, for two reasons. An
operator does little but send requests, and aiohttp's cost for each was a third of all its CPU.
And what matters most here is what general clients keep to themselves: whether a failed write was
sent, the last moment at which one can be stopped, and that a connection belongs to no caller.
"""
