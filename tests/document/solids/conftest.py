from document.study.conftest import close_documents, reopen  # noqa: F401
