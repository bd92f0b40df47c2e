#!/bin/sh
# usage: run_pytest.sh PYTHON FILE
# Runs one pytest file without writing to the source tree. Exits with 77 if it has to be skipped.
python=$1 file=${2:?usage: run_pytest.sh PYTHON FILE}
if ! "$python" -c 'import numpy, pytest, scipy'; then
    echo "skipped: this needs Python with NumPy, SciPy and pytest"
    exit 77
fi
exec "$python" -B -m pytest -q -rs -p no:cacheprovider "$file"
