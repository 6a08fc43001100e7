"""Requests and streams to one server, on aiohttp."""
