"""Seeded key pairs and certificates, valid enough for any library to load."""

from datetime import datetime
from itertools import combinations
from math import factorial, gcd
from random import Random

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

Key = rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey | ed25519.Ed25519PrivateKey

_EXPONENT = 65537
_SMALL_FACTORS = factorial(2000)
_PRIVATE_FORMATS = {
    "pkcs1": PrivateFormat.TraditionalOpenSSL,
    "pkcs8": PrivateFormat.PKCS8,
    "openssh": PrivateFormat.OpenSSH,
}
_PUBLIC_FORMATS = {
    "pem": (Encoding.PEM, PublicFormat.SubjectPublicKeyInfo),
    "openssh": (Encoding.OpenSSH, PublicFormat.OpenSSH),
}


class Keys:
    def __init__(self, random: Random) -> None:
        self._random = random
        # Primes are slow to find, and seven of them make 21 different keys.
        self._prime_pairs = combinations([self._prime() for _ in range(7)], 2)

    def private(self, algorithm: str, form: str) -> str:
        key = self._key(algorithm)
        return key.private_bytes(Encoding.PEM, _PRIVATE_FORMATS[form], NoEncryption()).decode().strip()

    def public(self, algorithm: str, form: str) -> str:
        return self._key(algorithm).public_key().public_bytes(*_PUBLIC_FORMATS[form]).decode().strip()

    def certificate(self, host: str) -> str:
        key = self._rsa()
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
        serial = self._random.getrandbits(120)
        builder = x509.CertificateBuilder(
            name, name, key.public_key(), serial, datetime(2025, 1, 1), datetime(2035, 1, 1)
        )
        return builder.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM).decode().strip()

    def _key(self, algorithm: str) -> Key:
        if algorithm == "rsa":
            return self._rsa()
        if algorithm == "ec":
            return ec.derive_private_key(self._random.getrandbits(255), ec.SECP256R1())
        return ed25519.Ed25519PrivateKey.from_private_bytes(self._random.randbytes(32))

    def _rsa(self) -> rsa.RSAPrivateKey:
        p, q = next(self._prime_pairs)
        d = pow(_EXPONENT, -1, (p - 1) * (q - 1))
        public = rsa.RSAPublicNumbers(_EXPONENT, p * q)
        numbers = rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), public)
        return numbers.private_key(unsafe_skip_rsa_key_validation=True)

    def _prime(self) -> int:
        while True:
            number = self._random.getrandbits(1024) | 3 << 1022 | 1
            if (
                gcd(number, _SMALL_FACTORS) == 1
                and number % _EXPONENT != 1
                and pow(2, number - 1, number) == 1
            ):
                return number
