"""From what agents say to learnings, and from learnings that agree to proposals."""
