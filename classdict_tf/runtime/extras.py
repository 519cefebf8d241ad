"""The optional dependencies, which setup.cfg declares as extras."""

import importlib.util
import os
import subprocess

from classdict_tf.errors import ClassdictError

# run.sh names itself in this variable, so that its private environment can grow on demand.
# Without it, classdict installs nothing.
_INSTALLER_VARIABLE = "CLASSDICT_INSTALLER"
_MODULES = {
    "beam": ("apache_beam",),
    "ctranslate2": ("ctranslate2", "sentencepiece"),
    "deepl": ("deepl",),
    "dask": ("apache_beam", "dask", "distributed"),
    "encoder": ("ctranslate2", "huggingface_hub", "safetensors", "tokenizers"),
    "libretranslate": ("requests",),
    "openai": ("openai",),
    "service": ("fastapi", "fastapi_offline", "prometheus_client", "uvicorn"),
}


def require_extra(extra: str, needed_by: str) -> None:
    """Makes sure that an extra's modules can be imported. `needed_by` is for the error message."""
    if _missing(extra) and (installer := os.environ.get(_INSTALLER_VARIABLE)):
        if subprocess.run([installer, "install", extra], stdin=subprocess.DEVNULL).returncode:
            raise ClassdictError(f'{needed_by} needs the "{extra}" extra, which failed to install')
        importlib.invalidate_caches()
    if missing := _missing(extra):
        raise ClassdictError(
            f"{needed_by} needs {', '.join(missing)}; "
            f'install classdict with its "{extra}" extra: pip install ".[{extra}]"'
        )


def _missing(extra: str) -> list[str]:
    return [module for module in _MODULES[extra] if not importlib.util.find_spec(module)]
