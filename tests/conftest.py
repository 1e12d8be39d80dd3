def pytest_collection_modifyitems(items):
    """Start each half of the tests with runs in the GUI, so that neither of two processes ends on one."""
    long = [item for item in items if item.originalname == "test_in_the_gui"]
    rest = [item for item in items if item.originalname != "test_in_the_gui"]
    items[:] = [*long[::2], *rest[: len(rest) // 2], *long[1::2], *rest[len(rest) // 2 :]]
