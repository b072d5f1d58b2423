import pytest

import tegula


@pytest.fixture(params=[None, 16], ids=["whole", "tiles"])
def tile(request, monkeypatch):
    """Small matrices go through the runtime only if a tile size is set."""
    tegula.set_option("tile", request.param)
    if request.param:
        monkeypatch.setattr("tegula._systems.gains_from_tiles", lambda a: True)
    yield
    tegula.set_option("tile", None)
