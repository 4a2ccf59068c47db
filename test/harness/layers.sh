#!/usr/bin/env bash
# Usage: layers.sh INCLUDE_SURI_DIRECTORY
# Passes if every folder includes only itself and lower layers, the lowest ones nothing from outside, and no lambda has
# a default capture.
set -euo pipefail

declare -A rank=([core]=1 [kernel]=2 [support]=3 [plan]=4 [api]=5 [profile]=6 [runtime]=7 [algorithm]=8 [random]=8 [rtc]=8
    [interop]=8)
vendor_header='^<(cuda|cub/|thrust/|cooperative_groups|driver_types|vector_types|nv|hip|roc|hsa/|CL/)'

# Prints what is wrong, if anything, when a file of the folder $1 (empty for an entry header) includes $2.
problem() {
    local layer=$1 header=$2
    if [[ $header != \<*\> ]]; then
        echo "includes are spelled <suri/...>"
    elif [[ -z $layer ]]; then
        return
    elif [[ $header =~ ^\<suri/([^/]+)/ ]]; then
        local other=${BASH_REMATCH[1]}
        if [[ $header == *..* ]] || { [[ $other != "$layer" ]] && ((${rank[$other]:-9} >= ${rank[$layer]})); }; then
            echo "$layer/ may include only itself and lower layers"
        fi
    elif [[ $header == \<suri/* ]]; then
        echo "$layer/ may not include an entry header"
    elif [[ $layer == core || $layer == kernel ]]; then
        echo "$layer/ may include no standard, Boost or vendor header"
    elif [[ $layer =~ ^(support|plan|runtime)$ && $header =~ $vendor_header ]]; then
        echo "$layer/ may include no vendor header"
    fi
}

cd "$1"
status=0
for folder in */; do
    if [[ -z ${rank[${folder%/}]:-} ]]; then
        echo "$folder is not a layer"
        exit 1
    fi
done

while IFS=: read -r file line text; do
    [[ $text =~ include[[:space:]]*([^[:space:]]+) ]]
    header=${BASH_REMATCH[1]}
    layer=
    [[ $file != */* ]] || layer=${file%%/*}
    message=$(problem "$layer" "$header")
    if [[ -n $message ]]; then
        echo "$file:$line: $header: $message"
        status=1
    fi
done < <(grep -rnE '^[[:space:]]*#[[:space:]]*include')

# g++ and Clang lay out a default capture differently, and the linker may pair one's closure with the other's code.
if grep -rnE '\[[&=](,[^]]*)?\] ?[({<]'; then
    echo "a lambda names its captures, since objects of different compilers link together"
    status=1
fi
exit "$status"
