import pytest

import tegula


@pytest.fixture(params=[None, 16], ids=["whole", "tiles"])
def tile(request):
    """Small matrices go through the runtime only if a tile size is set."""
    tegula.set_option("tile", request.param)
    yield
    tegula.set_option("tile", None)
