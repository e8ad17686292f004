"""Marks the tests that need a sandbox, which macOS and some containers can't make."""

import shutil
import subprocess

import pytest

_TRIAL = ["bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
HAS_SANDBOX = bool(shutil.which("bwrap")) and subprocess.run(_TRIAL, capture_output=True).returncode == 0
needs_sandbox = pytest.mark.skipif(not HAS_SANDBOX, reason="bubblewrap can't make a sandbox here")
