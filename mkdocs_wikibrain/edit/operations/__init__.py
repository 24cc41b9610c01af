"""The operations: what each one is, and how it is staged in a changeset."""
