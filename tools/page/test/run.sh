#!/usr/bin/env bash
# run.sh NODE [OPTION...]: drives the page in Chromium, from the folder that has the npm packages.
#
#   SURI_COMMAND   The suri command
#   SURI_PROGRAM   The saxpy example, which writes a report
#   SURI_CHROMIUM  The browser, if it is not on the PATH
set -euo pipefail

for name in chromium chromium-browser google-chrome; do
    SURI_CHROMIUM=${SURI_CHROMIUM:-$(command -v "$name" || true)}
done
if [[ -z $SURI_CHROMIUM ]]; then
    echo "skipped: there is no Chromium on the PATH, and SURI_CHROMIUM is not set"
    exit 77
fi
if [[ -z ${SURI_COMMAND:-} || -z ${SURI_PROGRAM:-} ]]; then
    echo "skipped: this build lacks the suri command or the saxpy example"
    exit 77
fi
SURI_COMMAND_TESTS=$(dirname "$0")/../../cli/test
export SURI_CHROMIUM SURI_COMMAND_TESTS

# Node looks for packages above a file's own folder.
rm -rf browser-test
cp -R "$(dirname "$0")" browser-test
exec "$1" node_modules/@playwright/test/cli.js test --config browser-test "${@:2}"
