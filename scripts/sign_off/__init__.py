"""`make sign-off`; docs/verification.md explains it."""
