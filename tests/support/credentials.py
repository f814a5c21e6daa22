"""Values that look like credentials. They are made here, so that no scanner finds one in the source."""

import base64
import hashlib


def _noise(seed, length):
    return base64.b64encode(hashlib.shake_128(seed.encode()).digest(length), b"Qz").decode()[:length]


GITHUB_TOKEN = f"ghp_{_noise('token', 36)}"
PASSWORD = f"7{_noise('password', 20)}4"
PRIVATE_KEY = "\n".join(
    [
        "-----BEGIN RSA PRIVATE KEY-----",
        _noise("one", 64),
        _noise("two", 64),
        "-----END RSA PRIVATE KEY-----\n",
    ]
)
