# shellcheck shell=bash
# Sets `cache` to the folder of tools, where the build and the tests look for them too.
cache=${LINECARD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/linecard}
