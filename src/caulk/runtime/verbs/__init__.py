"""What a pass can do: `context` lists the verbs, and the rest keep their promises."""
