"""What a run found: the stored format, and its renderings for terminals, browsers and CI."""
