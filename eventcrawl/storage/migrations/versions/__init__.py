"""One file a migration, named `NNNN_subject.py`, with `revision = "NNNN"`."""
