"""The product's settings in a throwaway folder. Real data is out of reach unless tests.support.stack made the servers."""

import atexit
import os
import shutil
import tempfile

os.environ["SEATWISE_HOME"] = tempfile.mkdtemp(prefix="seatwise-test-")
atexit.register(shutil.rmtree, os.environ["SEATWISE_HOME"], ignore_errors=True)
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", SEATWISE_URL="", OIDC_CLIENT_ID="", OIDC_ISSUER="")
if not os.environ.get("TEST_ON_SERVICES"):
    os.environ.update(DATABASE_URL="", REDIS_URL="")

from admissions.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
