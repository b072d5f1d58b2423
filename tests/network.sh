#!/usr/bin/env bash
# network.sh BUILD [MEGABITS [SECONDS]]: puts three ranks each in a network namespace of its own, behind links
# of that rate and delay. It compares the simulation with real runs, runs the cluster's suites, and kills a
# rank in the middle of a solve. The namespaces end with the script, so it needs no root and reaches no
# other network.
set -euo pipefail
if [[ ${1:-} != --inside ]]; then
    exec unshare --map-root-user --net --mount --pid --fork --mount-proc --kill-child "$0" --inside "$@"
fi
build=$(realpath "$2")
here=$(dirname "$(realpath "$0")")
rate=${3:-200}
delay=${4:-0.0005}
PATH=$build:$PATH:/usr/sbin
mount -t tmpfs none /run
mkdir /run/work
cd /run/work
export TMPDIR=/run/work

ip link set lo up
ip link add bridge0 type bridge
ip address add 10.0.0.254/24 dev bridge0
ip link set bridge0 up
for k in 1 2 3; do
    ip netns add "10.0.0.$k"
    python3 "$here/wire.py" "$delay" "port$k" wire
    ip link set wire mtu 9000 netns "10.0.0.$k"
    ip link set "port$k" mtu 9000 master bridge0 up
    ip -n "10.0.0.$k" address add "10.0.0.$k/24" dev wire
    ip -n "10.0.0.$k" link set wire up
    ip -n "10.0.0.$k" link set lo up
    tc -n "10.0.0.$k" qdisc add dev wire root tbf rate "${rate}mbit" burst 64k latency 100ms
done

# It stands in for ssh.
cat >enter <<'END'
#!/bin/sh
node=$1
shift
exec ip netns exec "$node" unshare --uts sh -c "hostname node${node##*.}; $*"
END
chmod +x enter
launch=(timeout 900 mpirun --allow-run-as-root --bind-to none --host "10.0.0.1,10.0.0.2,10.0.0.3"
    --mca plm_rsh_agent "$PWD/enter" --mca plm_rsh_no_tree_spawn 1 --mca pml ob1 --mca btl "self,tcp"
    --mca btl_tcp_if_include 10.0.0.0/24 --mca oob_tcp_if_include 10.0.0.0/24)

field() {
    grep -oP "\"?$1(\": |=)\K[0-9.e+-]+" | head -n 1
}

# A frame crosses two wires, whose timers are late. So take half the time in which a closed port answers.
latency=$(ip netns exec 10.0.0.1 python3 -c 'import socket, timeit
print(timeit.timeit(lambda: socket.socket().connect_ex(("10.0.0.2", 9)), number=200) / 400)')
printf 'The latency is %.4f s.\n' "$latency"
make -s -C "$build" tests/tegula-simulate
core=$(tegula-bench gemm -n 1920 --tile 192 --cpus 1 --gpus 0 --json | field gflops)
for grid in 1x2 2x1 1x3 3x1; do
    ranks=$((${grid/x/*}))
    for routine in potrf getrf geqrf; do
        real=$("${launch[@]}" -n $ranks "$build/tegula-bench" $routine -n 3072 --tile 192 --grid $grid \
            --cpus 1 --gpus 0 --runs 3 --json | field seconds)
        predicted=$("$build/tests/tegula-simulate" $routine 3072 $grid --tile 192 --core "$((${core%.*} * 1000 * (ranks > $(nproc) ? $(nproc) : ranks) / ranks))e6" \
            --link $((rate * 125000)) --latency "$latency" --tcp | field seconds)
        awk -v a="$real" -v b="$predicted" -v name="$routine $grid" \
            'BEGIN { printf "%s: %.2f s, simulated %.2f s (%+.0f%%)\n", name, a, b, 100 * (b / a - 1) }'
    done
done

DISTRIBUTION=scrambled "${launch[@]}" -n 3 "$build/tests/tegula-tests" --scenario on_ranks >log 2>&1 ||
    { cat log && exit 1; }
sent=$(tc -s -n 10.0.0.1 qdisc show dev wire | awk '$1 == "Sent" { print $2 }')
echo "The suites pass, and the first rank has sent $sent bytes."
((sent > 1000000))

printf '%%%%MatrixMarket matrix coordinate real general\n3000 3000 1\n1 1 1\n' >a.mtx
solve=("$build/tegula" solve a.mtx --method qr --tile 8 -o x.mtx)
start=$SECONDS
status=0
"${launch[@]}" -n 2 "${solve[@]}" : -n 1 timeout -s KILL 5 "${solve[@]}" >log 2>&1 || status=$?
echo "With a rank killed after 5 s, the job has ended after $((SECONDS - start)) s with status $status."
((status == 128 + 9 && SECONDS - start < 30)) && [[ ! -e x.mtx ]]
