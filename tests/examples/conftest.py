from document.conftest import close_documents, reopen  # noqa: F401
