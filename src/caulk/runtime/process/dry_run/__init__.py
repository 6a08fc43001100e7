"""``--dry-run``: one pass for each object, with writes that are judged but never stored."""
