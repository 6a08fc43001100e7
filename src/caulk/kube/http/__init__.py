"""Requests and streams to one server.

This is a thin HTTP/1.1 client over llhttp's parser, and not a general one, for two reasons. First,
an operator does little but send requests, and with aiohttp they took a third of its CPU. Second,
caulk needs things that general clients do not expose: whether a failed write was sent, a hook just
before a write is sent, and connections that keep no caller's context alive.
"""
