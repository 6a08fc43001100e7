allow:
  - kind: endless-writes
    culprit: changing status.heartbeat
    reason: The timer is meant to beat, for as long as its object lives.
