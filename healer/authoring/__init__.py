"""Help for those who write policy: its own tests, warnings, a starter and a schema for editors."""
