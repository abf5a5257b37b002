from tests.viewer.conftest import fogged, match, visit

__all__ = ["fogged", "match", "visit"]
