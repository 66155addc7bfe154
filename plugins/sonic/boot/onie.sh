# ONIE runs this in place of an installer, under BusyBox, and starts over if it fails.
# It fetches the real installer and checks it first. The provider sets $operator above.
set -u

identity="\"platform\":\"sonic\",\"serial\":\"$(onie-sysinfo -s)\""

post() {
    wget -q -O - --header 'Content-Type: application/json' --post-data "{$identity$2}" "$operator/v1/$1"
}

# No value in an answer holds a quote or an escape.
field() {
    echo "$answer" | sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p"
}

# A download can outlast a token, so each report gets its own.
report() {
    echo "linecard: $2"
    answer=$(post hello '') && post report ",\"token\":\"$(field token)\",\"$1\":\"$2\"" >/dev/null
}

fail() {
    report failure "$1"
    exit 1
}

answer=$(post hello '') || exit 1
url=$(field url) name=$(field name) checksum=$(field checksum | tr A-F a-f)
[ -n "$url" ] || exit 1
case $url in
https:*) fail "ONIE cannot download $name over HTTPS" ;;
esac

installer=$(mktemp) || exit 1
trap 'rm -f "$installer"' EXIT

report step DownloadingImage || exit 1
tries=1
until wget -q -O "$installer" "$url"; do
    [ $tries -lt 3 ] || fail "cannot download $name"
    sleep $tries
    tries=$((tries + 1))
done

algorithm=${checksum%%:*}
found=$algorithm:$("${algorithm}sum" "$installer" | cut -d ' ' -f 1)
[ "$found" = "$checksum" ] || fail "the checksum of $name is wrong: it is $found"

report step InstallingImage || exit 1
chmod +x "$installer"
"$installer" || fail "$name ended with status $?"
