"""Made-up secrets, assembled at run time so that no file of the project holds one."""

import base64
import random
import string
import textwrap
import zlib

BASE62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
HEX = "0123456789abcdef"


def random_text(length, alphabet=BASE62, seed=0):
    return "".join(random.Random(f"{seed} {length} {alphabet}").choices(alphabet, k=length))


def github_token(seed=0, kind="p"):
    """A classic token with a valid checksum: it blocks wherever it stands."""
    body = random_text(30, seed=seed)
    checksum = zlib.crc32(body.encode())
    return f"gh{kind}_" + body + "".join(BASE62[checksum // 62**place % 62] for place in range(5, -1, -1))


def aws_key_pair(seed=0):
    key_id = "AKIA" + random_text(16, string.ascii_uppercase + "234567", seed)
    return key_id, random_text(40, seed=seed)


def stripe_key(seed=0):
    return "sk_" + "live_" + random_text(24, seed=seed)


def api_key(seed=0):
    """A key of no known format: it is found only beside a name such as `api_key`."""
    return random_text(32, seed=seed)


def password(seed=0):
    """A password as a person would choose it: it is found only beside a name such as `password`."""
    chooser = random.Random(seed)
    words = chooser.sample(["Otter", "Maple", "Quartz", "Harbor", "Violet", "Falcon", "Juniper"], 2)
    return f"{words[0]}!{words[1]}{chooser.randrange(20, 99)}"


def private_key(seed=0, label="RSA PRIVATE KEY"):
    """Random bytes in a key's armour."""
    body = base64.b64encode(
        bytes.fromhex("308204a402010002820101") + random.Random(seed).randbytes(1181)
    ).decode()
    return "\n".join([f"-----BEGIN {label}-----", *textwrap.wrap(body, 64), f"-----END {label}-----\n"])
