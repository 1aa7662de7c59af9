"""The release's number, read from the Rust library. The package takes its version from there too."""

from . import native

RELEASE: str = native.call(native.lib.weiss_describe, {"release": {}})
