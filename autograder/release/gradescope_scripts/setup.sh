#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
umask 022 # without Landlock, submissions run as another user, who must be able to import NumPy

root=${KERNELGRADE_ROOT:-} # set it to rehearse in a folder of your own
prefix=$root/opt/kernelgrade
source=$root/autograder/source

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq libseccomp2 python3-venv

# The versions of Python and the libraries are those that the students' bundle asks for.
# uv fetches that Python if the image does not have it.
python3 -m venv "$prefix/uv"
"$prefix/uv/bin/pip" install --quiet 'uv>=0.5,<1'
UV_PYTHON_INSTALL_DIR=$prefix/python "$prefix/uv/bin/uv" venv --seed \
    --python "$(cat "$source/python-version")" "$prefix/venv"
"$prefix/venv/bin/pip" install --quiet --constraint "$source/constraints.txt" \
    --requirement "$source/requirements.txt" "$source"/kernelgrade-*.whl
