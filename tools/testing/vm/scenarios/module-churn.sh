# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Modules that keep coming and going, and a network namespace that gets no uevents.

churn() {
	while [ ! -e /tmp/stop ]; do
		insmod /opt/kernel/modules/md4.ko
		rmmod md4
	done
}

# record_in_churn FILE LAST CHECK STATUS: the recorded shell ends with the command LAST.
# Modules come and go until the function CHECK finds perf gone, which must have that status.
record_in_churn() {
	local churner job recorder status=0
	# shellcheck disable=SC2034 # for record
	local launcher=(churn-on-read nls_ascii /opt/kernel/modules/nls_ascii.ko)

	rm -f /tmp/stop /tmp/recorder
	churn &
	churner=$!
	record "$1" sh -c "trap '' TERM; workload old hash:wp512; echo \$PPID >/tmp/recorder; $2" &
	job=$!
	if await "the workload is done" test -s /tmp/recorder; then
		recorder=$(</tmp/recorder)
		await "perf has ended" "$3" "$recorder" || kill -KILL "$recorder"
	else
		kill -KILL "$(pidof perf)" || true
	fi
	wait $job || status=$?
	touch /tmp/stop
	wait $churner
	echo "perf's status is $status"
	[ $status -eq "$4" ]
}

# No signal can be aimed at one step of the exit, so they keep coming.
ends_on_ctrl_c() {
	! kill -INT "$1" 2>/dev/null
}

# Each pass is spoilt, so the modules never get their symbols. That must not keep perf.
ends_during_churn() {
	with_empty_cache expect "record ends while modules come and go" \
		record_in_churn churn.data true has_ended 0
	expect_names "what it recorded" "right=core either=module" churn.data

	# shellcheck disable=SC2016 # the recorded shell expands it
	with_empty_cache expect "Ctrl-C at the exit ends it while modules come and go" \
		record_in_churn interrupted.data 'kill -INT $PPID' ends_on_ctrl_c 130
	expect_names "what it recorded until Ctrl-C" "right=core either=module" interrupted.data
}

swap_slowly() {
	workload old hash:wp512
	await_module_check
	remove_module wp512
	await_module_check
	insmod /tmp/xp512.ko
	await_module_check
	note_truth new
	workload new hash:xp512
}

# No reading of /proc/modules shows this change: the name, the address and the size stay.
rebuild_in_place() {
	workload first hash:wp512
	await_module_check
	stop_recorder
	swap_hash wp512 wp512
	# shellcheck disable=SC2154 # record_during sets it
	kill -CONT "$recorder"
	await_module_check
	note_truth second
	workload second hash:wp512
}

# perf stays in the initial user namespace, but its network namespace belongs to another.
in_a_rootless_network() {
	local owner launcher

	unshare --user --net sleep 900 &
	owner=$!
	await -p $owner "the namespace is there" test ! /proc/$owner/ns/net -ef /proc/self/ns/net
	# shellcheck disable=SC2034 # for record
	launcher=(nsenter --net=/proc/"$owner"/ns/net)
	record_during netns.data swap_slowly
	expect_names "a module is replaced where no uevent arrives" right=core,module netns.data

	swap_hash xp512 wp512
	note_truth first
	rebuild_module wp512.ko wp512_ yp512_ >/tmp/wp512.ko
	record_during rebuilt.data rebuild_in_place
	expect_names "another build takes its place there" right=core,module rebuilt.data
	kill $owner
}

run() {
	load_hash
	note_truth old
	ends_during_churn
	record warm.data workload old hash:wp512
	in_a_rootless_network
}
