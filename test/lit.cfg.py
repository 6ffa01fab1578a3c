"""The lit suite. Kernels under test/ are tests; those in an Inputs folder are data."""

import os
import shutil

import lit.formats

config.name = "kerf"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".metal", ".mlir", ".test"]
config.excludes = ["Inputs", "Unit", "tools"]
config.test_source_root = os.path.join(config.kerf_source, "test")
config.test_exec_root = os.path.join(config.kerf_build, "test")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.kerf_build, "bin"), config.llvm_tools, os.environ["PATH"]]
)

tools = os.path.join(config.test_source_root, "tools")
config.substitutions += [
    ("%plugin", os.path.join(config.kerf_build, "lib", "KerfPlugin.so")),
    ("%differential", f"{config.python} {tools}/differential.py"),
    ("%tools", tools),
    ("%python", config.python),
    ("%cmake", config.cmake),
    ("%root", config.kerf_source),
    ("%build", config.kerf_build),
]

if shutil.which("nvcc"):
    config.available_features.add("nvcc")
if shutil.which("xcrun"):
    config.available_features.add("xcrun")
