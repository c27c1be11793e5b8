"""Compiles the kernels when a wheel is built, or the package is installed as editable."""

import os
import sys
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUILT = "fastsearch/kernels/built"


class KernelsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)
        from fastsearch import kernels
        from fastsearch.model.errors import BuildError

        # The source tree gets the code too, since Python that is started there imports that tree.
        self._scratch = tempfile.TemporaryDirectory()
        in_place = version == "editable" or os.access(kernels.__path__[0], os.W_OK)
        try:
            path = kernels.build(
                "fastsearch.cli.self_test", None if in_place else self._scratch.name
            )
        except BuildError as error:
            sys.exit(f"fastsearch: {error}")
        build_data.update(pure_python=False, infer_tag=True)
        if version != "editable":
            build_data["force_include"][path] = f"{BUILT}/{os.path.basename(path)}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
