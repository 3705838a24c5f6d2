from servestatic.storage import CompressedManifestStaticFilesStorage


class ModuleAwareStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Puts hashed names in ES imports too, so that a page never mixes old and new modules."""

    support_js_module_import_aggregation = True
    max_post_process_passes = 12  # One for each link in the longest chain of imports.
