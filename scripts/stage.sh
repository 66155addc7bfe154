# Sourced by the demos: a lab and an operator that end with the script, and the means to narrate.

bin=${CARGO_TARGET_DIR:-target}/debug
for program in linecard linecard-lab; do
    [[ -x $bin/$program ]] || { echo "demo: $bin/$program is missing; run \`make demo\`" >&2 && exit 2; }
done

lab=$(mktemp -d)
servers=()

finish() {
    local status=$? server
    if ((status != 0)); then
        tail -n 20 "$lab"/*.log >&2 || true
    fi
    for server in ${servers[@]+"${servers[@]}"}; do
        kill "$server" 2>/dev/null && wait "$server" || true
    done
    rm -rf "$lab"
    exit "$status"
}
trap finish EXIT
trap 'exit 130' INT TERM

fail() {
    echo "demo: $*" >&2
    exit 1
}

say() {
    printf '\n== %s\n' "$*"
}

# Prints a command and then runs it.
show() {
    local word line='$'
    for word; do
        [[ $word == *\"* ]] && line+=" '$word'" || line+=" ${word#"$lab"/}"
    done
    echo "$line"
    "$@"
}

# Starts a server in the background. Servers end in the opposite order.
serve() {
    local log=$1
    shift
    "$@" >"$lab/$log.log" 2>&1 &
    servers=("$!" ${servers[@]+"${servers[@]}"})
}

kubectl() {
    "$lab/kubectl" "$@"
}

# Takes the arguments of `linecard-lab up` that name its devices.
start_lab_and_operator() {
    serve lab "$bin/linecard-lab" up --dir "$lab" --cluster "$@"
    until [[ -e $lab/ready ]]; do
        kill -0 "${servers[0]}" 2>/dev/null || fail "the lab did not start"
        sleep 0.2
    done
    serve operator env KUBECONFIG="$lab/kubeconfig" "$bin/linecard" operator
}
