"""The queue. Postgres holds the truth about each job; Redis only wakes workers."""
