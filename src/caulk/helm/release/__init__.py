"""What one pass does about one release."""
