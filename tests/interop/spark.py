"""Runs a PySpark script on a local cluster."""

import os
import subprocess
import sys
from pathlib import Path

import pyspark

LOOPBACK = "127.0.0.1"


def submit_script(directory: str, arguments: list[str]) -> str:
    """Returns the standard output of the script. `directory` has the commands that it runs."""
    # The workers keep their logs in SPARK_HOME, which must not be the shared installation.
    home = Path(directory, "spark-home")
    home.mkdir()
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    settings = {
        "spark.driver.host": LOOPBACK,
        "spark.driver.bindAddress": LOOPBACK,
        "spark.executorEnv.SPARK_LOCAL_IP": LOOPBACK,
        "spark.executor.memory": "512m",
        "spark.ui.enabled": "false",
        "spark.master.rest.enabled": "false",
        "spark.log.level": "ERROR",
        # No task starts before both workers have an executor.
        "spark.cores.max": "2",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
    }
    environment = {
        "PATH": directory + os.pathsep + os.environ["PATH"],
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": LOOPBACK,
        "SPARK_LOCAL_HOSTNAME": LOOPBACK,
        "SPARK_LOCAL_DIRS": directory,
        "SPARK_SCALA_VERSION": "2.13",
    }
    flags = [word for name, value in settings.items() for word in ("--conf", f"{name}={value}")]
    # Two workers, each with one core and 1024 MB.
    command = [home / "bin/spark-submit", "--master", "local-cluster[2,1,1024]", *flags, *arguments]
    result = subprocess.run(
        command, cwd=directory, env=os.environ | environment, capture_output=True, text=True
    )
    if result.returncode != 0:
        raise RuntimeError(result.stdout + result.stderr)
    return result.stdout
