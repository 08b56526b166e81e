# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Modules that keep coming and going, and a network namespace that gets no uevents.

churn() {
	while [ ! -e /tmp/stop ]; do
		insmod /opt/kernel/modules/md4.ko
		rmmod md4
	done
}

# Each pass is spoilt, so the modules never get their symbols. That must not keep perf.
ends_during_churn() {
	# shellcheck disable=SC2034 # for record
	local launcher=(timeout -s KILL 120)

	rm -f /tmp/stop
	churn &
	with_empty_cache expect "record ends while modules come and go" \
		record churn.data workload old hash:wp512
	touch /tmp/stop
	wait $!
	expect_names "what it recorded" "right=core either=module" churn.data
}

swap_slowly() {
	workload old hash:wp512
	sleep 0.6
	remove_module wp512
	sleep 0.6
	insmod /tmp/xp512.ko
	sleep 0.6
	note_truth new
	workload new hash:xp512
}

# perf stays in the initial user namespace, but its network namespace belongs to another.
in_a_rootless_network() {
	local owner launcher

	unshare --user --net sleep 900 &
	owner=$!
	while [ "$(readlink /proc/$owner/ns/net)" = "$(readlink /proc/self/ns/net)" ]; do
		sleep 0.1
	done
	# shellcheck disable=SC2034 # for record
	launcher=(nsenter --net=/proc/"$owner"/ns/net)
	record_during netns.data swap_slowly
	expect_names "a module is replaced where no uevent arrives" right=core,module netns.data
	kill $owner
}

run() {
	load_hash
	note_truth old
	ends_during_churn
	record warm.data workload old hash:wp512
	in_a_rootless_network
}
