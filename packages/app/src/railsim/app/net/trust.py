"""The server's certificate, and the servers that a player has met."""

import datetime as dt
import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Final, NamedTuple

import msgspec
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from platformdirs import user_data_path

from railsim.app.net.addresses import Address
from railsim.content import atomic_writer
from railsim.content.files import decode_text
from railsim.i18n import translate
from railsim.schema import InputError

_FORMAT_VERSION: Final = 1


def data_folder() -> Path:
    return user_data_path("railsim", appauthor=False) / "network"


def fingerprint(certificate: x509.Certificate) -> str:
    """The first 128 bits of its SHA-256, in groups that can be read aloud."""
    return certificate.fingerprint(hashes.SHA256())[:16].hex("-", 2)


def make_folder_for(file: Path) -> None:
    """Only its owner can look into a folder that this makes."""
    with suppress(OSError):  # writing the file says what is wrong
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)


def _write_secret(file: Path, data: bytes) -> None:
    make_folder_for(file)
    with atomic_writer(file) as stream:
        if os.name == "posix":
            os.fchmod(stream.fileno(), 0o600)
        stream.write(data)


class Identity(NamedTuple):
    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey

    @classmethod
    def new(cls) -> "Identity":
        """Self-signed, and for ever: clients go by its fingerprint alone."""
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "railsim")])
        dates = dt.datetime(2020, 1, 1), dt.datetime(9999, 12, 31)
        builder = x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), *dates
        )
        return cls(builder.sign(key, hashes.SHA256()), key)

    @classmethod
    def kept_in(cls, file: Path) -> "Identity":
        """It is made if the file does not exist. Raises `InputError`."""
        pem = serialization.Encoding.PEM
        if not file.exists():
            made = cls.new()
            form, plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            text = made.certificate.public_bytes(pem) + made.key.private_bytes(pem, form, plain)
            _write_secret(file, text)
        try:
            text = file.read_bytes()
            certificate = x509.load_pem_x509_certificate(text)
            key = serialization.load_pem_private_key(text, None)
        except OSError as error:
            raise InputError(f"{file}: it cannot be read: {error.strerror}") from None
        except (ValueError, TypeError, UnsupportedAlgorithm):
            key = None
        if isinstance(key, ec.EllipticCurvePrivateKey) and (
            key.public_key() == certificate.public_key()
        ):
            return cls(certificate, key)
        raise InputError(translate("net-bad-identity", file=str(file)))


class _Book(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(le=_FORMAT_VERSION)] = _FORMAT_VERSION
    secret: str = msgspec.field(default_factory=secrets.token_hex)
    name: str = ""
    #: Fingerprints by address, the latest visit last.
    servers: dict[str, str] = {}


class KnownServers:
    """Each server's certificate is pinned when it is first met. All of it raises `InputError`."""

    def __init__(self, file: Path | None = None) -> None:
        self.file = file or data_folder() / "known-servers.json"

    @property
    def name(self) -> str:
        """The one that the player last went by."""
        return self._read().name

    def listed(self) -> dict[str, str]:
        """Fingerprints by address, the latest first."""
        return dict(reversed(self._read().servers.items()))

    def admit(self, address: Address, shown: str, name: str) -> bytes:
        """Check or pin a fingerprint. Returns the token that this player has with that server."""
        book = self._read()
        if (pinned := book.servers.pop(_key(address), shown)) != shown:
            facts = {"address": str(address), "pinned": pinned, "shown": shown}
            raise InputError(translate("net-other-certificate", **facts))
        book.servers[_key(address)], book.name = shown, name
        self._write(book)
        # Bound to the certificate, so that one server cannot pose as the player to another.
        return hashlib.blake2b(f"{book.secret} {shown} {name}".encode(), digest_size=16).digest()

    def forget(self, address: Address) -> None:
        book = self._read()
        if book.servers.pop(_key(address), None):
            self._write(book)

    def _read(self) -> _Book:
        try:
            text = decode_text(self.file.read_bytes(), str(self.file))
            return msgspec.json.decode(text, type=_Book)
        except FileNotFoundError:
            return _Book()
        except OSError as error:
            raise InputError(f"{self.file}: it cannot be read: {error.strerror}") from None
        except (msgspec.DecodeError, RecursionError) as error:
            text = translate("net-bad-book", file=str(self.file), cause=str(error))
            raise InputError(text) from None

    def _write(self, book: _Book) -> None:
        _write_secret(self.file, msgspec.json.format(msgspec.json.encode(book)) + b"\n")


def _key(address: Address) -> str:
    return str(address).lower()
