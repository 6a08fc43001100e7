"""The engine, which turns changes into queued objects, and queued objects into passes."""
