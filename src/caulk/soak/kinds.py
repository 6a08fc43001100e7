"""The kinds of finding, and how each is usually fixed."""

FIXES = {
    "goroutines": "Tie each goroutine to its owner: give it a context, and cancel that when the "
    "object, cluster or kind goes.",
    "tasks": "Tie each task to its owner: keep it, and cancel it when the object, cluster or kind "
    "goes.",
    "threads": "Use a bounded pool, and end each thread when its owner goes.",
    "connections": "Build one client for each peer and share it, or close each client after use. "
    "If idle connections do expire, give the scenario a longer `grace`.",
    "descriptors": "Close each file, pipe or socket on every path, errors included.",
    "heap": "Evict what is kept for an object or cluster when it goes, and build clients once. "
    "The stack shows what allocated the memory, so look for what still refers to that.",
    "watches": "Stop each informer when its cluster or kind goes, and let go of it.",
    "metric-series": "Delete an object's series when it goes, or drop the label that names it.",
    "endless-writes": "Compare before writing, keep lists in a stable order, and set a timestamp "
    "only when something else changes. Stop timers when their object goes.",
    "needless-writes": "Compare with the cached object, and write only what differs.",
    "swelling": "Cap the field, or prune its old entries.",
    "orphans": "Give each child an owner reference, or delete it behind a finalizer.",
    "duplicates": "Derive each child's name from its owner's, so that a second create fails.",
    "missing": "Decide what to create from what exists, and not from a status or a finalizer that "
    "was written earlier.",
    "diverged": "Compare each child with what it should be at every reconcile, and record a change "
    "as done only after it has been made.",
    "stuck-finalizer": "Keep watching a namespace until it is empty, and let clean-up succeed "
    "where nothing can be created any more.",
    "subprocesses": "Wait for every process that you start, and end it when its owner goes.",
    "discovery": "Build the discovery client and REST mapper once for each cluster, and keep them.",
    "unrelated-memory": "Give the watch a label or field selector, or read this kind uncached.",
    "backlog": "Keep only the latest state of each object that waits, or bound the queue, so "
    "that a long outage cannot exhaust memory.",
    "forbidden": "Add the rule to a role that is bound to the operator's service account.",
    "crash": "See the operator's last output.",
}
