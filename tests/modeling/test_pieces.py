import io

import numpy as np
import pytest

from modeling.pieces import pack, unpack

ARRAYS = {"features": np.arange(6000.0).reshape(-1, 3) % 7, "names": np.array(["臺北", ""]), "quota": np.array(np.nan)}


def test_arrays_come_back_whole_from_fewer_bytes():
    packed = pack(ARRAYS)
    np.testing.assert_equal(unpack(packed), ARRAYS)
    assert len(packed) < ARRAYS["features"].nbytes / 10


def test_arrays_that_were_stored_uncompressed_open():
    stored = io.BytesIO()
    np.savez(stored, **ARRAYS)
    np.testing.assert_equal(unpack(stored.getvalue()), ARRAYS)


def test_objects_are_refused():
    with pytest.raises(ValueError, match="allow_pickle"):
        pack({"objects": np.array([None])})
