#!/usr/bin/env bash
# fetch-source.sh NAME FOLDER
# Prints the path of a library's source tarball: the one that NAME_TARBALL gives, or else one from
# sources.txt, which it keeps in FOLDER.
set -euo pipefail
name=$1 folder=$2 given=${1^^}_TARBALL
list=$(dirname "$0")/sources.txt

if [[ -n ${!given:-} ]]; then
    realpath -e "${!given}"
    exit
fi

debian_mirror() {
    local files
    shopt -s nullglob
    files=(/etc/apt/sources.lis[t] /etc/apt/sources.list.d/*.{list,sources} /etc/apt/mirrors/*)
    awk '!/^ *#/ && match($0, /https?:[^ \t]*\/debian\/?([ \t]|$)/) {
        print substr($0, RSTART, RLENGTH); exit }' "${files[@]}" /dev/null | tr -d ' \t'
}

mapfile -t choices < <(awk -v name="$name" '$1 == name { print $2, $3 }' "$list")
for choice in "${choices[@]}"; do
    [[ ! -f $folder/$name-${choice% *} ]] || exec echo "$folder/$name-${choice% *}"
done

mkdir -p "$folder"
mirror=${DEBIAN_MIRROR:-$(debian_mirror)}
download=$(mktemp -p "$folder")
trap 'rm -f "$download"' EXIT
for choice in "${choices[@]}"; do
    sum=${choice% *} address=${choice#* }
    [[ $address != debian:* || -n $mirror ]] || continue
    address=${address/#debian:/${mirror%/}/pool/main/}
    curl --fail --silent --show-error --location --connect-timeout 15 --speed-limit 1000 --speed-time 60 \
        --output "$download" "$address" || continue
    if [[ $(sha256sum <"$download") == "$sum "* ]]; then
        mv "$download" "$folder/$name-$sum"
        echo "$folder/$name-$sum"
        exit
    fi
    echo "$address has another checksum than $sum" >&2
done
echo "The source of $name cannot be had from the addresses in $list." \
    "Set $given to a release tarball, or DEBIAN_MIRROR to a mirror's address." >&2
exit 1
