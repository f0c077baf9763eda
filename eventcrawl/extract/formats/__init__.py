"""One reader per format. Each has `read(page, context)`, which returns drafts for `unify`."""
