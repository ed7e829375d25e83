"""What the bucket remembers for when the state table is lost."""
