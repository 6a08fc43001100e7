"""From changes to the queue, from the queue to passes, and back."""
